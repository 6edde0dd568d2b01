package codec

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// Graft has one tree, while each version of OCaml has a Parsetree of its own. Where only tags and fields
// differ, the generated codec deals with it (see schema.txt). This file deals with what changed shape.
// Lowering converts graft's tree to the shapes of one version, older or newer; raising converts back. Each
// is one traversal that rewrites a node at a time, with the rules in the other migrate_*.go files.
//
// A compiler never gives the tree back, so for one, lowering may lose detail, and refuses syntax that the
// version lacks. An external pass does give it back, and what the pass left alone must come back equal,
// locations included. So for a pass, each lowered node is raised again at once, and what that fails to
// recover is kept in a [Cargo]:
//
//   - If only locations are lost, the original node is filed under its location. The pass sees nothing.
//   - If the shape is ambiguous, the node gets an attribute, a mark, that refers to the original.
//   - Syntax that the version lacks is carried: see migrate_carry.go.

// A migration converts between graft's tree and the shapes that one version has.
// Lowering works from the leaves up and raising from the root down, so that both
// meet each node with its children in the version's shape.
type migration struct {
	version ast.Version
	cargo   *Cargo // nil for a compiler

	file     *ast.File       // that is being lowered
	refusal  *ast.Diagnostic // for the first syntax that the version lacks
	restored []bool          // for each mark of the cargo
}

func lowerAndEncode(f *ast.File, v ast.Version, cargo *Cargo) ([]byte, error) {
	out := dialectOf(v.OrDefault())
	if out.column < 0 {
		_, err := ast.ParseVersion(v.String())
		return nil, err
	}
	// Most trees need no walk of their own: they have the shape of 5.3, and the encoder
	// lowers the commonest nodes for an older compiler as it meets them.
	if out.version == ast.OCaml503 || out.version < ast.OCaml503 && cargo == nil {
		if data, lossy, err := encode(f, out); err == nil && (cargo == nil || !lossy) {
			return data, nil
		}
	}
	m := &migration{version: out.version, cargo: cargo, file: f}
	f = m.lowerer().File(f)
	if m.refusal != nil {
		return nil, m.refusal
	}
	data, _, err := encode(f, out)
	return data, err
}

// expressionShape lowers one node for the encoder, which calls it on each expression
// and so reaches the children itself. The next two methods do the same for other nodes.
func (e *encoder) expressionShape(n ast.Expr) ast.Expr {
	if f, ok := n.(*ast.Function); ok && e.version < ast.OCaml502 && !isLayer(f) {
		return splitFunction(f)
	}
	return n
}

func (e *encoder) valueBindingShape(n *ast.Binding) *ast.Binding {
	if e.version < ast.OCaml501 {
		return spreadAnnotation(n)
	}
	return n
}

func (e *encoder) moduleExprShape(n ast.ModuleExpr) ast.ModuleExpr {
	if apply, ok := n.(*ast.ApplyModule); ok && e.version < ast.OCaml501 {
		return lowerUnitArgument(apply)
	}
	return n
}

func lowering[N ast.Node](m *migration, children func(*ast.Mapper, N) N) func(*ast.Mapper, N) N {
	return func(w *ast.Mapper, n N) N { return m.down(children(w, n)).(N) }
}

func raising[N ast.Node](m *migration, children func(*ast.Mapper, N) N) func(*ast.Mapper, N) N {
	return func(w *ast.Mapper, n N) N { return children(w, m.up(n).(N)) }
}

func (m *migration) lowerer() *ast.Mapper {
	return &ast.Mapper{
		OnExpr:                 lowering(m, (*ast.Mapper).DefaultExpr),
		OnPattern:              lowering(m, (*ast.Mapper).DefaultPattern),
		OnType:                 lowering(m, (*ast.Mapper).DefaultType),
		OnModuleExpr:           lowering(m, (*ast.Mapper).DefaultModuleExpr),
		OnBinding:              lowering(m, (*ast.Mapper).DefaultBinding),
		OnPackage:              lowering(m, (*ast.Mapper).DefaultPackage),
		OnTypeDecl:             lowering(m, (*ast.Mapper).DefaultTypeDecl),
		OnTypeParam:            lowering(m, (*ast.Mapper).DefaultTypeParam),
		OnConstructorDecl:      lowering(m, (*ast.Mapper).DefaultConstructorDecl),
		OnExtensionConstructor: lowering(m, (*ast.Mapper).DefaultExtensionConstructor),
		OnPath:                 m.lowerPath,
	}
}

func raiseFile(f *ast.File, v ast.Version, cargo *Cargo) (_ *ast.File, err error) {
	defer catch(&err)
	m := &migration{version: v, cargo: cargo}
	w := &ast.Mapper{
		OnExpr:                 raising(m, (*ast.Mapper).DefaultExpr),
		OnPattern:              raising(m, (*ast.Mapper).DefaultPattern),
		OnType:                 raising(m, (*ast.Mapper).DefaultType),
		OnModuleExpr:           raising(m, (*ast.Mapper).DefaultModuleExpr),
		OnBinding:              raising(m, (*ast.Mapper).DefaultBinding),
		OnPackage:              raising(m, (*ast.Mapper).DefaultPackage),
		OnTypeDecl:             raising(m, (*ast.Mapper).DefaultTypeDecl),
		OnTypeParam:            raising(m, (*ast.Mapper).DefaultTypeParam),
		OnConstructorDecl:      raising(m, (*ast.Mapper).DefaultConstructorDecl),
		OnExtensionConstructor: raising(m, (*ast.Mapper).DefaultExtensionConstructor),
		OnPath:                 m.raisePath,
	}
	if cargo == nil || len(cargo.marks) == 0 {
		return w.File(f), nil
	}
	m.restored = make([]bool, len(cargo.marks))
	w.OnAttributes = func(w *ast.Mapper, attrs []*ast.Attribute) []*ast.Attribute {
		if slices.ContainsFunc(attrs, cargo.isMark) { // the pass copied a mark to a node of its own
			attrs = slices.DeleteFunc(slices.Clone(attrs), cargo.isMark)
		}
		return w.DefaultAttributes(attrs)
	}
	w.OnExtension = func(w *ast.Mapper, ext *ast.Extension) *ast.Extension {
		if i := cargo.index(ext.Name); i >= 0 && cargo.marks[i].syntax != "" {
			panic(failure{cargo.marks[i].lost("damaged", v)})
		}
		return w.DefaultExtension(ext)
	}
	f = w.File(f)
	for i, mark := range cargo.marks {
		if mark.syntax != "" && !m.restored[i] {
			return nil, mark.lost("dropped", v)
		}
	}
	return f, nil
}

// down lowers n, whose children are lowered already, and records in the cargo what that loses.
func (m *migration) down(n ast.Node) ast.Node {
	if syntax, since := novelty(n); since > m.version {
		return m.carry(mark{n, syntax, since})
	}
	old := m.lower(n)
	if old == nil {
		return n
	}
	if m.cargo == nil {
		return old
	}
	// Raising infers a function's arity from locations, which a pass may change. So where
	// the arity matters, the function always gets a mark.
	if f, ok := n.(*ast.Function); ok && arityShows(f) {
		return withAttr(old, m.cargo.add(m.file, mark{origin: n}))
	}
	// Keep a record only of what raising would not work out by itself.
	guess := m.raise(old, nil)
	if ast.Equal(guess, n) {
		return old
	}
	at := placeOf(old.Location(), old, "")
	if m.cargo.places[at] == nil && !old.Location().IsNone() && ast.Same(guess, n) {
		m.cargo.places[at] = n
		return old
	}
	return withAttr(old, m.cargo.add(m.file, mark{origin: n}))
}

// up raises old, whose children are not raised yet, and restores what the cargo has for it.
func (m *migration) up(old ast.Node) ast.Node {
	if m.cargo == nil {
		return m.raise(old, nil)
	}
	old = m.unload(old)
	var origin ast.Node
	if i := slices.IndexFunc(old.Attributes(), m.cargo.isMark); i >= 0 {
		origin = m.cargo.marks[m.cargo.index(old.Attributes()[i].Name)].origin
		old = ast.WithAttrs(old, slices.Delete(slices.Clone(old.Attributes()), i, i+1))
	}
	n := m.raise(old, origin)
	if origin == nil && hasHiddenPlaces(n) {
		origin = m.cargo.places[placeOf(old.Location(), old, "")]
	}
	if origin != nil && origin.Location().Equal(old.Location()) {
		return relocate(n, origin)
	}
	return n
}

// refuse notes that a compiler cannot take the syntax.
func (m *migration) refuse(what mark) {
	loc := locate(what.origin)
	if m.refusal == nil || loc.Start().Offset() <= m.refusal.Loc.Start().Offset() {
		m.refusal = ast.Errorf(loc, "%s%s needs OCaml %s, but this is for OCaml %s.",
			strings.ToUpper(what.syntax[:1]), what.syntax[1:], what.since, m.version)
	}
}

// lower returns n as the version writes it, which may be n itself. It returns
// nil if the version neither changes such a node nor loses any of it.
func (m *migration) lower(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.Function:
		if m.version < ast.OCaml502 {
			return splitFunction(n)
		}
	case *ast.NewType, *ast.AliasType:
		if m.version < ast.OCaml502 {
			return n
		}
	case *ast.Literal, *ast.LiteralPattern, *ast.IntervalPattern:
		if m.version < ast.OCaml503 {
			return n
		}
	case *ast.Binding:
		if m.version < ast.OCaml501 {
			return spreadAnnotation(n)
		}
	case *ast.ApplyModule:
		if m.version < ast.OCaml501 {
			return lowerUnitArgument(n)
		}
	case *ast.LetModule, *ast.LetException, *ast.Open:
		if m.version >= ast.OCaml505 {
			return lowerLocal(n.(ast.Expr))
		}
	default:
		return m.lowerPackaged(n)
	}
	return nil
}

// raise returns the node that the parser would give for old. If old had a mark,
// origin is the node that it was lowered from, and decides between shapes.
func (m *migration) raise(old, origin ast.Node) ast.Node {
	switch n := old.(type) {
	case *ast.Function, *ast.NewType, *ast.Constraint, *ast.Coerce:
		if _, packed := origin.(*ast.Pack); m.version < ast.OCaml502 && !packed {
			return joinFunction(n.(ast.Expr), origin, m.cargo)
		}
	case *ast.Literal, *ast.LiteralPattern, *ast.IntervalPattern:
		if m.version < ast.OCaml503 {
			return placeConstants(n)
		}
	case *ast.AliasType:
		if m.version < ast.OCaml502 {
			return placeAlias(n)
		}
	case *ast.PolyType:
		if m.version < ast.OCaml503 && len(n.Vars) == 0 { // which later versions reject
			return m.up(ast.WithAttrs(n.Type, slices.Concat(n.Type.Attributes(), n.Attrs)))
		}
	case *ast.Binding:
		if m.version < ast.OCaml501 {
			return gatherAnnotation(n, origin)
		}
	case *ast.ApplyModule:
		if m.version < ast.OCaml501 && origin == nil {
			return raiseUnitArgument(n)
		}
	case *ast.LetItem:
		if m.version >= ast.OCaml505 {
			return raiseLocal(n)
		}
	}
	return m.raisePackaged(old, origin)
}
