package typecheck

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/internal/stdlib"
	"github.com/graft/graft/internal/typing/types"
)

// The environment is one hash table of binding stacks, with a log for undoing them. An open adds no
// binding: it is recorded with the length of the log at that time. A look-up takes the latest binding
// of the name, and then tries the modules that were opened after it, latest first.

// An env maps names to what they stand for. It is changed in place, and a scope
// ends by undoing the changes. Opening a module copies nothing.
type env struct {
	names map[types.Key]*binding
	log   []types.Key // the names that were bound, in order
	opens []opened
	spare []binding // allocated in batches
	last  *binding
	// frozen is the last binding of the env that this one continues, whose log had base names.
	frozen *binding
	base   int
}

// A binding is one meaning of a name. hidden is the earlier meaning that it shadows.
type binding struct {
	types.Part
	order  int // its position in the log
	hidden *binding
	key    types.Key
	before *binding // in the log
}

type opened struct {
	module *types.Symbol
	order  int // the length of the log when it was opened
	next   int // the index of the last open before it of another module, or -1
	usage  *types.Usage
}

type envMark struct{ log, opens int }

func (e *env) mark() envMark { return envMark{len(e.log), len(e.opens)} }

func (e *env) restore(m envMark) {
	for _, key := range slices.Backward(e.log[m.log:]) {
		e.names[key], e.last = e.names[key].hidden, e.names[key].before
	}
	e.log, e.opens = e.log[:m.log], e.opens[:m.opens]
}

func (e *env) bind(key types.Key, part types.Part) {
	if len(e.spare) == 0 {
		e.spare = make([]binding, min(len(e.log)/2+4, 64))
	}
	e.spare[0] = binding{part, e.base + len(e.log), e.names[key], key, e.last}
	if key.Kind == types.ConstructorPart || key.Kind == types.FieldPart {
		// Disambiguation needs all that this hides, so the chain goes on into the frozen env.
		e.spare[0].hidden = e.latest(key)
	}
	e.last = &e.spare[0]
	e.names[key] = e.last
	e.spare = e.spare[1:]
	e.log = append(e.log, key)
}

// freeze returns an env that has what e has now, whatever becomes of e.
func (e *env) freeze() env {
	return env{opens: slices.Clone(e.opens), last: e.last, frozen: e.last, base: e.base + len(e.log)}
}

// latest returns the last binding of a name, without regard to opens.
func (e *env) latest(key types.Key) *binding {
	b := e.names[key]
	if b == nil {
		for b = e.frozen; b != nil && b.key != key; {
			b = b.before
		}
	}
	return b
}

// add binds s, and the constructors or fields that it declares.
func (e *env) add(s *types.Symbol) {
	e.bind(s.Key(), types.Part{Of: s})
	e.addParts(s)
}

func (e *env) addParts(s *types.Symbol) {
	s.Parts(func(key types.Key, i int) { e.bind(key, types.Part{Of: s, Index: i}) })
}

func (e *env) open(module *types.Symbol) {
	o := opened{module, e.base + len(e.log), len(e.opens) - 1, nil}
	if o.next >= 0 && e.opens[o.next].module == module {
		o.next = e.opens[o.next].next
	}
	e.opens = append(e.opens, o)
}

func (e *env) find(key types.Key) *types.Symbol {
	b := e.latest(key)
	for i := len(e.opens) - 1; i >= 0; i = e.opens[i].next {
		o := e.opens[i]
		if b != nil && b.order >= o.order {
			break
		}
		if s := o.module.Member(key); s != nil {
			o.usage.Note(types.Mentioned)
			return s
		}
	}
	if b == nil {
		return nil
	}
	return b.Of
}

// findParts yields the constructors or fields of a name, latest first.
func (e *env) findParts(key types.Key, yield func(types.Part) bool) {
	b := e.latest(key)
	for i := len(e.opens) - 1; ; i = e.opens[i].next {
		for ; b != nil && (i < 0 || b.order >= e.opens[i].order); b = b.hidden {
			if !yield(b.Part) {
				return
			}
		}
		if i < 0 {
			return
		}
		for _, part := range e.opens[i].module.Members().FindParts(nil, key) {
			e.opens[i].usage.Note(types.Mentioned)
			if !yield(part) {
				return
			}
		}
	}
}

// find returns what a path names.
func (c *checker) find(kind types.SymbolKind, path *ast.Path) *types.Symbol {
	return c.findAt(kind, path, path.Loc)
}

func (c *checker) findAt(kind types.SymbolKind, path *ast.Path, loc ast.Loc) (s *types.Symbol) {
	key := types.Key{Kind: kind, Name: path.Name}
	var parent *types.Symbol
	switch {
	case path.Arg != nil:
		return c.applyPath(path, loc)
	case path.Prefix != nil:
		parent = c.findStructure(path.Prefix, loc)
		s = parent.Member(key)
	default:
		s = c.env.find(key)
		if s == nil && kind == types.ModuleSymbol {
			s = c.Library(path.Name)
		}
	}
	if s == nil {
		c.unbound(loc, key, path, parent)
	}
	s.Use()
	c.checkAlerts(loc, s.Attrs, s.String)
	return s
}

// findStructure returns a module that has members.
func (c *checker) findStructure(path *ast.Path, loc ast.Loc) *types.Symbol {
	m := c.findAt(types.ModuleSymbol, path, loc)
	if m.Members() == nil {
		if _, ok := types.Scrape(m.ModuleType()).(*types.Functor); ok {
			fail(loc, "The module %s is a functor, it cannot have any components", quote(path.String()))
		}
		fail(loc, "The module %s is abstract, it cannot have any components", quote(path.String()))
	}
	return m
}

func (c *checker) applyPath(path *ast.Path, loc ast.Loc) *types.Symbol {
	f, arg := c.findAt(types.ModuleSymbol, path.Prefix, loc), c.findAt(types.ModuleSymbol, path.Arg, loc)
	functor, ok := types.Scrape(f.ModuleType()).(*types.Functor)
	if !ok || functor.Param == nil {
		fail(loc, "The module %s is not an applicative functor, it cannot be applied in a path", quote(path.Prefix.String()))
	}
	if !c.outlining {
		if bad := c.w.IncludeModule(arg, functor.Param.ModuleType()); bad != nil {
			excluded(loc, "The functor application "+quote(path.String())+" is ill-typed.", bad)
		}
	}
	c.checkInstance(loc, f.Apply(arg).ModuleType())
	return f.Apply(arg)
}

// eachPart yields the constructors or fields that a path may mean, latest first.
func (c *checker) eachPart(kind types.SymbolKind, path *ast.Path, yield func(types.Part) bool) {
	key := types.Key{Kind: kind, Name: path.Name}
	if path.Prefix == nil {
		c.env.findParts(key, yield)
		return
	}
	for _, part := range c.findStructure(path.Prefix, path.Loc).Members().FindParts(nil, key) {
		if !yield(part) {
			return
		}
	}
}

// otherLibraries are the modules that come with OCaml, outside its standard library.
var otherLibraries = [...]string{"Dynlink", "Str", "Thread", "Unix", "UnixLabels"}

// unbound fails on a name that parent, or else the environment, does not have.
func (c *checker) unbound(loc ast.Loc, key types.Key, path *ast.Path, parent *types.Symbol) {
	if parent == nil && path.Prefix != nil {
		parent = c.findStructure(path.Prefix, loc)
	}
	c.rejectUncovered(loc, key, parent)
	if parent == nil && (strings.HasPrefix(key.Name, "//") || strings.HasPrefix(key.Name, "/*")) {
		hint := key.Name[:2] + " does not start a comment. In OCaml, a comment is written (* like this *)."
		panic(failure{withHint(ast.Errorf(loc, "Unbound value %s", quote(key.Name)), hint)})
	}
	if hint := c.recHint(key.Name); hint != "" && parent == nil && key.Kind == types.ValueSymbol {
		panic(failure{withHint(ast.Errorf(loc, "Unbound value %s", quote(key.Name)), hint)})
	}
	kind := key.Kind.String()
	if key.Kind == types.TypeSymbol {
		kind = "type constructor"
	}
	failWithHint(loc, "Unbound "+kind+" "+quote(path.String()), key.Name, c.namesOf(key.Kind, parent))
}

// namesOf lists the names of a kind that parent, or else the environment, has.
func (c *checker) namesOf(kind types.SymbolKind, parent *types.Symbol) (names []string) {
	note := func(k types.Key, _ int) {
		if k.Kind == kind {
			names = append(names, k.Name)
		}
	}
	modules := []opened{{module: parent}}
	if parent == nil {
		modules = c.env.opens
		for _, k := range c.env.log {
			note(k, 0)
		}
		if kind == types.ModuleSymbol {
			names = append(names, stdlib.Modules()...)
		}
	}
	for _, o := range modules {
		for _, item := range o.module.Members().Items {
			note(item.Key(), 0)
			item.Parts(note)
		}
	}
	return names
}

// rejectUncovered fails if OCaml has the name that parent, or else the environment, lacks here.
func (c *checker) rejectUncovered(loc ast.Loc, key types.Key, parent *types.Symbol) {
	owner := "Stdlib"
	if parent != nil {
		owner = parent.Canonical().String()
	}
	if key.Kind == types.ModuleSymbol && owner == "Stdlib" && slices.Contains(otherLibraries[:], key.Name) {
		notCovered(loc, "the module "+key.Name)
	}
	rejectLacking(loc, owner, key.Name)
	for i := 0; parent == nil && i < len(c.env.opens); i++ {
		rejectLacking(loc, c.env.opens[i].module.Canonical().String(), key.Name)
	}
}

// rejectLacking fails if OCaml's library may have a name that ours does not.
func rejectLacking(loc ast.Loc, module, name string) {
	path := strings.TrimPrefix(module+"."+name, "Stdlib.")
	if stdlib.Lacks(module, name) || path == "eff" || strings.HasPrefix(path, "Camlinternal") {
		notCovered(loc, path)
	}
}

func failWithHint(loc ast.Loc, message, name string, candidates []string) {
	d := ast.Errorf(loc, "%s", message)
	if hint := spell.Nearest(name, candidates); hint != "" {
		d = withHint(d, "Did you mean "+quote(hint)+"?")
	}
	panic(failure{d})
}

// excluded fails on a module that does not have a module type.
func excluded(loc ast.Loc, title string, bad *types.Exclusion) {
	d := ast.Errorf(loc, "%s\n%s", title, bad.Message)
	if !bad.Expected.IsNone() {
		d = d.Notef(bad.Expected, "Expected declaration")
	}
	if !bad.Actual.IsNone() {
		d = d.Notef(bad.Actual, "Actual declaration")
	}
	panic(failure{d})
}

// since lists the symbols that were bound after a mark.
func (e *env) since(m envMark) (list []*types.Symbol) {
	for _, key := range e.log[m.log:] {
		list = append(list, e.names[key].Of)
	}
	return list
}

// shadowers counts the bindings that hide s.
func (e *env) shadowers(s *types.Symbol) (n int) {
	for b := e.names[s.Key()]; b != nil; b, n = b.hidden, n+1 {
		if b.Of != s {
			continue
		}
		for i := len(e.opens) - 1; i >= 0 && e.opens[i].order > b.order; i = e.opens[i].next {
			if e.opens[i].module.Members().Find(s.Key()) != nil {
				n++
			}
		}
		return n
	}
	return 0
}
