package lambda

import (
	"strings"
	"testing"
)

func TestVerifierFindsFaults(t *testing.T) {
	for want, build := range map[string]func(b *Builder, x *Var){
		"not dominated": func(b *Builder, x *Var) {
			then, join := b.NewBlock(), b.NewBlock()
			b.If(x, then, join)
			b.Block = then
			y := b.Op(Not, Int, x)
			b.Join(join)
			b.Finish(Return, y)
		},
		"assigned twice":      func(b *Builder, x *Var) { b.Do(&Instr{Op: Not, Dst: x, Args: []*Var{x}}) },
		"number of edges":     func(b *Builder, x *Var) { b.Finish(If, x, Edge{To: b.NewBlock()}) },
		"number of arguments": func(b *Builder, _ *Var) { b.Jump(b.NewBlock(Int)) },
		"inside a try": func(b *Builder, x *Var) {
			b.Finish(Try, nil, Edge{To: &Block{End: Return, Arg: x}}, Edge{To: b.NewBlock()})
		},
		"different handlers": func(b *Builder, _ *Var) {
			both := b.NewBlock()
			b.Finish(Try, nil, Edge{To: both}, Edge{To: both})
		},
	} {
		f := NewFunction("f", nil)
		b := Build(f)
		build(&b, f.NewParam("x", Int))
		for _, err := range []error{f.Verify(), f.VerifyBody()} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a fault with %q", err, want)
			}
		}
	}
}
