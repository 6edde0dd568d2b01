package translate

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// A replState is what a translator keeps for a REPL.
type replState struct {
	// constructors has the extension constructors by the number in their blocks.
	constructors map[int]*types.Symbol
	// undo takes back what the current phrase has taken from the library.
	undo       []func()
	usesFormat bool
}

// A Phrase is the code of one phrase of the REPL.
type Phrase struct {
	Main *lambda.Function
	// Ready becomes true once Main has set up the parts of the library that it is the
	// first to use. If it does not get that far, call [Translator.Undo].
	Ready *lambda.Global
}

// Phrase translates a phrase. Its values can then be found by [Translator.Global].
func (t *Translator) Phrase(code *typed.Structure) (Phrase, error) {
	return t.phrase(func() {
		t.items(code.Items)
		t.export(t.userExports)
		if t.usesFormat {
			t.Call(lambda.Int, t.library("Format", "print_flush"), lambda.Unit())
		}
	})
}

// Farewell translates the last phrase, which runs the functions given to at_exit.
func (t *Translator) Farewell() (Phrase, error) {
	return t.phrase(func() { t.Call(lambda.Int, t.library("Stdlib", "do_at_exit"), lambda.Unit()) })
}

func (t *Translator) phrase(body func()) (p Phrase, err error) {
	t.undo = nil
	t.instances = 0
	t.strict = 0
	p.Ready = &lambda.Global{Name: "ready"}
	p.Main, err = t.run(func() {
		t.Do(&lambda.Instr{Op: lambda.SetGlobal, Global: p.Ready, Args: []*lambda.Var{lambda.IntConst(1)}})
		body()
		t.Finish(lambda.Return, lambda.Unit())
	})
	return p, err
}

// Undo makes later phrases set up again what the last one has taken from the library.
func (t *Translator) Undo() {
	for _, undo := range slices.Backward(t.undo) {
		undo()
	}
	t.undo = nil
}

// noteModule records that a module of the library is being loaded.
func (t *Translator) noteModule(s *types.Symbol) {
	before := t.usesFormat
	t.usesFormat = before || s.Name == "Format"
	t.undo = append(t.undo, func() { delete(t.root.names, s); t.usesFormat = before })
}

// noteValue records that x, which later phrases can refer to, is about to be defined.
func (t *Translator) noteValue(x *value) {
	if t.mode != inLibrary {
		t.userExports = append(t.userExports, x)
		return
	}
	before := *x
	t.libraryExports = append(t.libraryExports, x)
	t.undo = append(t.undo, func() { *x = before })
}

// Global returns where a value that a phrase defined is kept, or nil.
func (t *Translator) Global(s *types.Symbol) *lambda.Global {
	if v, ok := t.root.names[s].(*value); ok {
		return v.global
	}
	return nil
}

// Extension returns the extension constructor whose block has this number, or nil if
// that is a local one.
func (t *Translator) Extension(number int) *types.Symbol { return t.constructors[number] }

// export stores values in globals, which is where later phrases will find them.
func (t *Translator) export(values []*value) {
	for _, v := range values {
		v.global = &lambda.Global{Name: v.v.Name}
		t.Do(&lambda.Instr{Op: lambda.SetGlobal, Global: v.global, Args: []*lambda.Var{v.v}})
	}
}
