// Package format parses the format strings of Printf, Format and Scanf. It gives
// the type checker the arguments that a literal takes, and the translator the
// constant that the standard library interprets.
package format

import "strings"

// A Kind is a constructor of CamlinternalFormatBasics.directive.
type Kind uint8

// The kinds of directive.
const (
	Printer    Kind = iota + 2 // %a
	Action                     // %t
	Flush                      // %!
	Reader                     // %r
	Text                       // literal text, %% or %@
	Convert                    // %d, %s, %[...] and so on
	_                          // Skip is a field
	Summary                    // %{ Inner %}
	Substitute                 // %( Inner %)
	Layout                     // any @ directive that does not open something
	OpenBox                    // @[<Inner>
	OpenTag                    // @{<Inner>
)

// A Size is a width or a precision: a number, Absent or Star.
type Size int

// The sizes that are not numbers.
const (
	Absent Size = -1
	Star   Size = -2
)

// A Directive is one part of a format string.
type Directive struct {
	Kind  Kind
	Skip  bool        // %_: Scanf reads it and drops the result
	Text  string      // the text itself, a Layout's source, or the members of a %[...]
	Inner []Directive // the format inside a Summary, Substitute, OpenBox or OpenTag

	// For Convert:
	Letter           byte   // '[' for a set
	Box              byte   // 'l', 'n' or 'L' for a boxed integer, else 0
	Flags            string // some of "-0+ #", in that order
	Width, Precision Size

	Numbers [2]int // for the layouts @;<a b> and @<a>
}

// An ArgKind says what a directive adds to the type
// ('a, 'b, 'c, 'd, 'e, 'f) format6 of the directives that follow it.
type ArgKind uint8

// The kinds of argument. One that is named after a type T makes 'a into T -> 'a.
const (
	Int ArgKind = iota
	Int32
	Nativeint
	Int64
	Float
	String
	Char
	Bool
	PrinterArg       // 'a becomes ('b -> 'x -> 'c) -> 'x -> 'a
	ActionArg        // 'a becomes ('b -> 'c) -> 'a
	ReaderArg        // 'a becomes 'x -> 'a, and 'd becomes ('b -> 'x) -> 'd
	SkippedReaderArg // 'd becomes ('b -> 'x) -> 'd
	SummaryArg       // takes a format of Inner's type, all of whose other variables are fresh
	SubstituteArg    // takes a format of Inner's type, and then Inner's arguments
)

// An Arg is one step in the type of a format.
type Arg struct {
	Kind  ArgKind
	Inner []Arg // for SummaryArg and SubstituteArg
}

// Args returns what the directives take, in order.
func Args(directives []Directive) []Arg {
	var args []Arg
	for _, d := range directives {
		args = append(args, d.Args()...)
	}
	return args
}

// Args returns what d takes, in order.
func (d Directive) Args() []Arg {
	switch {
	case d.Kind == OpenBox, d.Kind == OpenTag, d.Skip && d.Kind == Substitute:
		return Args(d.Inner)
	case d.Skip && d.Kind == Reader:
		return []Arg{{Kind: SkippedReaderArg}}
	case d.Skip:
		return nil
	case d.Kind == Printer:
		return []Arg{{Kind: PrinterArg}}
	case d.Kind == Action:
		return []Arg{{Kind: ActionArg}}
	case d.Kind == Reader:
		return []Arg{{Kind: ReaderArg}}
	case d.Kind == Summary:
		return []Arg{{Kind: SummaryArg, Inner: Args(d.Inner)}}
	case d.Kind == Substitute:
		return []Arg{{Kind: SubstituteArg, Inner: Args(d.Inner)}}
	case d.Kind != Convert:
		return nil
	}
	var args []Arg
	for _, size := range []Size{d.Width, d.Precision} {
		if size == Star {
			args = append(args, Arg{Kind: Int})
		}
	}
	return append(args, Arg{Kind: d.converted()})
}

func (d Directive) converted() ArgKind {
	switch {
	case d.Box == 'l':
		return Int32
	case d.Box == 'n':
		return Nativeint
	case d.Box == 'L':
		return Int64
	case among(d.Letter, floatLetters):
		return Float
	case among(d.Letter, "sS["):
		return String
	case among(d.Letter, "cC"):
		return Char
	case among(d.Letter, "bB"):
		return Bool
	}
	return Int
}

const (
	intLetters     = "dixXou"
	floatLetters   = "feEgGFhH"
	counterLetters = "lnLN"
)

func among(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// summary returns the canonical format that takes args, which %{ %} prints.
func summary(args []Arg) string {
	letters := [...]string{"i", "li", "ni", "Li", "f", "s", "c", "B", "a", "t", "r", "_r"}
	var b strings.Builder
	for _, arg := range args {
		switch arg.Kind {
		case SummaryArg:
			b.WriteString("%{" + summary(arg.Inner) + "%}")
		case SubstituteArg:
			b.WriteString("%(" + summary(arg.Inner) + "%)")
		default:
			b.WriteString("%" + letters[arg.Kind])
		}
	}
	return b.String()
}
