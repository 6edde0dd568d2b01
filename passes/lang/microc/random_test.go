package microc_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A text is a piece of program in both languages. The micro-C has as few parentheses as its
// precedence allows. The C has all of them, and fixes the order of evaluation with gcc's
// statement expressions.
type text struct {
	micro, c string
	level    int
}

const (
	assignLevel = iota
	conditionalLevel
	orLevel
	andLevel
	equalLevel
	lessLevel
	sumLevel
	productLevel
	prefixLevel
	postfixLevel
)

func plain(s string) text { return text{s, s, postfixLevel} }

// at returns t as an operand that must bind as tightly as level.
func (t text) at(level int) text {
	if t.level < level {
		t.micro = "(" + t.micro + ")"
	}
	return t
}

// fill makes a text from a format for each language.
func fill(level int, micro, c string, parts ...text) text {
	var micros, cs []any
	for _, p := range parts {
		micros, cs = append(micros, p.micro), append(cs, p.c)
	}
	return text{fmt.Sprintf(micro, micros...), fmt.Sprintf(c, cs...), level}
}

func both(format string, parts ...text) text { return fill(postfixLevel, format, format, parts...) }

// A generator makes programs that end, and whose behaviour C defines.
type generator struct {
	*rand.Rand
	functions        int // each calls only earlier ones, and outside loops
	calls            int // that the current one may still make
	names            int
	inLoop, inSwitch bool
}

func (g *generator) pick(words string) string {
	list := strings.Fields(words)
	return list[g.IntN(len(list))]
}

func (g *generator) fresh() text {
	g.names++
	return plain(fmt.Sprint("n", g.names))
}

// combine makes up the C of a binary operator. Its temporaries are new, since a
// declaration's scope includes its initializer.
func (g *generator) combine(level int, a text, op string, b text) text {
	t, op := g.fresh().c, strings.ReplaceAll(op, "%", "%%")
	return fill(level, "%s "+op+" %s", "({int "+t+" = %s; "+t+" "+op+" (%s);})", a.at(level), b.at(level+1))
}

// between returns a value from middle-6 to middle+6.
func (g *generator) between(depth, middle int) text {
	return g.combine(sumLevel, g.combine(productLevel, g.expr(depth), "%", plain("7")), "+", plain(fmt.Sprint(middle)))
}

func (g *generator) divisor(depth int) text { return g.between(depth, 8-16*g.IntN(2)) }

func (g *generator) place(depth int) text {
	switch g.IntN(8) {
	case 0:
		return both(g.pick("ga la p")+"[%s]", g.between(depth-1, 6))
	case 1:
		return fill(prefixLevel, "*(p + %s)", "(*(p + (%s)))", g.between(depth-1, 6).at(productLevel))
	case 3:
		t := g.fresh().c
		return fill(postfixLevel, "grid[%s][%s]", "(*({int "+t+" = %s; &grid["+t+"][%s];}))", g.between(depth-1, 6), g.between(depth-1, 6))
	case 2:
		return text{"*q", "(*q)", prefixLevel}
	}
	return plain(g.pick("a b x y z g h"))
}

func (g *generator) expr(depth int) text {
	if depth <= 0 {
		return plain(g.pick("a b x y z g h 0 1 2 3 7 100 65536 2147483647 1103515245 'a' true false"))
	}
	depth--
	switch n := g.IntN(16); {
	case n < 3:
		return g.combine(sumLevel, g.expr(depth), g.pick("+ -"), g.expr(depth))
	case n < 5:
		return g.combine(productLevel, g.expr(depth), "*", g.expr(depth))
	case n == 5:
		return g.combine(productLevel, g.expr(depth), g.pick("/ %"), g.divisor(depth))
	case n == 6:
		i := g.IntN(8)
		levels := []int{orLevel, andLevel, equalLevel, equalLevel, lessLevel, lessLevel, lessLevel, lessLevel}
		return g.combine(levels[i], g.expr(depth), strings.Fields("|| && == != < <= > >=")[i], g.expr(depth))
	case n == 7:
		op := g.pick("- !")
		return fill(prefixLevel, op+" %s", "("+op+"(%s))", g.expr(depth).at(prefixLevel))
	case n == 8:
		return fill(conditionalLevel, "%s ? %s : %s", "((%s) ? (%s) : (%s))", g.expr(depth).at(orLevel), g.expr(depth), g.expr(depth).at(conditionalLevel))
	case n == 9:
		return fill(assignLevel, "print %s", "show(%s)", g.expr(depth))
	case n == 10 && g.calls > 0 && g.functions > 0 && !g.inLoop:
		g.calls--
		f, t := fmt.Sprint("f", g.IntN(g.functions)), g.fresh().c
		return fill(postfixLevel, f+"(%s, %s, la)", "({int "+t+" = %s; "+f+"("+t+", %s, la);})", g.expr(depth), g.expr(depth))
	case n < 13:
		return g.change(depth)
	}
	return g.place(depth)
}

func (g *generator) change(depth int) text {
	target, t := g.place(depth), g.fresh().c
	switch op := g.pick("= = += -= *= /= %%= ++ --"); op {
	case "++", "--":
		if g.IntN(2) == 0 {
			return fill(prefixLevel, op+" %s", "("+op+"%s)", target)
		}
		return fill(postfixLevel, "%s"+op, "(%s"+op+")", target.at(postfixLevel))
	default:
		value := g.expr(depth)
		if op == "/=" || op == "%%=" {
			value = g.divisor(depth)
		}
		return fill(assignLevel, "%s "+op+" %s", strings.ReplaceAll("({int *@ = &%s, @old = *@, @new = %s; @old "+op+" @new; *@ = @old;})", "@", t), target, value)
	}
}

func (g *generator) block(depth, length int) text {
	list := plain("")
	for range length {
		list = both("%s%s\n", list, g.statement(depth))
	}
	return both("{\n%s}", list)
}

func (g *generator) inside(flag *bool, depth int) text {
	outer := *flag
	*flag = true
	defer func() { *flag = outer }()
	return g.block(depth, 3)
}

func (g *generator) statement(depth int) text {
	n, i := g.IntN(14), g.fresh()
	depth--
	if depth < 0 {
		n = 7 + g.IntN(7)
	}
	switch {
	case n == 0:
		return both("if (%s) %s", g.expr(2), g.block(depth, 2))
	case n == 1:
		return both("if (%s) %s else %s", g.expr(2), g.block(depth, 2), g.block(depth, 2))
	case n == 2:
		return both("for (int %[1]s = 0; %[1]s < 3; %[1]s++) %[2]s", i, g.inside(&g.inLoop, depth))
	case n == 3:
		return both("{ int %[1]s = 3; while (%[1]s--) %[2]s }", i, g.inside(&g.inLoop, depth))
	case n == 4:
		return fill(0, "{ int %[1]s; do %[2]s until (++%[1]s == 2) }", "{ int %[1]s = 0; do %[2]s while (++%[1]s != 2); }", i, g.inside(&g.inLoop, depth))
	case n == 5:
		return fill(0, "for x in range(-1, %[2]s, 3) /* %[1]s */ %[3]s",
			"for (int %[1]s = -1, %[1]send = %[2]s; %[1]s < %[1]send; %[1]s += 3) { x = %[1]s; %[3]s }", i, g.between(1, 2), g.inside(&g.inLoop, depth))
	case n == 6:
		return fill(0, "switch (%s) { case 0: case 1: %s default: %s case -1: %s }",
			"switch (%s) { case 0: case 1: %s break; default: %s break; case -1: %s }",
			g.between(1, 0), g.inside(&g.inSwitch, depth), g.inside(&g.inSwitch, depth), g.inside(&g.inSwitch, depth))
	case n == 7 && g.inLoop:
		return g.sometimes(plain(g.pick("break; continue;")))
	case n == 8 && (g.inLoop || g.inSwitch):
		return g.sometimes(plain("break;"))
	case n == 9 && g.IntN(3) == 0:
		return g.sometimes(both("return %s;", g.expr(2)))
	case n < 12:
		return both("%s;", g.change(3))
	}
	return fill(0, "print %s;", "show(%s);", g.expr(3))
}

// sometimes makes a jump depend on a condition, but for now and then.
func (g *generator) sometimes(jump text) text {
	if g.IntN(6) == 0 {
		return jump
	}
	return both("if (%s) %s", g.combine(lessLevel, g.between(1, 0), ">", plain("1")), jump)
}

func randomProgram(seed uint64) text {
	const functions = 8
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	p := text{"int g, h, ga[13], grid[13][14];\n", `int printf(const char *, ...);
enum { false, true };
int show(int n) { printf("%d ", n); return n; }
int g, h, ga[13], grid[13][14];
`, 0}
	calls := ""
	for ; g.functions < functions; g.functions++ {
		g.calls = 2
		p = both("%sint f%s(int a, int b, int *p) {\nint x = 1, y = a, z = b, la[13] = {0}, *q = &%s;\n%s\nreturn x + y + z + la[6];\n}\n",
			p, plain(fmt.Sprint(g.functions)), plain(g.pick("z a h la[6]")), g.block(3, 6))
		calls += fmt.Sprintf("h = f%d(%d, h, ga); ", g.functions, g.Int32()) + "print(h); print(g);\n"
	}
	return fill(0, "%svoid main() {\n%s}\n", "%s#define print show\nint main() {\n%sreturn 0;\n}\n", p, plain(calls))
}
