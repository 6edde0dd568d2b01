package typed

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// A PatternKind is the form of a [Pattern].
type PatternKind uint8

// The kinds of pattern.
const (
	AnyPattern       PatternKind = iota
	BindPattern                  // Args[0] as Sym, which is a value or an unpacked module
	OrPattern                    // Args[0] | …, which bind the same symbols
	ConstantPattern              // Constant
	TuplePattern                 // Args
	ConstructPattern             // Constructor Args
	VariantPattern               // `Tag Args
	RecordPattern                // one of Args for each field of Record
	ArrayPattern                 // [| Args |]
	LazyPattern                  // lazy Args[0]
)

// A Pattern takes a value apart.
type Pattern struct {
	Kind        PatternKind
	Loc         ast.Loc
	Type        *types.Type
	Args        []*Pattern
	Sym         *types.Symbol
	Constant    Constant
	Constructor *types.Constructor
	Tag         string
	Record      *types.TypeDecl
	// Abbreviation is t, in the or-pattern that #t stands for.
	Abbreviation *types.Type
}

// Any matches anything. Its type is unknown.
var Any = &Pattern{}

// Variable returns the variable that p consists of, or nil.
func (p *Pattern) Variable() *types.Symbol {
	if p.Kind == BindPattern && p.Args[0].Kind == AnyPattern && p.Sym.Kind == types.ValueSymbol {
		return p.Sym
	}
	return nil
}

// Bound appends the symbols that p binds to list.
func (p *Pattern) Bound(list []*types.Symbol) []*types.Symbol {
	for _, arg := range p.Args {
		list = arg.Bound(list)
		if p.Kind == OrPattern {
			break
		}
	}
	if p.Kind == BindPattern {
		list = append(list, p.Sym)
	}
	return list
}
