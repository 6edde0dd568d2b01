package quote

// Hygiene keeps a template's names and the user's apart. It takes two steps. Once for
// each template, markNames resolves the names with package scope, and puts a mark, a
// byte that no real name has, before those that need care. Each filling then turns the
// marks into names that suit the file, and resolves nothing.
//
// The marked template keeps three invariants:
//
//   - No local binder captures a name in a hole. Each is marked, with its uses, and a
//     filling gives all marked names one fresh suffix, so that they hide each other just
//     as they did. The members of a structure keep their names: other code may use them.
//   - No binder of the user's captures a name of the standard library. Such a name is
//     marked if it is free and nothing that the template opens may provide it.
//   - No open that the template needs for its own names reaches a hole: see opens.go.
//
// An attribute is left as it is. In an extension only local names are marked, since
// its pass may give the others any meaning.

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/ast/token"
)

const (
	localMark      = "\x01" // bound by the template: gets a fresh suffix
	stdlibMark     = "\x02" // alone: the real Stdlib
	predefinedMark = "\x03" // built in: goes through Stdlib if the file redefines it
	libraryMark    = "\x04" // before a byte for the namespace: a member of Stdlib
)

// A markedTemplate is a template that is ready to be filled hygienically.
type markedTemplate struct {
	root ast.Node
	// defines lists the library's names that the items define again, with the marks
	// that a later template would put on them.
	defines []string
}

// A marker marks the names of one template. In a tree that was just parsed, a name or
// a path is told from all others by its text and its location.
type marker struct {
	table   *scope.Table
	uses    map[ast.Path]*scope.Use
	binders map[*scope.Binder]string // what those that are renamed are now called
	names   map[ast.Name]string      // the same for each name that stands for one of them

	operators []string // that have been given a word for a name
	narrowing
}

func markNames(kind Kind, root ast.Node) markedTemplate {
	k := &marker{
		table: scope.Resolve(inContext(root)),
		uses:  map[ast.Path]*scope.Use{}, binders: map[*scope.Binder]string{}, names: map[ast.Name]string{},
	}
	if kind != Pattern { // whose variables are for code that is not in the template
		k.renameBinders(root)
	}
	k.indexUses()
	m := &ast.Mapper{
		OnName:       func(_ *ast.Mapper, n ast.Name) ast.Name { return k.name(n) },
		OnPath:       func(_ *ast.Mapper, p ast.Path) ast.Path { return k.path(p) },
		OnAttribute:  func(_ *ast.Mapper, a *ast.Attribute) *ast.Attribute { return a },
		OnExpr:       k.expr,
		OnPattern:    k.pattern,
		OnModuleExpr: k.moduleExpr,
		OnType:       markTypeVariables,
	}
	marked := markedTemplate{root: m.Node(root)}
	if kind == Items || kind == SigItems {
		marked.defines = k.redefinitions()
	}
	return marked
}

// inContext returns root, within the construct that it is a part of if it cannot stand alone.
func inContext(root ast.Node) ast.Node {
	decl := &ast.TypeDecl{Name: ast.Name{Text: "_"}}
	switch n := root.(type) {
	case *ast.Binding: // which may well go into a let rec
		return &ast.ValueItem{Rec: true, Bindings: []*ast.Binding{n}}
	case ast.Row:
		return &ast.VariantType{Rows: []ast.Row{n}}
	case *ast.ConstructorDecl:
		decl.Kind, decl.Constructors = ast.VariantKind, []*ast.ConstructorDecl{n}
	case *ast.FieldDecl:
		decl.Kind, decl.Fields = ast.RecordKind, []*ast.FieldDecl{n}
	default:
		return root
	}
	return &ast.TypeItem{Decls: []*ast.TypeDecl{decl}}
}

// renameBinders chooses the binders to rename, and their new names.
func (k *marker) renameBinders(root ast.Node) {
	instanceVariables := k.capturingInstanceVariables()
	ast.Inspect(root, func(n ast.Node) bool {
		for _, b := range k.table.BindersAt(n) {
			stays := b.Kind == scope.Member || b.Kind == scope.Instance && !instanceVariables[b.Name]
			if stays || b.Name == "_" || IsHole(b.Name) {
				continue
			}
			for _, name := range declaredNames(n) {
				if name.Text == b.Name {
					k.binders[b] = k.localName(b.Name)
					k.names[name] = k.binders[b]
				}
			}
		}
		return true
	})
}

// declaredNames returns the names in n that may be renamed. Type variables are not
// among them, since all of those are.
func declaredNames(n ast.Node) []ast.Name {
	switch n := n.(type) {
	case *ast.VarPattern:
		return []ast.Name{n.Name}
	case *ast.AliasPattern:
		return []ast.Name{n.Name}
	case *ast.UnpackPattern:
		return []ast.Name{n.Name}
	case *ast.ConstructPattern:
		return n.Vars
	case *ast.LetModule:
		return []ast.Name{n.Name}
	case *ast.FunctorParam:
		return []ast.Name{n.Name}
	case *ast.ExtensionConstructor:
		return append([]ast.Name{n.Name}, n.Vars...)
	case *ast.ConstructorDecl:
		return n.Vars
	case *ast.NewType:
		return []ast.Name{n.Name}
	case *ast.Param:
		return []ast.Name{*n.TypeName}
	case *ast.Annotation:
		return n.Vars
	case *ast.ValField:
		return []ast.Name{n.Name}
	case *ast.InheritField:
		return []ast.Name{*n.Alias}
	}
	return nil
}

// localName returns the marked name for a binder. An operator can take no suffix, so it
// becomes a word, unless only the syntax of let and and can use it.
func (k *marker) localName(name string) string {
	if token.IsLower(name) || token.IsUpper(name) || isBindingOperator(name) {
		return localMark + name
	}
	if !slices.Contains(k.operators, name) {
		k.operators = append(k.operators, name)
	}
	return localMark + "op'" + strconv.Itoa(slices.Index(k.operators, name)+1)
}

// capturingInstanceVariables tells which instance variables to rename: those that a
// hole can see. But classes are joined by these names, so one stays if it may have to
// meet a class type, a subclass that defines it, or a class outside the template.
func (k *marker) capturingInstanceVariables() map[string]bool {
	capturing, shared := map[string]bool{}, map[string]bool{}
	for _, b := range k.table.Binders {
		if b.Kind != scope.Instance {
			continue
		}
		field, ok := b.Node.(*ast.ValField)
		if !ok || field.Value == nil || k.followsUnseenClass(field) {
			shared[b.Name] = true
		}
		for _, use := range k.table.Uses {
			isHole := use.Space == scope.Value && IsHole(use.Path.Name)
			if isHole && use.Env.LookupName(scope.Value, b.Name).Binder == b {
				capturing[b.Name] = true
			}
		}
	}
	for name := range shared {
		delete(capturing, name)
	}
	return capturing
}

// followsUnseenClass reports whether field may override one of an inherited class.
func (k *marker) followsUnseenClass(field *ast.ValField) bool {
	env, _ := k.table.At(field)
	for unseen := range env.LookupName(scope.InstanceVariable, field.Name.Text).AllUnseen() {
		if _, inherits := unseen.Node.(*ast.InheritField); inherits {
			return true
		}
	}
	return false
}

// indexUses lets the hooks for names and paths find what those mean.
func (k *marker) indexUses() {
	for _, use := range k.table.Uses {
		switch use.Node.(type) {
		case *ast.OpBinding, *ast.SetInstanceVar, *ast.InstanceValue: // which hold a name, not a path
			if renamed, ok := k.binders[use.Binder]; ok {
				k.names[ast.Name{Text: use.Path.Name, Loc: use.Path.Loc}] = renamed
			}
		default:
			k.uses[*use.Path] = use
		}
	}
}

func (k *marker) name(n ast.Name) ast.Name {
	if renamed, ok := k.names[n]; ok {
		n.Text = renamed
	}
	return n
}

func (k *marker) path(p ast.Path) ast.Path {
	use := k.uses[p]
	if use == nil { // a member that a constraint on a signature names
		return p
	}
	marked := k.markPath(use, use.Space, p)
	marked.Loc = p.Loc
	return marked
}

// markPath marks the first name of p, which is part of a use, and of each functor's argument in p.
func (k *marker) markPath(use *scope.Use, space scope.Namespace, p ast.Path) ast.Path {
	if p.Prefix == nil {
		return k.markFirstName(firstName(use, space, p.Name))
	}
	p.Prefix = new(k.markPath(use, scope.Module, *p.Prefix))
	if p.Arg != nil {
		p.Arg = new(k.markPath(use, scope.Module, *p.Arg))
	}
	return p
}

// A reference is the first name of a path: the only one that depends on what is in scope.
type reference struct {
	use   *scope.Use
	space scope.Namespace
	name  string
	scope.Meaning
}

func firstName(use *scope.Use, space scope.Namespace, name string) reference {
	return reference{use, space, name, use.Env.LookupName(space, name)}
}

func referenceOf(use *scope.Use) reference {
	if use.Path.Prefix == nil {
		return firstName(use, use.Space, use.Path.Name)
	}
	return firstName(use, scope.Module, use.Path.Root())
}

func (r reference) isStdlib() bool {
	return r.Binder == nil && r.space == scope.Module && r.name == "Stdlib"
}

func (k *marker) markFirstName(r reference) ast.Path {
	if renamed, ok := k.binders[r.Binder]; ok {
		return ast.Path{Name: renamed}
	}
	providers := k.providers(r)
	switch {
	case providers != nil && r.hasAlias():
		return k.alias(r, providers)
	case providers != nil || r.Binder != nil || r.use.Env.Within() != nil:
		return ast.Path{Name: r.name}
	case r.isStdlib():
		return ast.Path{Name: stdlibMark}
	case k.underOtherOpen(r.Meaning):
		return ast.Path{Name: r.name}
	}
	return ast.Path{Name: markLibraryName(r.space, r.name)}
}

// markLibraryName returns name with a mark, if the library or the language defines it.
func markLibraryName(space scope.Namespace, name string) string {
	switch {
	case inStdlib(space, name) || space == scope.Constructor && isOption(name):
		return libraryMark + string(rune(space)) + name
	case (space == scope.Constructor || space == scope.Type) && IsPredefined(name):
		return predefinedMark + name
	}
	return name
}

// isOption reports whether name is None or Some. Unlike the other predefined names,
// they are too often redefined in another file to go unqualified.
func isOption(name string) bool { return name == "None" || name == "Some" }

// redefinitions returns the marked names of the library that the template's items hide.
func (k *marker) redefinitions() (names []string) {
	for _, b := range k.table.Binders {
		marked := markLibraryName(b.Space, b.Name)
		if marked != b.Name && k.table.End().LookupName(b.Space, b.Name).Binder == b {
			names = append(names, marked)
		}
	}
	return names
}

// markTypeVariables renames every type variable: an unbound one belongs to the whole
// top-level item, where it would meet those of the user.
func markTypeVariables(m *ast.Mapper, original ast.Type) ast.Type {
	variable := func(name string) string {
		if IsHole(name) {
			return name
		}
		return localMark + name
	}
	marked := ast.Clone(m.DefaultType(original))
	switch t := marked.(type) {
	case *ast.VarType:
		t.Name = variable(t.Name)
	case *ast.AliasType:
		t.Name.Text = variable(t.Name.Text)
	case *ast.PolyType:
		t.Vars = slices.Clone(t.Vars)
		for i := range t.Vars {
			t.Vars[i].Text = variable(t.Vars[i].Text)
		}
	}
	return marked
}
