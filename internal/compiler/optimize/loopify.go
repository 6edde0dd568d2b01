package optimize

import (
	"slices"

	"github.com/graft/graft/internal/compiler/lambda"
)

// loopify turns f's tail calls of itself into jumps. The old entry becomes the header of a
// loop, whose parameters stand in for f's.
func loopify(f *lambda.Function) bool {
	var header *lambda.Block
	for _, b := range f.Blocks {
		call := b.TailCall()
		if call == nil || call.Args[0] != f.Self || len(call.Args) != len(f.Params)+1 {
			continue
		}
		header = f.Entry
		b.Code = b.Code[:len(b.Code)-1]
		b.End = lambda.Jump
		b.Arg = nil
		b.Edges = []lambda.Edge{{To: header, Args: call.Args[1:]}}
	}
	if header == nil {
		return false
	}
	r := renaming{f: f}
	for _, p := range f.Params {
		header.Params = append(header.Params, f.NewVar(p.Name, p.Kind))
		r.add(p, header.Params[len(header.Params)-1])
	}
	r.apply()
	// An entry may have no predecessor, so the loop gets a new one before it.
	f.Entry = &lambda.Block{End: lambda.Jump, Edges: []lambda.Edge{{To: header, Args: slices.Clone(f.Params)}}}
	f.Order()
	return true
}
