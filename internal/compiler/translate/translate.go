// Package translate turns typed trees into lambda code.
//
// Modules exist only at compile time, as tables of their members: a functor's body
// is translated anew at each application, and a block is built only for a
// first-class module. A function of the library or of a functor is translated only
// if something mentions it.
//
// The order of evaluation is ocamlc's: arguments and fields from right to left.
//
// Code is emitted in one pass, into the current block of a lambda.Builder. To read it, start with
// expr.go and scope.go; match.go, decision.go and dispatch.go compile matches.
package translate

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/typing/typecheck"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/parse"
)

// A Translator translates one program, or the phrases of a REPL.
type Translator struct {
	context
	program *typecheck.Program
	w       *types.World
	root    *scope

	main *lambda.Function
	// prelude is the end of the library's code, which runs before the program's.
	prelude    *lambda.Block
	exceptions int // how many have been numbered
	instances  int // of functors
	repeated   int // expressions in them
	strict     int // positive while no function outside the library may be deferred

	// interactive keeps top-level values in globals. The two lists have those of the
	// current phrase that are still to be stored.
	interactive                 bool
	libraryExports, userExports []*value
	replState
}

// A context is the place that code is being emitted for.
type context struct {
	lambda.Builder
	scope *scope
	// path is the module or value being defined, and unit the file's module.
	path, unit string
	mode       mode
	nesting    int // of the functions and modules around this place
	// once is set outside expressions, where code runs exactly one time.
	once bool
}

// A mode tells which definitions wait until they are mentioned.
type mode uint8

const (
	eager     mode = iota // none
	inFunctor             // functions
	inLibrary             // all variables
)

// New returns a translator for what program has checked.
func New(program *typecheck.Program, interactive bool) *Translator {
	t := &Translator{program: program, w: program.World, root: newScope(nil), interactive: interactive}
	t.constructors = map[int]*types.Symbol{}
	// The predefined exceptions are static blocks of the heap, with negative numbers.
	for e := range heap.Exceptions {
		key := types.Key{Kind: types.ExtensionSymbol, Name: e.String()}
		s := t.w.Initial[slices.IndexFunc(t.w.Initial, func(s *types.Symbol) bool { return s.Key() == key })]
		t.root.names[s] = &value{v: lambda.Static(e.Offset())}
		t.constructors[-1-int(e)] = s
	}
	return t
}

// A failure is the panic that ends a translation.
type failure struct{ *ast.Diagnostic }

// nest enters a function or a module. The parser has the same limit, but passes and
// binding operators can make nesting out of a chain.
func (t *Translator) nest(loc ast.Loc) {
	if t.nesting == parse.MaxNesting {
		const message = "Functions and modules are nested more than %d deep here, which is graft's limit."
		panic(failure{ast.Errorf(ast.Span(loc.Start(), loc.Start()), message, parse.MaxNesting).
			Notef(ast.Loc{}, "Each let* or let%%bind makes a function of what follows it.")})
	}
	t.nesting++
}

func (t *Translator) unnest() { t.nesting-- }

// run builds the main function, whose own code body emits.
func (t *Translator) run(body func()) (main *lambda.Function, err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f.Diagnostic
		}
	}()
	t.main = lambda.NewFunction("main", nil)
	start := &lambda.Block{}
	t.prelude = t.main.Entry
	t.libraryExports, t.userExports = nil, nil
	t.context = context{Builder: lambda.Builder{Fn: t.main, Block: start}, scope: t.root, once: true}
	body()
	t.Block = t.prelude
	t.export(t.libraryExports)
	t.Jump(start)
	return t.main, nil
}

// Program translates a whole program. It ends by flushing its output, or by
// reporting the exception that escapes it.
func (t *Translator) Program(units []typecheck.Unit) (*lambda.Function, error) {
	return t.run(func() {
		t.withHandler(func() {
			for _, u := range units {
				if u.Code != nil {
					t.path, t.unit = u.Sym.Name, u.Sym.Name
					t.root.names[u.Sym] = t.structure(u.Code)
				}
			}
			t.Call(lambda.Int, t.library("Stdlib", "do_at_exit"), lambda.Unit())
		}, func(exception *lambda.Var) {
			t.Finish(lambda.Return, t.Call(lambda.Any, t.library("CamlinternalUncaught", "report"), exception))
		})
		t.Finish(lambda.Return, lambda.Unit())
	})
}

// withHandler emits body with a handler. Code goes on after the body.
func (t *Translator) withHandler(body func(), handle func(exception *lambda.Var)) {
	inside := &lambda.Block{}
	handler := &lambda.Block{}
	after := &lambda.Block{}
	t.Finish(lambda.Try, nil, lambda.Edge{To: inside}, lambda.Edge{To: handler})
	t.Block = inside
	body()
	t.Finish(lambda.EndTry, nil, lambda.Edge{To: after})
	t.Block = handler
	handle(t.Append(&lambda.Instr{Op: lambda.Caught}, lambda.NoFloat))
	t.Block = after
}

// library returns a value of the standard library.
func (t *Translator) library(module, name string) *lambda.Var {
	return t.variable(t.program.Library(module).Member(types.Key{Kind: types.ValueSymbol, Name: name}))
}

// inPrelude emits code of the library, in the middle of translating something else. The blocks are
// appended to the prelude only when they are complete, so whatever they caused to be emitted is
// appended earlier, and runs first.
func (t *Translator) inPrelude(c context, emit func()) {
	outer, start := t.context, &lambda.Block{}
	t.context = c
	t.Builder = lambda.Builder{Fn: t.main, Block: start}
	emit()
	end := t.Block
	t.Block = t.prelude
	t.Jump(start)
	t.prelude, t.context = end, outer
}

func (t *Translator) kind(typ *types.Type) lambda.Kind {
	if typ == nil {
		return lambda.Any
	}
	return kindOf(t.w.Shape(typ))
}

// kindOf returns the kind of a variable that holds values of some shape.
func kindOf(shape types.Shape) lambda.Kind { return shapeKinds[shape] }

var shapeKinds = [...]lambda.Kind{
	types.AnyShape:     lambda.Any,
	types.IntShape:     lambda.Int,
	types.FloatShape:   lambda.Float,
	types.StringShape:  lambda.String,
	types.Int32Shape:   lambda.Int32,
	types.Int64Shape:   lambda.Int64,
	types.NativeShape:  lambda.Nativeint,
	types.NoFloatShape: lambda.NoFloat,
}

// raiseAt raises Match_failure or one of its kin.
func (t *Translator) raiseAt(e heap.Exception, loc ast.Loc) {
	t.Finish(lambda.Raise, lambda.BlockConst(0, lambda.Static(e.Offset()), lambda.BlockConst(0, position(loc)[:3]...)))
}

// position returns the file, the line and the two columns of loc.
func position(loc ast.Loc) []*lambda.Var {
	line := loc.Start().Line()
	return []*lambda.Var{
		lambda.StringConst(line.File), lambda.IntConst(line.Number),
		lambda.IntConst(loc.Start().Column()), lambda.IntConst(loc.End().Offset() - line.Start),
	}
}
