package customprintf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// The compiler turns a format's text into constructors of CamlinternalFormatBasics, but has no
// syntax for Custom, the one that holds a printer. So this file does the compiler's work for
// the formats that need it. The result is made of constructors and functions alone, which keeps
// it polymorphic and static. As in the compiler, a flag that means nothing is ignored.
//
//	format     = { TEXT | "%{" printer "}" | conversion | "@" directive }
//	conversion = "%" { "-" | "0" | "+" | " " | "#" } [ size ] [ "." [ size ] ] [ "l" | "n" | "L" ] LETTER
//	size       = DIGITS | "*"

// A reader reads a format from left to right.
type reader struct {
	c      *mapper.Context
	source *parse.Literal
	rest   string
	end    int   // the offset in source at which rest ends
	start  int   // that of the element being read
	err    error // the first
}

// offset returns where rest starts.
func (r *reader) offset() int { return r.end - len(r.rest) }

// errorf returns an error at what has been read of the current element.
func (r *reader) errorf(format string, args ...any) *ast.Diagnostic {
	return ast.Errorf(r.source.Loc(r.start, r.offset()), format, args...)
}

// An element is a constructor of the type fmt, and its arguments but for the rest of the format.
type element struct {
	name string
	args []ast.Expr
}

func newElement(name string, args ...ast.Expr) element { return element{name, args} }

// construct applies a constructor of CamlinternalFormatBasics.
func (r *reader) construct(name string, args ...ast.Expr) ast.Expr {
	loc := r.c.Loc.Ghost()
	e := &ast.Construct{Meta: ast.Meta{Loc: loc}, Path: ast.NewPath(loc, "CamlinternalFormatBasics", name)}
	if len(args) > 0 {
		e.Arg = ast.NewTuple(loc, args...)
	}
	return e
}

func (r *reader) text(s string) ast.Expr { return ast.NewString(r.c.Loc.Ghost(), s) }
func (r *reader) number(n int) ast.Expr  { return ast.NewInt(r.c.Loc.Ghost(), n) }

// fail notes an error, and ends the reading.
func (r *reader) fail(err error) element {
	if r.err == nil {
		r.err = err
	}
	r.rest = ""
	return element{}
}

// got skips prefix, if it comes next.
func (r *reader) got(prefix string) (ok bool) {
	r.rest, ok = strings.CutPrefix(r.rest, prefix)
	return ok
}

// take skips and returns the next n bytes.
func (r *reader) take(n int) string {
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// span skips and returns the bytes that are in set.
func (r *reader) span(set string) string {
	return r.take(len(r.rest) - len(strings.TrimLeft(r.rest, set)))
}

// format reads all that is left.
func (r *reader) format() ast.Expr {
	source := r.rest
	var elements []element
	for r.rest != "" {
		if e := r.element(); e.name != "" {
			elements = append(elements, e)
		}
	}
	format := r.construct("End_of_format")
	for _, e := range slices.Backward(elements) {
		format = r.construct(e.name, append(e.args, format)...)
	}
	return r.construct("Format", format, r.text(source))
}

func (r *reader) element() element {
	r.start = r.offset()
	switch {
	case r.got("%{"):
		return r.printer()
	case r.got("%"):
		return r.conversion()
	case r.got("@"):
		return r.directive()
	}
	end := strings.IndexAny(r.rest, "%@")
	if end < 0 {
		end = len(r.rest)
	}
	return r.literal(r.take(end))
}

func (r *reader) literal(text string) element {
	if len(text) == 1 {
		return newElement("Char_literal", r.c.Expr("$1", text[0]))
	}
	return newElement("String_literal", r.text(text))
}

func (r *reader) printer() element {
	spec, rest, closed := strings.Cut(r.rest, "}")
	if !closed {
		return r.fail(r.errorf("In this format, %%{ has no closing }."))
	}
	at := r.offset()
	r.rest = rest
	x := r.c.Fresh("x")
	text, err := r.toString(at, spec, r.c.Expr("$1", x))
	if err != nil {
		return r.fail(err)
	}
	arity := r.construct("Custom_succ", r.construct("Custom_zero"))
	return newElement("Custom", arity, r.c.Expr("fun () $1 -> $2", x, text))
}

// A conversion is what stands between % and its letter. A size is digits, "*" or empty.
type conversion struct {
	flags, width, precision string
}

func (v conversion) has(flag string) bool { return strings.Contains(v.flags, flag) }

func (r *reader) size() string {
	if r.got("*") {
		return "*"
	}
	return r.span("0123456789")
}

func (r *reader) conversion() element {
	v := conversion{flags: r.span("-0+ #")}
	v.width = r.size()
	if r.got(".") {
		v.flags += strings.ReplaceAll(r.span("+-"), "+", "")
		v.precision = cmp.Or(r.size(), "0")
	}
	if r.rest == "" {
		return r.fail(r.errorf("This format ends in the middle of a conversion."))
	}
	const integers = "dixXou"
	letter := r.take(1)
	if sized := strings.Index("lnL", letter); sized >= 0 && r.rest != "" && strings.Contains(integers, r.rest[:1]) {
		return r.integer([]string{"Int32", "Nativeint", "Int64"}[sized], r.take(1), v)
	}
	switch letter {
	case "d", "i", "x", "X", "o", "u":
		return r.integer("Int", letter, v)
	case "f", "e", "E", "g", "G", "F", "h", "H":
		return r.float(letter, v)
	case "s":
		return r.padded("String", v)
	case "S":
		return r.padded("Caml_string", v)
	case "b", "B":
		return r.padded("Bool", v)
	case "l", "n", "L", "N":
		counters := map[string]string{
			"l": "Line_counter", "n": "Char_counter", "L": "Token_counter", "N": "Token_counter",
		}
		return newElement("Scan_get_counter", r.construct(counters[letter]))
	case "%", "@":
		return r.literal(letter)
	case ",":
		return element{}
	case "{":
		return r.fail(r.errorf("In this format, %%{…} takes no flags and no width."))
	}
	name, ok := map[string]string{"c": "Char", "C": "Caml_char", "a": "Alpha", "t": "Theta", "!": "Flush"}[letter]
	if !ok {
		return r.fail(r.errorf("In this format, %q is no conversion for printing.", "%"+letter))
	}
	return newElement(name)
}

// amount returns the number that digits stand for.
func (r *reader) amount(digits string) ast.Expr {
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		r.fail(r.errorf("In this format, the number %s is too large.", digits))
	}
	return r.number(int(n))
}

func (r *reader) padding(v conversion, mayBeZeros bool) ast.Expr {
	side := "Right"
	if v.has("-") {
		side = "Left"
	} else if v.has("0") && mayBeZeros {
		side = "Zeros"
	}
	switch v.width {
	case "":
		return r.construct("No_padding")
	case "*":
		return r.construct("Arg_padding", r.construct(side))
	}
	return r.construct("Lit_padding", r.construct(side), r.amount(v.width))
}

func (r *reader) precision(v conversion) ast.Expr {
	switch v.precision {
	case "":
		return r.construct("No_precision")
	case "*":
		return r.construct("Arg_precision")
	}
	return r.construct("Lit_precision", r.amount(v.precision))
}

// padded returns a conversion that has no precision. One that is given counts as the width.
func (r *reader) padded(name string, v conversion) element {
	v.width = cmp.Or(v.width, v.precision)
	return newElement(name, r.padding(v, false))
}

func (r *reader) integer(name, letter string, v conversion) element {
	signed := letter == "d" || letter == "i"
	style := ""
	switch {
	case signed && v.has("+"):
		style = "p"
	case signed && v.has(" "):
		style = "s"
	case v.has("#"):
		style = "C"
	}
	return newElement(name, r.construct("Int_"+style+letter), r.padding(v, v.precision == ""), r.precision(v))
}

func (r *reader) float(letter string, v conversion) element {
	sign := ""
	if v.has("+") {
		sign = "p"
	} else if v.has(" ") {
		sign = "s"
	}
	if letter == "F" && v.has("#") {
		letter = "CF"
	}
	style := ast.NewTuple(r.c.Loc.Ghost(), r.construct("Float_flag_"+sign), r.construct("Float_"+letter))
	return newElement("Float", style, r.padding(v, true), r.precision(v))
}

// directive reads what follows @, for the module Format.
func (r *reader) directive() element {
	formatting := func(name string, args ...ast.Expr) element {
		return newElement("Formatting_lit", r.construct(name, args...))
	}
	switch {
	case r.got("%%"):
		return formatting("Escaped_percent")
	case r.rest == "" || r.rest[0] == '%':
		return r.literal("@")
	case r.got("["):
		return newElement("Formatting_gen", r.construct("Open_box", r.tag()))
	case r.got("{"):
		return newElement("Formatting_gen", r.construct("Open_tag", r.tag()))
	case r.got(","):
		return formatting("Break", r.text("@,"), r.number(0), r.number(0))
	case r.got(" "):
		return formatting("Break", r.text("@ "), r.number(1), r.number(0))
	case r.got(";"):
		text, numbers := r.numbers(2)
		if numbers == nil {
			numbers = []int{1}
		}
		numbers = append(numbers, 0)
		return formatting("Break", r.text("@;"+text), r.number(numbers[0]), r.number(numbers[1]))
	}
	if text, numbers := r.numbers(1); numbers != nil {
		return formatting("Magic_size", r.text("@"+text), r.number(numbers[0]))
	}
	char := r.take(1)
	if i := strings.Index("]}?\n.@", char); i >= 0 {
		names := []string{"Close_box", "Close_tag", "FFlush", "Force_newline", "Flush_newline", "Escaped_at"}
		return formatting(names[i])
	}
	return formatting("Scan_indic", r.c.Expr("$1", char[0]))
}

// angled returns the <…> that comes next, or "".
func (r *reader) angled() string {
	if !strings.HasPrefix(r.rest, "<") {
		return ""
	}
	return r.rest[:strings.IndexByte(r.rest, '>')+1]
}

// tag reads the <…> after @[ or @{, which is a format too and may be absent.
func (r *reader) tag() ast.Expr {
	text := r.take(len(r.angled()))
	inner := &reader{c: r.c, source: r.source, rest: text, end: r.offset()}
	format := inner.format()
	if inner.err != nil {
		r.fail(inner.err)
	}
	return format
}

// numbers reads <…> if it holds from one number up to most, and else nothing.
func (r *reader) numbers(most int) (text string, numbers []int) {
	text = r.angled()
	if text == "" {
		return "", nil
	}
	for word := range strings.FieldsFuncSeq(text[1:len(text)-1], func(c rune) bool { return c == ' ' }) {
		n, err := strconv.Atoi(word)
		if err != nil || word[0] == '+' || len(numbers) == most {
			return "", nil
		}
		numbers = append(numbers, n)
	}
	if numbers == nil {
		return "", nil
	}
	return r.take(len(text)), numbers
}
