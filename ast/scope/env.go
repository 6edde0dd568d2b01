package scope

// An environment is a moment in one walk over the tree. The walk keeps a clock, and
// each name has a timeline of what it was bound to, with an entry wherever a scope
// that binds it starts or ends. So an environment costs nothing to keep, and a
// look-up is a binary search.
//
// An open does not copy the module's names, or many local opens of a large module
// would take quadratic time. A look-up searches the opens around it from the inside,
// and turns to the opened modules that have the name once those are fewer than its steps.

import (
	"sort"

	"github.com/graft/graft/ast"
)

// An Env is what is in scope at one place. In the zero Env, every name is free.
type Env struct {
	history *history
	time    int
	around  *surroundings
}

// surroundings are the constructs around a place that are not plain binders.
type surroundings struct {
	open   *opening
	unseen *Unseen
	within ast.Node
}

type key struct {
	space Namespace
	name  string
}

// A history is all that was ever in scope during a walk.
type history struct {
	bindings  map[key]*timeline[binding]
	openings  map[*contents]*timeline[*opening]
	providers map[key][]*contents // the opened modules that have each name
	outer     Env                 // around the root
}

// A binding is a binder that has come into scope.
type binding struct {
	binder      *Binder
	since       int
	unseenDepth int // that of the innermost Unseen that cannot hide it
}

// An opening is a module whose members have come into scope.
type opening struct {
	module      *contents
	since       int
	unseenDepth int // not counting the module's own unseen part
	outer       *opening
}

// A timeline holds the values that something has had, in order of time.
type timeline[T any] struct {
	changes []change[T]
}

type change[T any] struct {
	time  int
	value T
}

func (t *timeline[T]) at(time int) (value T) {
	if t == nil {
		return value
	}
	next := sort.Search(len(t.changes), func(i int) bool { return t.changes[i].time > time })
	if next == 0 {
		return value
	}
	return t.changes[next-1].value
}

func (t *timeline[T]) set(time int, value T) { t.changes = append(t.changes, change[T]{time, value}) }

// undo gives t the value again that it had before a time.
func (t *timeline[T]) undo(since, now int) { t.set(now, t.at(since-1)) }

// Within returns the innermost [ast.Extension] or [ast.Attribute] whose payload
// holds the place, or nil. Its pass may give the names there any meaning.
func (e Env) Within() ast.Node {
	if e.around == nil {
		return nil
	}
	return e.around.within
}

// LookupName returns what an unqualified name would mean here.
func (e Env) LookupName(space Namespace, name string) Meaning {
	return e.Lookup(space, ast.Path{Name: name})
}

// Lookup returns what a path would mean here, if its last name is in the namespace.
func (e Env) Lookup(space Namespace, path ast.Path) Meaning {
	meaning, _ := e.resolve(space, &path)
	return meaning
}

// resolve returns the meaning of a path, and what is known to be in the module,
// module type or class that it names.
func (e Env) resolve(space Namespace, path *ast.Path) (Meaning, *contents) {
	if path.Prefix == nil {
		meaning := e.resolveName(space, path)
		return meaning, contentsOf(space, meaning)
	}
	prefix, module := e.resolve(Module, path.Prefix)
	if path.Arg != nil {
		return Meaning{Head: prefix.Head, Unseen: prefix.Unseen, unseenDepth: prefix.unseenDepth}, module.applied()
	}
	meaning := module.lookup(key{space, path.Name})
	meaning.Head = prefix.Head
	if prefix.Unseen != nil {
		meaning.Unseen, meaning.unseenDepth = prefix.Unseen, prefix.unseenDepth
	}
	return meaning, contentsOf(space, meaning)
}

func (e Env) resolveName(space Namespace, path *ast.Path) Meaning {
	if e.history == nil {
		return Meaning{External: path}
	}
	found, _ := e.find(key{space, path.Name})
	meaning := Meaning{Binder: found.binder, Head: found.binder, unseenDepth: found.unseenDepth}
	if found.binder == nil {
		meaning.External = path
	}
	for u := e.around.unseen; u != nil && u.depth > found.unseenDepth && space != TypeVariable; u = u.outer {
		if _, inherits := u.Node.(*ast.InheritField); !inherits || space == Value || space == InstanceVariable {
			meaning.Unseen = u
			break
		}
	}
	return meaning
}

// find returns the binding of a name, and the environment whose walk made it.
func (e Env) find(k key) (binding, Env) {
	if e.history == nil {
		return binding{}, e
	}
	found := e.history.bindings[k].at(e.time)
	if open := e.latestOpening(k, found.since); open != nil {
		member := open.module.members[k]
		found = binding{member.binder, open.since, open.unseenDepth}
		if open.module.partial() && !open.module.mayHide(member) {
			found.unseenDepth++
		}
	}
	if found.binder == nil {
		return e.history.outer.find(k)
	}
	return found, e
}

// Hidden returns the binder that a name would mean here if the one that it does
// mean were not there, or nil.
func (e Env) Hidden(space Namespace, name string) *Binder {
	k := key{space, name}
	visible, e := e.find(k)
	found := visible
	for found.binder != nil && found.binder == visible.binder { // a module may be opened twice
		around := *e.around
		for around.open != nil && around.open.since >= found.since {
			around.open = around.open.outer
		}
		found, e = Env{e.history, found.since - 1, &around}.find(k)
	}
	return found.binder
}

// latestOpening returns the innermost open since a time that provides a name, or nil.
func (e Env) latestOpening(k key, since int) (latest *opening) {
	if e.around.open == nil {
		return nil
	}
	providers := e.history.providers[k]
	open := e.around.open
	for range providers {
		if open == nil || open.since < since {
			return nil
		}
		if _, has := open.module.members[k]; has {
			return open
		}
		open = open.outer
	}
	for _, module := range providers {
		open := e.history.openings[module].at(e.time)
		if open != nil && open.since > since && (latest == nil || open.since > latest.since) {
			latest = open
		}
	}
	return latest
}

// A tracker keeps the environment of a walk.
type tracker struct {
	env   Env
	trail []trailEntry // what the open scopes have changed
}

type trailEntry struct {
	timeline interface{ undo(since, now int) }
	since    int
}

// A mark is the start of a scope.
type mark struct {
	trail  int
	around *surroundings
}

func (t *tracker) mark() mark { return mark{len(t.trail), t.env.around} }

// leave ends the scope that started at m.
func (t *tracker) leave(m mark) {
	t.env.time++
	for i := len(t.trail) - 1; i >= m.trail; i-- {
		t.trail[i].timeline.undo(t.trail[i].since, t.env.time)
	}
	t.trail = t.trail[:m.trail]
	t.env.around = m.around
}

// record gives an entry of timelines a value until the current scope ends.
func record[K comparable, T any](t *tracker, timelines map[K]*timeline[T], k K, value T) {
	line := timelines[k]
	if line == nil {
		line = &timeline[T]{}
		timelines[k] = line
	}
	line.set(t.env.time, value)
	t.trail = append(t.trail, trailEntry{line, t.env.time})
}

func (t *tracker) unseenDepth() int {
	if t.env.around.unseen == nil {
		return 0
	}
	return t.env.around.unseen.depth
}

// bind brings b into scope in a namespace.
func (t *tracker) bind(space Namespace, b *Binder) {
	t.env.time++
	record(t, t.env.history.bindings, key{space, b.Name}, binding{b, t.env.time, t.unseenDepth()})
}

// open brings the members of a module into scope, on behalf of the node.
func (t *tracker) open(node ast.Node, module *contents) {
	t.env.time++
	h, around := t.env.history, *t.env.around
	if len(module.members) > 0 {
		if h.openings[module] == nil {
			for k := range module.members {
				h.providers[k] = append(h.providers[k], module)
			}
		}
		open := &opening{module: module, since: t.env.time, unseenDepth: t.unseenDepth(), outer: around.open}
		record(t, h.openings, module, open)
		around.open = open
	}
	if module.partial() {
		around.unseen = &Unseen{Node: node, Module: module.external, outer: around.unseen, depth: t.unseenDepth() + 1}
	}
	t.env.around = &around
}

// setWithin notes the extension or attribute that the walk is in.
func (t *tracker) setWithin(n ast.Node) {
	around := *t.env.around
	around.within = n
	t.env.around = &around
}
