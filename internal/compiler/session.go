package compiler

import (
	"context"
	"errors"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/bytecode"
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/compiler/show"
	"github.com/graft/graft/internal/compiler/translate"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/internal/machine/program"
	"github.com/graft/graft/internal/machine/vm"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// sessionSize limits the code of all phrases together, and also their constants.
const sessionSize = 256 << 20

// A Session evaluates phrase after phrase on the bytecode machine. Its code and its
// static data only grow.
type Session struct {
	options    Options
	checker    *checker
	translator *translate.Translator
	machine    *vm.Machine
	scope      show.Scope
	codeEnd    int
	dataEnd    heap.Offset // zero until something is loaded
}

// A Stop is the error of a phrase that started to run and did not finish, in the
// words of OCaml's toplevel.
type Stop string

func (s Stop) Error() string { return string(s) }

// Interrupted is the [Stop] of a phrase whose context is done.
const Interrupted Stop = "Interrupted."

const (
	stackOverflow Stop = "Stack overflow during evaluation (looping recursion?)."
	outOfMemory   Stop = "Out of memory during evaluation."
)

// An Exit is the error of a phrase that called exit.
type Exit struct{ Status int }

func (*Exit) Error() string { return "the program has exited" }

// NewSession returns a session in which only the standard library is defined.
func NewSession(options Options, system prim.System) (*Session, error) {
	m, err := vm.New(sessionSize, sessionSize, program.Options{System: system})
	if err != nil {
		return nil, err
	}
	s := &Session{options: options, machine: m}
	s.checker = newChecker(&s.options, false)
	s.translator = translate.New(s.checker.Program, true)
	s.scope = show.Scope{World: s.checker.World, Names: s.checker.Names, Extension: s.translator.Extension}
	return s, nil
}

// Finish runs the functions that were given to at_exit.
func (s *Session) Finish(ctx context.Context) error {
	if s.dataEnd == 0 {
		return nil
	}
	return s.run(ctx, s.translator.Farewell)
}

// Close frees the machine.
func (s *Session) Close() error { return s.machine.Close() }

// result names the value of a phrase that is an expression. No source can spell it.
const result = "the result"

// Eval checks and runs a phrase, and returns what it defines as OCaml's toplevel shows
// that. A phrase that fails defines nothing, though what it did before failing stays done.
// checked is called after the last warning, if the phrase is going to run.
func (s *Session) Eval(ctx context.Context, items []ast.Item, checked func()) (lines []string, err error) {
	var defined []*types.Symbol
	err = s.checker.Phrase(nameResult(items), func(code *typed.Structure) error {
		if err := s.checker.verdict(nil); err != nil {
			return err
		}
		checked()
		defined = code.Sig.Items
		return s.run(ctx, func() (translate.Phrase, error) { return s.translator.Phrase(code) })
	})
	err = s.checker.verdict(err)
	if err != nil {
		return nil, err
	}
	defined = slices.DeleteFunc(slices.Clone(defined), (*types.Symbol).Hidden)
	lines = s.checker.World.Printer().Items(defined, 0)
	for i, sym := range defined {
		// A value is shown with its contents. Anything else keeps its line of the signature.
		g := s.translator.Global(sym)
		if g == nil || sym.Kind != types.ValueSymbol || sym.Value().Primitive != "" {
			continue
		}
		if sym.Name == result {
			lines[i] = s.scope.Result(s.read(g), sym.Value().Type)
		} else {
			lines[i] = s.scope.Binding(sym.Name, s.read(g), sym.Value().Type)
		}
	}
	return lines, nil
}

// nameResult binds the value of a phrase that is only "e" or "let _ = e", apart from
// what passes put at the top of a file.
func nameResult(items []ast.Item) []ast.Item {
	i := slices.IndexFunc(items, func(item ast.Item) bool {
		switch item.(type) {
		case *ast.OpenItem, *ast.AttributeItem:
			return false
		}
		return true
	})
	if i < 0 || i < len(items)-1 {
		return items
	}
	var b ast.Binding
	switch item := items[i].(type) {
	case *ast.EvalItem:
		b = ast.Binding{Meta: item.Meta, Value: item.Value}
	case *ast.ValueItem:
		if _, isAny := item.Bindings[0].Pattern.(*ast.AnyPattern); !isAny || item.Rec || len(item.Bindings) > 1 {
			return items
		}
		b = *item.Bindings[0]
	default:
		return items
	}
	b.Pattern = &ast.VarPattern{Meta: ast.Meta{Loc: b.Loc.Ghost()}, Name: ast.Name{Text: result}}
	return append(items[:i:i], &ast.ValueItem{Loc: b.Loc, Bindings: []*ast.Binding{&b}})
}

func (s *Session) read(g *lambda.Global) heap.Value { return s.machine.Static(g.Offset).Field(0) }

// run translates, loads and runs a phrase.
func (s *Session) run(ctx context.Context, translation func() (translate.Phrase, error)) error {
	phrase, err := translation()
	var p *program.Program
	if err == nil {
		p, err = s.load(phrase.Main)
	}
	if err != nil {
		s.translator.Undo()
		return err
	}
	r, err := s.machine.Run(ctx, p)
	_ = s.machine.Flush() // the next phrase that writes there will be told
	// The translator has to forget what a phrase defines if it did not run far enough to store it.
	if s.read(phrase.Ready) != heap.True {
		s.translator.Undo()
	}
	switch {
	case errors.Is(err, prim.ErrInterrupted), r.Exception != 0 && ctx.Err() != nil:
		return Interrupted
	case errors.Is(err, heap.ErrOutOfMemory), r.Exception == s.machine.Static(heap.OutOfMemory.Offset()):
		return outOfMemory
	case err != nil:
		return err
	case r.Exited:
		return &Exit{r.Status}
	case r.Exception == s.machine.Static(heap.StackOverflow.Offset()):
		return stackOverflow
	case r.Exception != 0:
		return Stop(s.scope.Raised(r.Exception))
	}
	return nil
}

// load compiles a phrase, and appends its code and static data to the machine's.
func (s *Session) load(main *lambda.Function) (*program.Program, error) {
	image := &heap.Image{Start: s.dataEnd}
	if s.dataEnd == 0 {
		image = heap.NewImage()
	}
	lowered, err := s.options.lower(main, image, true)
	if err != nil {
		return nil, err
	}
	p, err := bytecode.Compile(lowered, bytecode.Options{Offset: s.codeEnd, Poll: true, Listing: s.options.Listing})
	if err != nil {
		return nil, err
	}
	if s.codeEnd+len(p.Code) > sessionSize || image.End() > sessionSize {
		return nil, errors.New("this session has used up its 256 MB for code or for constants: start a new one")
	}
	err = s.machine.Load(p, s.codeEnd)
	s.codeEnd, s.dataEnd = s.codeEnd+len(p.Code), image.End()
	return p, err
}
