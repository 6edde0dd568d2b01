package automaton

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/graft/graft/passes/sedlex/internal/codeset"
)

// An nfa is a nondeterministic automaton. Its first nodes are the ends of the rules, in order.
type nfa struct {
	nodes  []node
	rules  int
	starts []int32
	sets   []codeset.Set // all different

	setOfRegexp map[*Regexp]int32
	setOfRanges map[string]int32
}

// A node reads a member of a set and goes to next. If its set is None, it goes
// to both next and other without reading. The end of a rule goes nowhere.
type node struct{ set, next, other int32 }

func newNFA(rules []*Regexp) (*nfa, error) {
	n := &nfa{rules: len(rules), setOfRegexp: map[*Regexp]int32{}, setOfRanges: map[string]int32{}}
	for range rules {
		n.fork(None, None)
	}
	for end, rule := range rules {
		n.starts = append(n.starts, n.build(rule, int32(end)))
	}
	if n.tooLarge() {
		return nil, fmt.Errorf("written out in full, its regexps pass the limit of %d parts", MaxNodes)
	}
	return n, nil
}

func (n *nfa) tooLarge() bool { return len(n.nodes) > MaxNodes }

func (n *nfa) add(x node) int32 {
	n.nodes = append(n.nodes, x)
	return int32(len(n.nodes) - 1)
}

func (n *nfa) fork(next, other int32) int32 { return n.add(node{None, next, other}) }

// build returns a node that matches r and goes on to next. It stops short once n is too large.
func (n *nfa) build(r *Regexp, next int32) int32 {
	if n.tooLarge() {
		return next
	}
	switch r.kind {
	case oneOf:
		return n.add(node{n.intern(r), next, None})
	case sequence:
		for _, part := range slices.Backward(r.parts) {
			next = n.build(part, next)
		}
		return next
	case choice:
		start := n.build(r.parts[0], next)
		for _, part := range r.parts[1:] {
			start = n.fork(start, n.build(part, next))
		}
		return start
	}
	return n.repeat(r.parts[0], r.min, r.max, next)
}

func (n *nfa) repeat(r *Regexp, least, most int, next int32) int32 {
	start := next
	if most == Unbounded {
		start = n.fork(None, next)
		body := n.build(r, start)
		n.nodes[start].next = body
		if least > 0 { // the loop's body serves as one of the copies
			start = body
			least--
		}
	}
	for i := least; i < most && !n.tooLarge(); i++ {
		start = n.fork(n.build(r, start), next)
	}
	for i := 0; i < least && !n.tooLarge(); i++ {
		start = n.build(r, start)
	}
	return start
}

// intern returns the index of r's set.
func (n *nfa) intern(r *Regexp) int32 {
	if index, ok := n.setOfRegexp[r]; ok {
		return index
	}
	var key []byte
	for _, each := range r.set {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(each.Low)), int64(each.High))
	}
	index, ok := n.setOfRanges[string(key)]
	if !ok {
		index = int32(len(n.sets))
		n.sets = append(n.sets, r.set)
		n.setOfRanges[string(key)] = index
	}
	n.setOfRegexp[r] = index
	return index
}
