package codec

import (
	"slices"

	"github.com/graft/graft/ast"
)

// Before OCaml 5.2 a function is a chain of layers: one for each parameter, then
// a constraint for the result, then the cases or the body. Only locations tell
// "fun x y" from "fun x -> fun y": the parser makes the inner layer of the first
// a ghost. A layer is joined only if splitting would give its location back.

// maxLeadingTypes bounds the search for a function behind locally abstract types.
const maxLeadingTypes = 64

func splitFunction(n *ast.Function) ast.Expr {
	own, e := innermost(&n.Meta), n.Body
	if len(n.Params) > 0 {
		own = frame(own, n.Params[0].Loc, n.Params[len(n.Params)-1].Loc)
	}
	if n.Cases != nil {
		e = &ast.Function{
			Meta:  ast.Meta{Loc: n.Cases.Loc, Attrs: n.Cases.Attrs},
			Cases: &ast.FunctionCases{Cases: n.Cases.Cases},
		}
	}
	if n.Result != nil {
		loc := own
		if len(n.Params) > 0 {
			loc = resultLoc(own, n.Params[len(n.Params)-1].Loc)
		}
		e = constrain(loc, e, n.Result)
	}
	for _, p := range slices.Backward(n.Params) {
		at := ast.Meta{Loc: layerLoc(own, p)}
		if p.TypeName != nil {
			e = &ast.NewType{Meta: at, Name: *p.TypeName, Body: e}
		} else {
			e = &ast.Function{Meta: at, Params: []*ast.Param{p}, Body: e}
		}
	}
	outer := ast.MetaOf(e)
	*outer = ast.Meta{Loc: n.Loc, Stack: n.Stack, Attrs: slices.Concat(outer.Attrs, n.Attrs)}
	return e
}

// isLayer reports whether n is one layer already.
func isLayer(n *ast.Function) bool {
	if n.Cases != nil {
		return n.Result == nil && len(n.Params) == 0 && len(n.Cases.Attrs) == 0
	}
	return n.Result == nil && len(n.Params) == 1 && n.Params[0].TypeName == nil
}

// arityShows reports whether a program can tell where the parameters of n end:
// matching one has an effect or may fail, and more parameters follow.
func arityShows(n *ast.Function) bool {
	params := n.Params
	switch n.Body.(type) {
	case nil, *ast.Function, *ast.NewType:
	default:
		params = params[:len(params)-1]
	}
	return slices.ContainsFunc(params, func(p *ast.Param) bool { return p.Default != nil || !isInert(p.Pattern) })
}

func isInert(p ast.Pattern) bool {
	switch p := p.(type) {
	case nil, *ast.VarPattern, *ast.AnyPattern, *ast.UnpackPattern:
		return true
	case *ast.ConstraintPattern:
		return isInert(p.Pattern)
	case *ast.ConstructPattern:
		return p.Path.Is("()")
	case *ast.TuplePattern:
		return !slices.ContainsFunc(p.Parts, func(part *ast.PatternPart) bool { return !isInert(part.Pattern) })
	}
	return false
}

// frame returns the range at whose end the inner layers end. In "begin fun x y ->
// e end" that is not the function's own, and the first parameter reaches there.
func frame(own, first, last ast.Loc) ast.Loc {
	if first.End().Offset() > last.End().Offset() {
		return ast.Span(own.Start(), first.End())
	}
	return own
}

func layerLoc(own ast.Loc, p *ast.Param) ast.Loc {
	switch loc := ast.Span(p.Loc.Start(), own.End()); {
	case p.Loc.Equal(own) || p.Loc.IsNone():
		return own
	case p.TypeName != nil:
		return loc
	default:
		return loc.Ghost()
	}
}

// resultLoc places the constraint after the last parameter. It is a ghost in
// "let f x : t =" but not in "fun x : t ->"; a ghost parameter stands for the latter.
func resultLoc(own, last ast.Loc) ast.Loc {
	switch loc := ast.Span(last.End(), own.End()); {
	case last.Equal(own) || last.IsNone():
		return own
	case last.IsGhost():
		return loc
	default:
		return loc.Ghost()
	}
}

func constrain(loc ast.Loc, e ast.Expr, a *ast.Annotation) ast.Expr {
	if a.Coerce {
		return &ast.Coerce{Meta: ast.Meta{Loc: loc}, Value: e, From: a.From, Type: a.Type}
	}
	return &ast.Constraint{Meta: ast.Meta{Loc: loc}, Value: e, Type: a.Type}
}

// unconstrain is the inverse of constrain. The annotation is nil if e is no constraint.
func unconstrain(e ast.Expr) (ast.Expr, *ast.Annotation) {
	switch e := e.(type) {
	case *ast.Constraint:
		return e.Value, &ast.Annotation{Type: e.Type}
	case *ast.Coerce:
		return e.Value, &ast.Annotation{Coerce: true, From: e.From, Type: e.Type}
	}
	return e, nil
}

// isBare reports whether n has no attributes and was not in parentheses.
func isBare(n ast.Node) bool { return len(n.Attributes()) == 0 && ast.MetaOf(n).Stack == nil }

// peel returns a new parameter and the rest, if e is the layer of one.
func peel(e ast.Expr) (*ast.Param, ast.Expr) {
	switch e := e.(type) {
	case *ast.NewType:
		return &ast.Param{Loc: e.Name.Loc, TypeName: &e.Name}, e.Body
	case *ast.Function:
		if len(e.Params) > 0 {
			p := ast.Clone(e.Params[0])
			p.Loc = p.Pattern.Location()
			return p, e.Body
		}
	}
	return nil, e
}

// A joiner gathers the layers of one function.
type joiner struct {
	*ast.Function               // whose Body is the layers that are left
	outer         ast.Expr      // the first layer
	own           ast.Loc       // of that, without parentheses
	model         *ast.Function // whose shape to follow, if it is known
}

func joinFunction(old ast.Expr, origin ast.Node, cargo *Cargo) ast.Expr {
	model, _ := origin.(*ast.Function)
	switch old.(type) {
	case *ast.NewType:
		if model == nil && origin != nil {
			return old
		}
	case *ast.Constraint, *ast.Coerce:
		if model == nil || len(model.Params) > 0 {
			return old
		}
	}
	j := joiner{&ast.Function{Meta: *ast.MetaOf(old), Body: old}, old, innermost(ast.MetaOf(old)), model}
	hasValue := j.params()
	j.result()
	j.cases(cargo)
	if !hasValue && j.Cases == nil {
		return old
	}
	return j.Function
}

// params takes the parameters, and reports whether one of them is a value.
func (j *joiner) params() (hasValue bool) {
	for {
		p, rest := peel(j.Body)
		switch {
		case p == nil:
			return hasValue
		case j.Body == j.outer:
		case j.model != nil:
			if len(j.Params) >= len(j.model.Params) || !isBare(j.Body) {
				return hasValue
			}
		case !hasValue && len(j.Params) == maxLeadingTypes, !j.continues(p):
			return hasValue
		}
		j.Params = append(j.Params, p)
		j.Body = rest
		hasValue = hasValue || p.Pattern != nil
	}
}

// continues reports whether the next layer had no "fun" of its own, and places p.
func (j *joiner) continues(p *ast.Param) bool {
	loc, first := j.Body.Location(), j.Params[0].Loc
	switch last := j.Params[len(j.Params)-1]; {
	case loc.Equal(j.own):
		p.Loc = loc
	case p.TypeName != nil && (last.TypeName == nil || !last.Loc.Start().Equal(loc.Start())) && // not (type a b)
		p.Loc.Start().Offset()-loc.Start().Offset() >= len("fun(type "):
		return false
	default:
		p.Loc = ast.Span(loc.Start(), p.Loc.End())
	}
	if len(j.Params) == 1 && !loc.End().Equal(j.own.End()) {
		first = ast.Span(first.Start(), loc.End())
	}
	own := frame(j.own, first, p.Loc)
	if !isBare(j.Body) || !layerLoc(own, p).Equal(loc) || len(j.Params) > 1 && !own.Equal(j.frame()) {
		return false
	}
	j.Params[0].Loc = first
	return true
}

func (j *joiner) frame() ast.Loc { return frame(j.own, j.Params[0].Loc, j.Params[len(j.Params)-1].Loc) }

// result takes a constraint whose type was written between the parameters and the body.
func (j *joiner) result() {
	value, annotation := unconstrain(j.Body)
	if annotation == nil || j.Body != j.outer && !isBare(j.Body) || j.model != nil && j.model.Result == nil {
		return
	}
	if j.model == nil {
		last, loc := j.Params[len(j.Params)-1], j.Body.Location()
		stretched := ast.Span(last.Loc.Start(), loc.Start())
		if !loc.IsGhost() {
			stretched = stretched.Ghost()
		}
		if loc.Start().Offset() < last.Loc.End().Offset() || !resultLoc(j.frame(), stretched).Equal(loc) ||
			len(j.Params) > 1 && !frame(j.own, j.Params[0].Loc, stretched).Equal(j.frame()) ||
			annotation.Type.Location().Start().Offset() >= value.Location().Start().Offset() {
			return
		}
		last.Loc = stretched
	}
	j.Result, j.Body = annotation, value
}

func (j *joiner) cases(cargo *Cargo) {
	layer, ok := j.Body.(*ast.Function)
	switch {
	case !ok || layer.Cases == nil:
	case j.Body == j.outer:
		j.Body, j.Cases = nil, &ast.FunctionCases{Meta: ast.Meta{Loc: j.own}, Cases: layer.Cases.Cases}
		if j.model != nil && j.model.Cases != nil && len(j.model.Params) == 0 && j.model.Result == nil {
			j.Cases.Attrs, j.Attrs = cut(j.Attrs, len(j.model.Cases.Attrs))
		}
	case layer.Stack == nil && !cargo.isMarked(layer) && (j.model == nil || j.model.Cases != nil):
		j.Body, j.Cases = nil, &ast.FunctionCases{Meta: layer.Meta, Cases: layer.Cases.Cases}
	}
}

// cut splits a list after n elements, or at its end.
func cut[T any](list []T, n int) (first, rest []T) {
	n = min(n, len(list))
	return list[:n:n], list[n:]
}
