package lox

import "github.com/graft/graft/parse/grammar"

// findNumbers marks the variables that can hold nothing but numbers, so that they need
// neither a box nor a check. It assumes that all do, and spreads each counterexample.
func findNumbers(list []*variable) {
	n := numbers{readers: map[*variable][]*doubt{}}
	for _, v := range list {
		v.number = true
	}
	seen := map[*variable]bool{}
	for _, v := range list {
		if seen[v] {
			continue
		}
		seen[v] = true
		whole := &doubt{left: 1, variable: v}
		if v.early {
			n.work = append(n.work, whole)
		}
		for _, source := range v.sources {
			n.watch(source, whole)
		}
	}
	for len(n.work) > 0 {
		d := n.work[len(n.work)-1]
		n.work = n.work[:len(n.work)-1]
		d.left--
		if d.left != 0 {
			continue
		}
		if d.variable == nil {
			n.work = append(n.work, d.whole)
		} else {
			d.variable.number, n.work = false, append(n.work, n.readers[d.variable]...)
		}
	}
}

// A doubt is a variable or a sum, which may be no number once enough of its parts may.
type doubt struct {
	left     int       // the parts that it still takes
	variable *variable // nil for a sum
	whole    *doubt    // what a sum is part of
}

type numbers struct {
	readers map[*variable][]*doubt
	work    []*doubt // one entry for each part that may be no number
}

// watch counts e against whole if it turns out that e may be no number.
func (n *numbers) watch(e expression, whole *doubt) {
	switch e := e.(type) {
	case *literal:
		if isNumber(e.First()) {
			return
		}
	case *unary:
		if e.First().Value == "-" {
			return
		}
	case *grouping:
		n.watch(e.Value, whole)
		return
	case *name:
		if e.variable.number {
			n.readers[e.variable] = append(n.readers[e.variable], whole)
			return
		}
	case *binary:
		switch e.Op.Value {
		case "-", "*", "/":
			return
		case "+": // with one number it is a number, or fails
			sum := &doubt{left: 2, whole: whole}
			n.watch(e.Left, sum)
			n.watch(e.Right, sum)
			return
		}
	}
	n.work = append(n.work, whole)
}

func isNumber(t grammar.Token) bool { return t.Type == grammar.Int || t.Type == grammar.Float }
