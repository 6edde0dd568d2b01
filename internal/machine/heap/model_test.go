package heap

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The command line may override these.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "150", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A node is a value as Go holds it.
type node struct {
	immediate Value // if it is an integer
	tag       Tag
	fields    []*node
	text      string
	raw       []Value
}

// A model is a heap and the graph that it should hold. It has a root of each kind.
type model struct {
	*Heap
	stack  *testStack
	global Offset
	nodes  [roots]*node
}

const roots = 6

func (m *model) place(root int) *Value {
	return [roots]*Value{&m.Args[0], &m.Args[1], &m.pushed[0], &m.stack.values[0], &m.stack.values[1], m.Static(m.global).At(0)}[root]
}

func (m *model) set(t *rapid.T, v Value, n *node) {
	root := anyRoot(t)
	m.nodes[root] = n
	if root == roots-1 {
		m.Store(m.place(root), v)
	} else {
		*m.place(root) = v
	}
}

func anyRoot(t *rapid.T) int { return rapid.IntRange(0, roots-1).Draw(t, "root") }

// anyLength favours the lengths at which the collector changes its ways.
func anyLength(t *rapid.T, unit int) int {
	return rapid.OneOf(rapid.IntRange(1, 4*unit), rapid.IntRange(1, 10*unit), rapid.IntRange((MaxYoungWords-3)*unit, (MaxYoungWords+1)*unit)).Draw(t, "length")
}

// anyBlock returns a root's block, and one of its fields.
func (m *model) anyBlock(t *rapid.T) (Value, *node, int) {
	root := anyRoot(t)
	n := m.nodes[root]
	if n.fields == nil {
		t.Skip("no fields")
	}
	return *m.place(root), n, rapid.IntRange(0, len(n.fields)-1).Draw(t, "field")
}

func (m *model) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"": m.check,
		"integer": func(t *rapid.T) {
			v := *m.place(anyRoot(t)) | 1 // It may look like an address.
			m.set(t, v, &node{immediate: v})
		},
		"block": func(t *rapid.T) {
			n := &node{tag: rapid.SampledFrom([]Tag{0, 1, LazyTag, ClosureTag, ExceptionTag}).Draw(t, "tag")}
			var values []Value
			for i, first := anyLength(t, 1), anyRoot(t); i > 0; i-- {
				n.fields, values = append(n.fields, m.nodes[(first+i)%roots]), append(values, *m.place((first + i) % roots))
			}
			m.set(t, m.Block(n.tag, values...), n)
		},
		"string": func(t *rapid.T) {
			text := strings.Repeat("graft", MaxYoungWords*2)[:anyLength(t, WordSize)-1]
			m.set(t, m.String(text), &node{tag: StringTag, text: text})
		},
		"raw": func(t *rapid.T) {
			// Its words are addresses, which the collector must not follow.
			n := &node{tag: FloatArrayTag, raw: slices.Repeat([]Value{*m.place(anyRoot(t))}, anyLength(t, 1))}
			v := m.Alloc(n.tag, len(n.raw))
			copy(v.Fields(), n.raw)
			m.set(t, v, n)
		},
		"load": func(t *rapid.T) {
			v, n, i := m.anyBlock(t)
			m.set(t, v.Field(i), n.fields[i])
		},
		"store": func(t *rapid.T) {
			v, n, i := m.anyBlock(t)
			root := anyRoot(t)
			m.Store(v.At(i), *m.place(root))
			n.fields[i] = m.nodes[root]
		},
		"copy": func(t *rapid.T) {
			to, toNode, i := m.anyBlock(t)
			from, fromNode, j := m.anyBlock(t)
			m.Copy(to, i, from.Fields()[j:j+copy(toNode.fields[i:], fromNode.fields[j:])])
		},
		"garbage": func(t *rapid.T) {
			for range rapid.IntRange(1, 40).Draw(t, "blocks") {
				m.Alloc(StringTag, 8000)
			}
		},
		"collect": func(t *rapid.T) {
			rapid.SampledFrom([]func(){m.CompactLog, m.minorCollection, m.minorCollection, m.CollectAll}).Draw(t, "collection")()
		},
	}
}

func (m *model) minorCollection() { m.Collect(0) }

// reachable compares the heap with the graph, sharing and cycles included. It returns
// the words that are reachable.
func (m *model) reachable(t *rapid.T) (words int) {
	addresses, nodes := map[*node]Value{}, map[Value]*node{}
	var visit func(v Value, n *node)
	visit = func(v Value, n *node) {
		if n.immediate != 0 || v.IsInt() {
			if v != n.immediate {
				t.Fatalf("found %x for the integer %x", v, n.immediate)
			}
			return
		}
		if addresses[n] == v {
			return
		} else if addresses[n] != 0 || nodes[v] != nil {
			t.Fatalf("the sharing of %x changed", v)
		}
		addresses[n], nodes[v] = v, n
		if *v.At(-1) != Header(n.tag, len(n.fields)+len(n.text)+len(n.raw)) ||
			n.tag == StringTag && v.Text() != n.text || n.raw != nil && !slices.Equal(v.Fields(), n.raw) {
			t.Fatalf("the block at %x, with tag %d, is damaged", v, n.tag)
		}
		words += Words(v.Tag(), v.Len())
		for i, field := range n.fields {
			visit(v.Field(i), field)
		}
	}
	for root, n := range m.nodes {
		visit(*m.place(root), n)
	}
	return words
}

func (m *model) check(t *rapid.T) { m.reachable(t) }

func TestAgainstModel(t *testing.T) {
	for name, options := range map[string]Options{"plain": {}, "stress": {Stress: true}} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			image := NewImage()
			m := &model{global: image.Word()}
			image.Globals = append(image.Globals, m.global)
			m.Heap, m.stack = newHeap(t, options, image)
			m.Arity, m.stack.values = 2, make([]Value, 2)
			m.Push(Unit)
			for root := range m.nodes {
				*m.place(root), m.nodes[root] = Unit, &node{immediate: Unit}
			}
			t.Repeat(m.actions())
			m.CollectAll()
			if live, kept := m.reachable(t), m.Stats().OldWords; live != kept {
				t.Fatalf("%d words are reachable, but %d were kept", live, kept)
			}
		}))
	}
}
