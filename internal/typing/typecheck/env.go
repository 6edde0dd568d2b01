package typecheck

import (
	"slices"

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
