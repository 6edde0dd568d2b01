// Package parse turns OCaml source into trees.
//
// It accepts what OCaml 5.3 accepts, and builds the tree that ocamlc builds, down
// to each location and doc comment. It also accepts a byte order mark and a first
// line that starts with #!. Offsets do not count the byte order mark.
//
// Under another [Options.Version], syntax that the version lacks is an error that
// names the version it needs. OCaml 5.4 adds labelled tuples and +-'a. OCaml 5.5
// adds let before almost any item, (module M : S) -> t, polymorphic parameters and
// external types.
//
// Parsing stops at the first error, which is an [*ast.Diagnostic], with a hint if the
// slip is a common one. Time and memory are linear in the input. Input is refused if it
// is longer than [ast.MaxOffset], is nested deeper than [MaxNesting], or makes a tree
// deeper than [ast.MaxDepth].
//
// # Templates
//
// With [Options.Holes], $1 and $1... are tokens, and $$ is a dollar in an operator.
// A hole stands wherever a name can, lowercase or capitalized, and parses as a name
// with the hole's text. Where both would fit it is lowercase, so $1.x is an
// [ast.Field] and $1 x an [ast.Apply]; but the pattern $1 p is an
// [ast.ConstructPattern]. A hole can also stand for:
//
//   - an item, as an [ast.EvalItem];
//   - an item of a signature, as an [ast.ExtensionSigItem] that it names;
//   - a case, as an [ast.Case] with the hole as Pattern and an [ast.Unreachable] Body;
//   - a binding or a record's field, as a pun: the hole is on both sides;
//   - the alternatives of an or-pattern, written | $1..., as an [ast.OrPattern] with the
//     hole on both sides.
//
// A $1... that begins a line is never an argument of what precedes it.
package parse

import (
	"errors"

	"github.com/graft/graft/ast"
)

// MaxNesting limits how deep brackets, modules, functions and the like may nest,
// and how many parts a path may have. Lists, sequences, and chains of let, else if
// and infix operators do not count as nesting.
const MaxNesting = 10_000

// Options says how to read source. The zero value reads a file of OCaml 5.3.
type Options struct {
	// Version decides which words are keywords, which syntax is accepted, and
	// whether the tree has the locations and the shapes of OCaml 5.4 or 5.5.
	Version ast.Version
	// Start is where the source begins, if it is part of a larger file, such as
	// the contents of a string. It then takes the place of the name.
	Start ast.Pos
	// Holes makes the source a template.
	Holes bool
}

// Implementation parses the contents of an .ml file.
func Implementation(name string, src []byte, opts Options) (*ast.File, error) {
	items, err := Items(name, string(src), opts)
	if err != nil {
		return nil, err
	}
	return &ast.File{Name: name, Items: items}, nil
}

// Interface parses the contents of an .mli file.
func Interface(name string, src []byte, opts Options) (*ast.File, error) {
	items, err := SigItems(name, string(src), opts)
	if err != nil {
		return nil, err
	}
	return &ast.File{Name: name, Interface: true, SigItems: items}, nil
}

// File is [Interface] if isInterface is set, and else [Implementation].
func File(name string, src []byte, isInterface bool, opts Options) (*ast.File, error) {
	if isInterface {
		return Interface(name, src, opts)
	}
	return Implementation(name, src, opts)
}

// Items parses a structure.
func Items(name, src string, opts Options) ([]ast.Item, error) {
	return run(name, src, opts, "a definition", (*parser).structure)
}

// SigItems parses a signature.
func SigItems(name, src string, opts Options) ([]ast.SigItem, error) {
	return run(name, src, opts, "a declaration", (*parser).signature)
}

// Expr parses an expression, which may be a sequence.
func Expr(name, src string, opts Options) (ast.Expr, error) {
	return fragment(name, src, opts, (*parser).seqExpr)
}

// Pattern parses a pattern.
func Pattern(name, src string, opts Options) (ast.Pattern, error) {
	return fragment(name, src, opts, (*parser).pattern)
}

// Type parses a type expression.
func Type(name, src string, opts Options) (ast.Type, error) {
	return fragment(name, src, opts, (*parser).coreType)
}

// ModuleExpr parses a module expression.
func ModuleExpr(name, src string, opts Options) (ast.ModuleExpr, error) {
	return fragment(name, src, opts, (*parser).moduleExpr)
}

// ModuleType parses a module type.
func ModuleType(name, src string, opts Options) (ast.ModuleType, error) {
	return fragment(name, src, opts, (*parser).moduleType)
}

func fragment[N ast.Node](name, src string, opts Options, rule func(*parser) N) (N, error) {
	return run(name, src, opts, "the end of the input", func(p *parser) N {
		start := p.start()
		n := rule(p)
		p.limitDepth(n, start)
		return n
	})
}

// run parses all of src by a rule. If the rule stops early, expected says what
// could have come next.
func run[T any](name, src string, opts Options, expected string, rule func(*parser) T) (_ T, err error) {
	p := new(parser)
	defer func() {
		if d, ok := errors.AsType[*ast.Diagnostic](err); ok && p.holds(d.Loc) {
			p.addHint(d, readHistory(name, src, opts, d.Loc))
		}
	}()
	defer catch(&err)
	p.open(name, src, opts)
	p.tok.loc = p.loc(0, 0)
	p.next()
	result := rule(p)
	if !p.at(kEOF) {
		p.expected(expected)
	}
	return result, nil
}
