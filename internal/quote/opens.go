package quote

// An open in a template would bring its names into scope for the holes too, and no
// renaming can help, since what a module holds is not known. So an open that has holes
// and names of the template's own under it is narrowed: the module is bound to a fresh
// name, and is opened again around just those names.
//
//	let open M in f (x : t) $1
//
// becomes
//
//	let module O = M in
//	let module A = struct open O type nonrec t = t end in
//	(let open O in f) ((let open O in x) : A.t) $1
//
// As t shows, a type, a module or a module type goes through an alias. A constructor
// or a field has no alias and cannot stand alone, nor can && without losing its short
// circuit. There the open goes around the whole node, and each operand with a hole moves
// out into a function, which keeps the time and the order of its evaluation:
//
//	let operand () = $1 in let open O in C (operand ())
//
// What cannot move out stays under that open: a sequence hole, and a hole in a pattern.
//
// Where no hole is left under an open, Stdlib is opened just before it. A name of the
// library then means the module's if the module has it, and never the user's.
//
// An open stays as it is at the top level of the template, and where it has only holes
// under it, and so can have no other purpose than to reach them. It also stays if it may
// provide a class, a type that is extended or an exception that is rebound.

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
)

// narrowing is the state of a marker that concerns opens.
type narrowing struct {
	narrowed []*opening // around the node being marked, outermost first
	operands *operands  // if that node is directly under the opens that were put around another
	made     int        // how many names have been made up
}

// An opening is an open that is being narrowed.
type opening struct {
	decl          *ast.OpenDecl
	before, after scope.Env
	modules       []*ast.ModuleBinding // the opened module, and then the aliases into it
}

// operands are what has moved out of one node.
type operands struct {
	narrowed []*opening // where they go
	bindings []*ast.Binding
}

// recordVariable holds the $1 of a $1.x that has moved out of an open. The filler
// knows it, since $1 may turn out to be a module.
const recordVariable = localMark + "record'0"

func (k *marker) makeName(stem string) string {
	k.made++
	return localMark + stem + "'" + strconv.Itoa(k.made)
}

// usesIn returns the uses in some nodes and all that is under them, but for attributes.
func usesIn[N ast.Node](k *marker, nodes ...N) (uses []*scope.Use) {
	for _, root := range nodes {
		ast.Inspect(root, func(n ast.Node) bool {
			uses = append(uses, k.table.UsesAt(n)...)
			_, isAttribute := n.(*ast.Attribute)
			return !isAttribute
		})
	}
	return uses
}

// hasHole reports whether there is a place for the user's code in n, which may be marked.
func hasHole(n ast.Node) (found bool) {
	m := ast.Mapper{
		OnName: func(_ *ast.Mapper, name ast.Name) ast.Name {
			found = found || IsHole(name.Text)
			return name
		},
		OnPath: func(_ *ast.Mapper, p ast.Path) ast.Path {
			found = found || IsHole(p.Root())
			return p
		},
		OnAttribute: func(_ *ast.Mapper, a *ast.Attribute) *ast.Attribute { return a },
	}
	m.Node(n)
	return found
}

// provides reports whether r may mean a member of the opened module. That a module
// which the template does not show redefines int, [] or the like is not expected.
func (k *marker) provides(o *opening, r reference) bool {
	if _, renamed := k.binders[r.Binder]; renamed || IsHole(r.name) || r.isStdlib() || r.isBelowHole() {
		return false
	}
	if r.Binder != nil && r.Binder == o.after.LookupName(r.space, r.name).Binder {
		if r.Binder != o.before.LookupName(r.space, r.name).Binder {
			return true
		}
	}
	_, assigned := r.use.Node.(*ast.SetInstanceVar)
	if assigned || r.space == scope.InstanceVariable || r.space == scope.TypeVariable {
		return false
	}
	if (r.space == scope.Constructor || r.space == scope.Type) && IsPredefined(r.name) {
		return false
	}
	for unseen := range r.AllUnseen() {
		if unseen.Node == ast.Node(o.decl) {
			return true
		}
	}
	return false
}

// isBelowHole reports whether r is the N of $1.N.x, which is read as a field.
func (r reference) isBelowHole() bool {
	field, ok := r.use.Node.(*ast.Field)
	if !ok || r.space != scope.Module {
		return false
	}
	_, ok = holeOf(field.Record)
	return ok
}

// providers returns the narrowed opens that one of the references depends on.
func (k *marker) providers(references ...reference) (list []*opening) {
	for _, o := range k.narrowed {
		if slices.ContainsFunc(references, func(r reference) bool { return k.provides(o, r) }) {
			list = append(list, o)
		}
	}
	return list
}

func references(uses []*scope.Use) (list []reference) {
	for _, use := range uses {
		list = append(list, referenceOf(use))
	}
	return list
}

// underOtherOpen reports whether an open or an include that is not being narrowed may
// give a name another meaning.
func (k *marker) underOtherOpen(meaning scope.Meaning) bool {
	for unseen := range meaning.AllUnseen() {
		_, inherits := unseen.Node.(*ast.InheritField)
		narrowed := slices.ContainsFunc(k.narrowed, func(o *opening) bool { return unseen.Node == ast.Node(o.decl) })
		if !inherits && !narrowed {
			return true
		}
	}
	return false
}

// narrowable reports whether some of the uses depend on o, and all those can do without it.
func (k *marker) narrowable(o *opening, uses []*scope.Use) (needed bool) {
	for _, r := range references(uses) {
		if !k.provides(o, r) {
			continue
		}
		switch r.use.Node.(type) {
		case ast.Expr, ast.Pattern, *ast.FieldValue, *ast.FieldPattern, *ast.OpBinding:
		default:
			if !r.hasAlias() {
				return false
			}
		}
		needed = true
	}
	return needed
}

// narrow calls markRest with o narrowed, and returns the modules to define in its place.
func (k *marker) narrow(m *ast.Mapper, o *opening, markRest func()) []*ast.ModuleBinding {
	module := m.ModuleExpr(o.decl.Module)
	o.modules = []*ast.ModuleBinding{{Name: ast.Name{Text: k.makeName("Opened")}, Module: module}}
	outer := k.narrowed
	k.narrowed = append(slices.Clip(outer), o)
	markRest()
	k.narrowed = outer
	return o.modules
}

// hasAlias reports whether another module can stand in for the one that provides r.
func (r reference) hasAlias() bool {
	_, isType := r.use.Node.(*ast.NamedType)
	return r.space == scope.Module || r.space == scope.ModuleType || r.space == scope.Type && isType
}

// alias defines r again in a module of its own, and returns its path there.
func (k *marker) alias(r reference, providers []*opening) ast.Path {
	var items []ast.Item
	for _, module := range k.modulesToOpen(providers, []reference{r}) {
		items = append(items, &ast.OpenItem{Decl: quietOpens(openDecl(module))})
	}
	name, path := ast.Name{Text: r.name}, ast.Path{Name: r.name}
	switch r.space {
	case scope.Module:
		binding := &ast.ModuleBinding{Name: name, Module: &ast.IdentModule{Path: path}}
		items = append(items, &ast.ModuleItem{Binding: binding})
	case scope.ModuleType:
		decl := &ast.ModuleTypeDecl{Name: name, Type: &ast.IdentModuleType{Path: path}}
		items = append(items, &ast.ModuleTypeItem{Decl: decl})
	default:
		manifest := &ast.NamedType{Path: path}
		decl := &ast.TypeDecl{Name: name, Manifest: manifest}
		for i := range r.use.Node.(*ast.NamedType).Args {
			variable := &ast.VarType{Name: "a" + strconv.Itoa(i)}
			manifest.Args = append(manifest.Args, variable)
			decl.Params = append(decl.Params, &ast.TypeParam{Type: variable})
		}
		items = append(items, &ast.TypeItem{NonRec: true, Decls: []*ast.TypeDecl{decl}})
	}
	module := &ast.ModuleBinding{Name: ast.Name{Text: k.makeName("Alias")}, Module: &ast.StructModule{Items: items}}
	innermost := providers[len(providers)-1]
	innermost.modules = append(innermost.modules, module)
	return ast.NewPath(ast.Loc{}, module.Name.Text, r.name)
}

// modulesToOpen returns the marked names of the providers, after that of Stdlib if the
// references should fall back on it.
func (k *marker) modulesToOpen(providers []*opening, references []reference) (modules []string) {
	if k.needsStdlib(references) && !slices.ContainsFunc(references, k.hasOtherProvider) {
		modules = append(modules, stdlibMark)
	}
	for _, o := range providers {
		modules = append(modules, o.modules[0].Name.Text)
	}
	return modules
}

func (k *marker) hasOtherProvider(r reference) bool { return k.underOtherOpen(r.Meaning) }

// needsStdlib reports whether opening Stdlib would protect one of the references, and hide none.
func (k *marker) needsStdlib(references []reference) (needed bool) {
	for _, r := range references {
		_, renamed := k.binders[r.Binder]
		switch {
		case renamed || !inStdlib(r.space, r.name):
		case r.Binder != nil:
			return false
		case r.Unseen != nil && r.use.Env.Within() == nil:
			needed = true
		}
	}
	return needed
}

func openDecl(module string) *ast.OpenDecl {
	return &ast.OpenDecl{Override: true, Module: &ast.IdentModule{Path: ast.Path{Name: module}}}
}

func openAround(modules []string, e ast.Expr) ast.Expr {
	for _, module := range slices.Backward(modules) {
		e = &ast.Open{Decl: openDecl(module), Body: e}
	}
	return quietOpens(e)
}

// underOpens returns e without the opens around it.
func underOpens(e ast.Expr) ast.Expr {
	if open, ok := e.(*ast.Open); ok {
		return underOpens(open.Body)
	}
	return e
}

// quietOpens turns off the warnings for opens in n. Those that hygiene adds may well be
// unused, and are no longer ghosts once they have been printed.
func quietOpens[N ast.Node](n N) N {
	var nowhere ast.Loc
	quiet := ast.NewAttribute(nowhere, "ocaml.warning", ast.NewString(nowhere, "-33-44-45-66"))
	return ast.WithAttrs(n, []*ast.Attribute{quiet})
}

func letAround(bindings []*ast.Binding, e ast.Expr) ast.Expr {
	if len(bindings) == 0 {
		return e
	}
	return &ast.Let{Bindings: bindings, Body: e}
}

func bind(name string, value ast.Expr) *ast.Binding {
	return &ast.Binding{Pattern: &ast.VarPattern{Name: ast.Name{Text: name}}, Value: value}
}
