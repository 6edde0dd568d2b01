package randprog

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// forms.txt has a section for each kind of phrase: [expr], [risky] for
// expressions that often raise, [literal], [pattern], and [show] for functions
// that turn a value into a string. Each line of a section is a form:
//
//	TYPE WEIGHT TEXT
//
// In TEXT, $x is a fresh name, and a hole stands between two # signs:
//
//	TYPE [*N] [x:TYPE] [r=TYPE]  an expression that runs up to N times, and may use $x and the ref $r
//	KIND TYPE                    a phrase of another kind
//	one WORD...                  one of the words
//	type TYPE, module TYPE       the type, or the library's module for it
//	test TYPE                    a pattern that binds nothing
//	variable TYPE, alias TYPE    in a pattern, a variable, or a test under a name
//	cases TYPE TYPE              some match cases from the first type to the second
//	serial                       a number that is used once
//	assign                       an assignment to a ref in scope
//	local TYPE, crowd TYPE       an expression under local functions, or under many variables
//
//go:embed forms.txt
var formsText string

// A form is one way to write a phrase.
type form struct {
	result typ
	weight int
	text   string
}

// grammar returns the forms of each kind.
var grammar = sync.OnceValue(func() map[string][]*form {
	forms, kind := map[string][]*form{}, ""
	for line := range strings.Lines(formsText) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			kind = strings.Trim(line, "[]")
		} else if kind != "" && line != "" {
			fields := strings.SplitN(line, " ", 3)
			result, _ := parseType(fields[0])
			weight, err := strconv.Atoi(fields[1])
			if err != nil {
				panic("randprog: no weight in " + line)
			}
			forms[kind] = append(forms[kind], &form{result, weight, fields[2]})
		}
	}
	return forms
})

// phrase writes a random form of the given kind and type.
func (g *generator) phrase(kind string, c context, t typ) string {
	var (
		chosen *form
		types  substitution
		total  int
	)
	trial := substitution{}
	for _, f := range grammar()[kind] {
		clear(trial)
		if !trial.match(f.result, t) {
			continue
		}
		total += f.weight
		if g.rand.IntN(total) < f.weight {
			chosen, types = f, maps.Clone(trial)
		}
	}
	g.used[chosen] = true
	c.depth--
	use := instance{types, g.serial()}
	var out strings.Builder
	for i, part := range strings.Split(chosen.text, "#") {
		if i%2 == 1 {
			out.WriteString(g.hole(c, use, strings.Fields(part)))
			continue
		}
		for j, piece := range strings.Split(part, "$") {
			if j > 0 {
				piece = use.name(piece[:1]) + piece[1:]
			}
			out.WriteString(piece)
		}
	}
	return out.String()
}

// An instance is one use of a form.
type instance struct {
	types  substitution
	suffix string
}

func (use instance) name(letter string) string { return letter + use.suffix }

func (g *generator) typeIn(use instance, text string) typ {
	pattern, _ := parseType(text)
	return g.resolve(use.types, pattern)
}

func (g *generator) hole(c context, use instance, words []string) string {
	arg := func(i int) typ { return g.typeIn(use, words[i]) }
	switch words[0] {
	case "one":
		return g.oneOf(words[1:]...)
	case "serial":
		return g.serial()
	case "type":
		return arg(1).String()
	case "module":
		name := arg(1).name
		return strings.ToUpper(name[:1]) + name[1:]
	case "show", "literal", "risky":
		return mayBreak + g.phrase(words[0], c, arg(1))
	case "test":
		c.bound = nil
		return g.pattern(c, arg(1))
	case "alias":
		test := g.pattern(context{depth: c.depth}, arg(1))
		if c.bound == nil {
			return test
		}
		return "(" + test + " as " + g.patternVariable(c, arg(1)) + ")"
	case "pattern":
		return g.pattern(c, arg(1))
	case "variable":
		return g.patternVariable(c, arg(1))
	case "cases":
		return g.cases(c, arg(1), arg(2))
	case "assign":
		return g.assign(c)
	case "local":
		definition, inner := g.functions(c)
		callee := inner.functions[len(inner.functions)-1]
		result := variable{name: "v" + g.serial(), typ: callee.result}
		return "(" + definition + " in let " + result.name + " = " + g.call(inner, callee) + " in " + g.expr(inner.with(result), arg(1)) + ")"
	case "crowd":
		return g.crowd(c, arg(1))
	}
	return g.exprHole(c, use, words)
}

func (g *generator) exprHole(c context, use instance, words []string) string {
	for _, word := range words[1:] {
		if word[0] == '*' {
			n, _ := strconv.Atoi(word[1:])
			c.runs *= n
		} else {
			c = c.with(variable{use.name(word[:1]), g.typeIn(use, word[2:]), word[1] == '='})
		}
	}
	// Where the form leaves part of a type open, a variable in scope may settle it.
	pattern, _ := parseType(words[0])
	if len(pattern.args) > 0 && g.chance(60) {
		for _, v := range slices.Backward(c.variables) {
			if trial := maps.Clone(use.types); trial.match(pattern, v.typ) && len(trial) > len(use.types) && g.chance(60) {
				maps.Copy(use.types, trial)
				return mayBreak + v.read()
			}
		}
	}
	if _, known := use.types[pattern.name]; pattern.isVariable() && !known && len(c.variables) > 0 && g.chance(40) {
		if t := recent(g, c.variables).typ; (substitution{}).match(pattern, t) && t.size() < 5 {
			use.types[pattern.name] = t
		}
	}
	return g.expr(c, g.resolve(use.types, pattern))
}
