package sedlex

// Each state is a function of the buffer, whose result is the number of the rule that matched.
// It marks the buffer if a rule ends there, reads a code point, and goes on to the next state.
// With nowhere to go, it backtracks to the last mark. A state that has no transitions is only
// its rule's number, so a lexer reads no further than it must.
//
// The functions stay where the match was, since users may have their own module Sedlexing there.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/sedlex/internal/automaton"
)

// maxCompared is how many code points a state may compare with, before it uses a table.
const maxCompared = 4

// A generator writes one lexer.
type generator struct {
	c *mapper.Context
	*automaton.Automaton

	buffer    ast.Name   // the parameter of each function
	functions []ast.Name // for each state; empty if it needs none
	recursive bool       // some function calls one

	// The code that all the states share.
	read, backtrack ast.Expr

	members [][]rune // of each class, up to one more than maxCompared
	lookups lookups
	lookup  *lookup // nil until a state needs it
}

// generate returns the code that runs a on buffer, and then an action. The last is for no match.
func generate(c *mapper.Context, a *automaton.Automaton, shared lookups, buffer ast.Expr, actions []ast.Expr) ast.Expr {
	g := &generator{c: c, Automaton: a, lookups: shared, buffer: c.Fresh("buffer"), members: firstMembers(a.Alphabet)}
	g.read = c.Expr("Sedlexing.__private__next_int $1", g.buffer)
	g.backtrack = c.Expr("Sedlexing.backtrack $1", g.buffer)
	g.functions = make([]ast.Name, len(a.States))
	for i, state := range a.States {
		if i == 0 || hasTransitions(state) {
			g.functions[i] = c.Fresh("state")
		}
	}
	var bindings []*ast.Binding
	for i, name := range g.functions {
		if name.Text != "" {
			bindings = append(bindings, c.Binding("$1 = fun $2 -> $3", name, g.buffer, g.body(a.States[i])))
		}
	}
	last := len(actions) - 1
	var cases []*ast.Case
	for rule, action := range actions[:last] {
		cases = append(cases, c.Case("$1 -> $2", rule, action))
	}
	cases = append(cases, c.Case("_ -> $1", actions[last]))
	run := c.Expr("match Sedlexing.start $1; $2 $1 with $3...", buffer, g.functions[0], cases)
	return &ast.Let{Meta: ast.Meta{Loc: c.Loc.Ghost()}, Rec: g.recursive, Bindings: bindings, Body: run}
}

func hasTransitions(state automaton.State) bool {
	return slices.ContainsFunc(state.Next, func(next int32) bool { return next != automaton.None })
}

func firstMembers(alphabet automaton.Alphabet) [][]rune {
	members := make([][]rune, alphabet.Classes)
	for _, s := range alphabet.Segments {
		for code := s.Low; code <= s.High && len(members[s.Class]) <= maxCompared; code++ {
			members[s.Class] = append(members[s.Class], code)
		}
	}
	return members
}

func (g *generator) body(state automaton.State) ast.Expr {
	step := g.backtrack
	if hasTransitions(state) {
		step = g.compare(state)
	}
	if step == nil {
		step = g.lookUp(state)
	}
	if state.Rule == automaton.None {
		return step
	}
	return g.c.Expr("Sedlexing.mark $1 $2; $3", g.buffer, state.Rule, step)
}

// jump returns the code that goes on in a state, which may be None.
func (g *generator) jump(state int32) ast.Expr {
	switch {
	case state == automaton.None:
		return g.backtrack
	case g.functions[state].Text == "":
		return g.c.Expr("$1", g.States[state].Rule)
	}
	g.recursive = true
	return g.c.Expr("$1 $2", g.functions[state], g.buffer)
}

// compare returns a match on the next code point, or nil unless all but a few lead to one place.
func (g *generator) compare(state automaton.State) ast.Expr {
	usual := state.Next[g.Alphabet.Segments[len(g.Alphabet.Segments)-1].Class]
	var targets []int32
	var codes []rune
	for class, next := range state.Next {
		if next == usual {
			continue
		}
		for _, code := range g.members[class] {
			codes = append(codes, code)
			targets = append(targets, next)
		}
		if len(codes) > maxCompared {
			return nil
		}
	}
	var cases []*ast.Case
	for i, code := range codes {
		cases = append(cases, g.c.Case("$1 -> $2", int(code), g.jump(targets[i])))
	}
	return g.match(g.read, cases, usual)
}

// lookUp returns a match on the entry for the next code point in a table of the state's own.
func (g *generator) lookUp(state automaton.State) ast.Expr {
	if g.lookup == nil {
		g.lookup = g.lookups.of(g.c, g.Alphabet)
	}
	var targets []int32
	entries := map[int32]int{}
	row := make([]int, len(state.Next))
	for class, next := range state.Next {
		if _, ok := entries[next]; !ok {
			entries[next] = len(targets)
			targets = append(targets, next)
		}
		row[class] = entries[next]
	}
	last := len(targets) - 1
	var cases []*ast.Case
	for entry, target := range targets[:last] {
		cases = append(cases, g.c.Case("$1 -> $2", entry, g.jump(target)))
	}
	return g.match(g.lookup.call(g.c, row, g.read), cases, targets[last])
}

func (g *generator) match(value ast.Expr, cases []*ast.Case, otherwise int32) ast.Expr {
	return g.c.Expr("match $1 with $2...", value, append(cases, g.c.Case("_ -> $1", g.jump(otherwise))))
}
