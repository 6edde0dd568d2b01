package mapper

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/internal/quote"
)

// A quoter is the [host.Quoter] over a [Context].
type quoter struct{ c *Context }

func (s hosted) Quoter(f *ast.File) host.Quoter { return quoter{newContext(&Pass{}, f, s.Session)} }

func (q quoter) Fill(kind, text string, loc ast.Loc, args []any) (ast.Node, error) {
	t, err := quote.Parse(quote.Kind(kind), text)
	if err == nil {
		err = t.CheckCount(len(args))
	}
	if err != nil {
		return nil, err
	}
	defer q.c.forgetDefinitions()
	return q.c.supply().filler.TryFill(t, q.c.AtLoc(loc).Loc.Ghost(), args)
}

func (q quoter) Fresh(stem string) (name string, ok bool) {
	name = q.c.Fresh(stem).Text
	return name, token.IsLower(name) || token.IsUpper(name)
}

func (q quoter) Finish(f *ast.File) *ast.File {
	if q.c.names == nil {
		return f
	}
	return q.c.finish(f)
}
