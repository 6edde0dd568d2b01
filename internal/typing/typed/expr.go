// Package typed is the tree that the type checker hands to the translator. Names
// are resolved to symbols, arguments are in their parameters' order, and sugar is gone.
package typed

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/format"
	"github.com/graft/graft/internal/typing/types"
)

// An Expr is an expression.
type Expr interface{ Base() *Node }

// Node is embedded in each [Expr].
type Node struct {
	Loc  ast.Loc
	Type *types.Type
}

// Base returns n.
func (n *Node) Base() *Node { return n }

// A Constant is a literal. A character is an integer.
type Constant struct {
	Shape types.Shape
	Int   int64
	Float float64
	Text  string
}

// An Inlining is what an attribute asks of the optimizer.
type Inlining uint8

// The requests.
const (
	MayInline Inlining = iota
	AlwaysInline
	NeverInline
)

// The expressions.
type (
	// Ident is a variable or a primitive.
	Ident struct {
		Node
		Sym *types.Symbol
	}

	// Literal is a constant.
	Literal struct {
		Node
		Value Constant
	}

	// Format is a format string.
	Format struct {
		Node
		Value format.Constant
	}

	// Let is a local definition of any kind.
	Let struct {
		Node
		Item Item
		Body Expr
	}

	// Function takes all its Params before it matches any.
	Function struct {
		Node
		Params      []*Param
		Body        Expr
		Inline      Inlining
		TailModCons bool
	}

	// Apply is a call. A nil argument is left for later, which makes a function.
	Apply struct {
		Node
		Fn     Expr
		Args   []Expr
		Inline Inlining
		// Tail is set on a call that must be a tail call, until it is found to be one.
		Tail bool
		// Tailcall is set on such a call for good.
		Tailcall bool
	}

	// Match is a match or, if Try is set, a try.
	Match struct {
		Node
		Value Expr
		Cases []*Case
		Total bool
		Try   bool
	}

	// Tuple is a tuple.
	Tuple struct {
		Node
		Parts []Expr
	}

	// Construct applies a constructor.
	Construct struct {
		Node
		Constructor *types.Constructor
		Args        []Expr
	}

	// Variant is a polymorphic variant. Arg may be nil.
	Variant struct {
		Node
		Tag string
		Arg Expr
	}

	// Record builds a record. A nil field is From's.
	Record struct {
		Node
		Decl   *types.TypeDecl
		From   Expr
		Fields []Expr
	}

	// Field reads a field, or assigns it if there is a Value.
	Field struct {
		Node
		Record Expr
		Field  *types.Field
		Value  Expr
	}

	// Array builds an array.
	Array struct {
		Node
		Elems []Expr
	}

	// If is a conditional. Else may be nil.
	If struct {
		Node
		Cond, Then, Else Expr
	}

	// Sequence has the value of its last expression.
	Sequence struct {
		Node
		Exprs []Expr
	}

	// While is a loop.
	While struct {
		Node
		Cond, Body Expr
	}

	// For is a counted loop.
	For struct {
		Node
		Var            *types.Symbol
		From, To, Body Expr
		Down           bool
	}

	// Assert is an assertion. A nil Cond is false.
	Assert struct {
		Node
		Keyword ast.Loc // the place without any parentheses around it
		Cond    Expr
	}

	// Lazy delays an expression.
	Lazy struct {
		Node
		Value Expr
	}

	// Untranslated is an operation on objects, or a handler of effects. It is only in programs that are
	// checked and not compiled. It may use the values of all its Parts.
	Untranslated struct {
		Node
		Parts []Expr
		// Expansive tells that it may create mutable state.
		Expansive bool
	}

	// Pack makes a first-class module, which is laid out by its type.
	Pack struct {
		Node
		Module     ModuleExpr
		ModuleType types.ModuleType
	}
)

// A Param is a function's parameter. With a Default, it is passed as an option.
type Param struct {
	Loc     ast.Loc
	Type    *types.Type
	Pattern *Pattern
	Default Expr
	Total   bool
}

// A Case matches a value, an exception, or either. One with no Body is unreachable.
type Case struct {
	Pattern, Exception *Pattern
	Guard, Body        Expr
}

// Children calls f on the expressions directly in e, but not on those in modules.
func Children(e Expr, f func(Expr)) {
	each := func(list ...Expr) {
		for _, e := range list {
			if e != nil {
				f(e)
			}
		}
	}
	switch e := e.(type) {
	case *Let:
		if define, ok := e.Item.(*Define); ok {
			for _, b := range define.Bindings {
				f(b.Value)
			}
		}
		f(e.Body)
	case *Function:
		for _, p := range e.Params {
			each(p.Default)
		}
		f(e.Body)
	case *Apply:
		f(e.Fn)
		each(e.Args...)
	case *Match:
		f(e.Value)
		for _, c := range e.Cases {
			each(c.Guard, c.Body)
		}
	case *Tuple:
		each(e.Parts...)
	case *Untranslated:
		each(e.Parts...)
	case *Construct:
		each(e.Args...)
	case *Variant:
		each(e.Arg)
	case *Record:
		each(e.From)
		each(e.Fields...)
	case *Field:
		each(e.Record, e.Value)
	case *Array:
		each(e.Elems...)
	case *If:
		each(e.Cond, e.Then, e.Else)
	case *Sequence:
		each(e.Exprs...)
	case *While:
		each(e.Cond, e.Body)
	case *For:
		each(e.From, e.To, e.Body)
	case *Assert:
		each(e.Cond)
	case *Lazy:
		f(e.Value)
	}
}

// Results calls f on the expressions directly in e whose value is e's, and
// reports whether e is of a kind that has such.
func Results(e Expr, f func(Expr)) bool {
	switch e := e.(type) {
	case *Let:
		f(e.Body)
	case *Sequence:
		f(e.Exprs[len(e.Exprs)-1])
	case *If:
		f(e.Then)
		if e.Else != nil {
			f(e.Else)
		}
	case *Match:
		for _, c := range e.Cases {
			if c.Body != nil {
				f(c.Body)
			}
		}
	default:
		return false
	}
	return true
}

// Primitive returns the name of the primitive that e is, or "".
func Primitive(e Expr) string {
	if id, ok := e.(*Ident); ok {
		return id.Sym.Value().Primitive
	}
	return ""
}

// Allocation returns the expression that builds e's value, if that is always a new
// block or function, or a constant. Only such a value can be defined recursively.
// It looks through each Lazy for which transparent, which may be nil, holds.
func Allocation(e Expr, transparent func(*Lazy) bool) Expr {
	locals := map[*types.Symbol]Expr{}
	for {
		switch x := e.(type) {
		case *Let:
			if d, ok := x.Item.(*Define); ok {
				if d.AsMatch {
					return nil
				}
				for _, b := range d.Bindings {
					if b.Bare {
						locals[b.Pattern.Variable()] = b.Value
					}
				}
			}
			e = x.Body
		case *Sequence:
			e = x.Exprs[len(x.Exprs)-1]
		case *Ident:
			e = locals[x.Sym]
			delete(locals, x.Sym)
		case *Construct:
			if k := x.Constructor; k.Inline == nil && (k.Owner == nil || !k.Owner.Unboxed) {
				return e
			}
			e = x.Args[0]
		case *Record:
			if !x.Decl.Unboxed {
				return e
			}
			e = x.Fields[0]
		case *Apply:
			if Primitive(x.Fn) == "%makemutable" || slices.Contains(x.Args, nil) {
				return e
			}
			return nil
		case *Lazy:
			if transparent == nil || !transparent(x) {
				return e
			}
			e = x.Value
		case *Field:
			if x.Value == nil {
				return nil
			}
			return e
		case *Function, *Tuple, *Variant, *Array, *Literal, *Format, *For, *While:
			return e
		default:
			return nil
		}
	}
}
