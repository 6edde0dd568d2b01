package codemod

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/rising"
)

// This file tells which element of an old list each element of a new one was.
//
// Elements are matched by their place in the source, then by their structure, and then by
// their name. The longest run of matches that is still in order stays where it is, and the
// other matches have moved: they are deleted and inserted. What has no match is paired off
// between the elements that stay, so that it can be edited and need not be printed anew.

// A pair is the indices of an old element and of the new one that it became.
type pair struct{ old, new int }

// align pairs the elements that stay in order. Those between two pairs are paired
// too, unless they have moved.
func (p *patcher) align(old, list []ast.Node) (pairs []pair) {
	sources := p.sources(old, list)
	moved := make([]bool, len(old))
	for _, i := range sources {
		if i >= 0 {
			moved[i] = true
		}
	}
	at := pair{}
	for _, next := range append(increasing(sources), pair{len(old), len(list)}) {
		for at.old < next.old && at.new < next.new {
			switch {
			case moved[at.old], next.old-at.old > next.new-at.new && !sameType(old[at.old], list[at.new]):
				at.old++
			case sources[at.new] >= 0, next.new-at.new > next.old-at.old && !sameType(old[at.old], list[at.new]):
				at.new++
			default:
				pairs, at = append(pairs, at), pair{at.old + 1, at.new + 1}
			}
		}
		pairs, at = append(pairs, next), pair{next.old + 1, next.new + 1}
	}
	return pairs[:len(pairs)-1]
}

// sources returns for each new element the index of the old one that has its place
// in the source, or else its structure or its name, or else -1.
func (p *patcher) sources(old, list []ast.Node) []int {
	key := func(n ast.Node) span {
		if c, ok := n.(*ast.Case); ok {
			n = c.Pattern
		}
		return spanAt(n.Location())
	}
	byPlace := make(map[span]int, len(old))
	for i, n := range old {
		byPlace[key(n)] = i
	}
	sources := make([]int, len(list))
	for j, n := range list {
		i, ok := byPlace[key(n)]
		sources[j] = -1
		if ok && sameType(old[i], n) {
			sources[j] = i
			delete(byPlace, key(n))
		}
	}
	for _, describe := range []func(ast.Node) string{printer.String, title} {
		if len(byPlace) == 0 || !slices.Contains(sources, -1) {
			break
		}
		alike := map[string][]int{}
		for i, n := range old {
			if _, free := byPlace[key(n)]; free {
				s := describe(n)
				alike[s] = append(alike[s], i)
			}
		}
		for j, n := range list {
			if sources[j] >= 0 {
				continue
			}
			if s := describe(n); s != "" && len(alike[s]) > 0 {
				sources[j], alike[s] = alike[s][0], alike[s][1:]
				p.twins[n] = original{old[sources[j]], nil}
				delete(byPlace, key(old[sources[j]]))
			}
		}
	}
	return sources
}

// title returns the kind of n and the first name that it defines or matches, or "".
func title(n ast.Node) string {
	budget := searchLimit
	for inner := range ast.All[ast.Node](n) {
		name := reflect.ValueOf(inner).Elem().FieldByName("Name")
		if name.IsValid() && name.Type() == reflect.TypeFor[ast.Name]() {
			return fmt.Sprintf("%T %s", n, name.Interface().(ast.Name).Text)
		} else if p, ok := inner.(*ast.ConstructPattern); ok {
			return fmt.Sprintf("%T %s", n, p.Path)
		}
		if _, isExpr := inner.(ast.Expr); isExpr || budget == 0 {
			break
		}
		budget--
	}
	return ""
}

// increasing returns a longest run of sources that are in order.
func increasing(sources []int) []pair {
	pairs := make([]pair, 0, len(sources))
	for j, i := range sources {
		if i >= 0 {
			pairs = append(pairs, pair{i, j})
		}
	}
	return rising.Longest(pairs, func(p pair) int { return p.old })
}
