package codec

import (
	"slices"

	"github.com/graft/graft/ast"
)

// lowerUnitArgument writes F () as versions before 5.1 do: the argument is an
// empty structure, in the place of the whole application.
func lowerUnitArgument(n *ast.ApplyModule) *ast.ApplyModule {
	if n.Arg != nil {
		return n
	}
	return &ast.ApplyModule{Meta: n.Meta, Functor: n.Functor, Arg: &ast.StructModule{Meta: ast.Meta{Loc: n.Loc}}}
}

func raiseUnitArgument(n *ast.ApplyModule) *ast.ApplyModule {
	if arg, ok := n.Arg.(*ast.StructModule); ok && len(arg.Items) == 0 && isBare(arg) && arg.Loc.Equal(n.Loc) {
		return &ast.ApplyModule{Meta: n.Meta, Functor: n.Functor}
	}
	return n
}

// lowerLocal writes a local module, exception or open as the item that OCaml 5.5
// has for it. The locations of the item and of its declaration are those of what
// is in it, unless raiseLocal has left others in that node's Stack.
func lowerLocal(e ast.Expr) *ast.LetItem {
	places := func(inner ast.Node, usual ast.Loc) (item, decl ast.Loc) {
		if kept := unstack(ast.MetaOf(inner).Stack); len(kept) == 2 {
			return kept[0], kept[1]
		}
		return usual, usual
	}
	n := &ast.LetItem{Meta: *ast.MetaOf(e)}
	switch e := e.(type) {
	case *ast.LetModule:
		item, decl := places(e.Module, ast.Span(e.Name.Loc.Start(), e.Module.Location().End()).Ghost())
		binding := &ast.ModuleBinding{Meta: ast.Meta{Loc: decl}, Name: e.Name, Module: e.Module}
		n.Item, n.Body = &ast.ModuleItem{Loc: item, Binding: binding}, e.Body
	case *ast.LetException:
		item, decl := places(e.Constructor, e.Constructor.Loc.Ghost())
		exception := &ast.ExceptionDecl{Meta: ast.Meta{Loc: decl}, Constructor: e.Constructor}
		n.Item, n.Body = &ast.ExceptionItem{Loc: item, Decl: exception}, e.Body
	case *ast.Open:
		item, _ := places(e.Decl, e.Decl.Loc.Ghost())
		n.Item, n.Body = &ast.OpenItem{Loc: item, Decl: e.Decl}, e.Body
	}
	return n
}

// raiseLocal is the inverse of lowerLocal. It returns n if no other node can hold it.
func raiseLocal(n *ast.LetItem) ast.Expr {
	switch item := n.Item.(type) {
	case *ast.ModuleItem:
		if b := item.Binding; len(b.Attrs) == 0 {
			usual := ast.Span(b.Name.Loc.Start(), b.Module.Location().End())
			return &ast.LetModule{
				Meta:   n.Meta,
				Name:   b.Name,
				Module: keepPlaces(b.Module, item.Loc, b.Loc, usual),
				Body:   n.Body,
			}
		}
	case *ast.ExceptionItem:
		if d := item.Decl; len(d.Attrs) == 0 && d.Constructor.Rebind == nil {
			return &ast.LetException{
				Meta:        n.Meta,
				Constructor: keepPlaces(d.Constructor, item.Loc, d.Loc, d.Constructor.Loc),
				Body:        n.Body,
			}
		}
	case *ast.OpenItem:
		return &ast.Open{Meta: n.Meta, Decl: keepPlaces(item.Decl, item.Loc, item.Loc, item.Decl.Loc), Body: n.Body}
	}
	return n
}

func keepPlaces[N ast.Node](n N, item, decl, usual ast.Loc) N {
	n = ast.Clone(n)
	ast.MetaOf(n).Stack = stackUnless([]ast.Loc{item, decl}, []ast.Loc{usual.Ghost(), usual.Ghost()})
	return n
}

// lowerPackaged is the part of lower for first-class modules. A Package has its
// own location and attributes from 5.4, stands in a Pack from 5.4, and in an
// UnpackPattern from 5.5.
func (m *migration) lowerPackaged(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.Package:
		if m.version >= ast.OCaml504 {
			if n.Loc == (ast.Loc{}) {
				n = ast.Clone(n)
				n.Loc = n.Path.Loc.Ghost()
			}
			return n
		}
	case *ast.PackageType:
		if m.version < ast.OCaml504 {
			meta := ast.Meta{Loc: n.Loc, Stack: n.Stack, Attrs: slices.Concat(n.Package.Attrs, n.Attrs)}
			return &ast.PackageType{Meta: meta, Package: &ast.Package{Path: n.Package.Path, Types: n.Package.Types}}
		}
	case *ast.Pack:
		if m.version < ast.OCaml504 && n.Type != nil {
			pack := &ast.Pack{Meta: ast.Meta{Loc: innermost(&n.Meta).Ghost()}, Module: n.Module}
			return &ast.Constraint{Meta: n.Meta, Value: pack, Type: m.packageType(n.Type)}
		}
	case *ast.UnpackPattern:
		if m.version < ast.OCaml505 && n.Type != nil {
			unpack := &ast.UnpackPattern{Meta: ast.Meta{Loc: n.Name.Loc}, Name: n.Name}
			return &ast.ConstraintPattern{Meta: n.Meta, Pattern: unpack, Type: m.packageType(n.Type)}
		}
	}
	return nil
}

func (m *migration) raisePackaged(old, origin ast.Node) ast.Node {
	switch n := old.(type) {
	case *ast.Package:
		if m.version >= ast.OCaml504 && n.Loc.Equal(n.Path.Loc.Ghost()) {
			return &ast.Package{Meta: ast.Meta{Attrs: n.Attrs}, Path: n.Path, Types: n.Types}
		}
	case *ast.PackageType:
		if model, ok := origin.(*ast.PackageType); ok && m.version < ast.OCaml504 {
			n = &ast.PackageType{Meta: n.Meta, Package: ast.Clone(n.Package)}
			n.Package.Attrs, n.Attrs = cut(n.Attrs, len(model.Package.Attrs))
			return n
		}
	case *ast.Constraint:
		pack, ok := n.Value.(*ast.Pack)
		if _, wanted := origin.(*ast.Pack); wanted && ok && isBare(pack) && pack.Type == nil {
			if pkg := m.packageOf(n.Type); pkg != nil {
				return &ast.Pack{Meta: n.Meta, Module: pack.Module, Type: pkg}
			}
		}
	case *ast.ConstraintPattern:
		unpack, ok := n.Pattern.(*ast.UnpackPattern)
		if _, wanted := origin.(*ast.UnpackPattern); wanted && ok && isBare(unpack) && unpack.Type == nil {
			if pkg := m.packageOf(n.Type); pkg != nil {
				return &ast.UnpackPattern{Meta: n.Meta, Name: unpack.Name, Type: pkg}
			}
		}
	}
	return old
}

// packageType returns the lowered type (module pkg).
func (m *migration) packageType(pkg *ast.Package) ast.Type {
	loc := pkg.Loc
	if loc.IsNone() {
		loc = pkg.Path.Loc
	}
	return m.down(&ast.PackageType{Meta: ast.Meta{Loc: loc.Ghost()}, Package: pkg}).(ast.Type)
}

// packageOf is the inverse of packageType. It returns nil for any other type.
func (m *migration) packageOf(old ast.Type) *ast.Package {
	if _, ok := old.(*ast.PackageType); !ok {
		return nil
	}
	if t := m.up(old).(*ast.PackageType); len(t.Attrs) == 0 {
		return t.Package
	}
	return nil
}
