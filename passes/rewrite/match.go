package rewrite

// A replacement is made by trial. The template is filled once with locations that tell where each
// name comes from, and binders.go checks that every name keeps its binder. If one of the
// replacement's own binders is in the way, it is renamed and the trial is made again. Then
// effects.go checks how often the matched code runs, and the template is filled for good.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/quote"
)

// An obstacle is what keeps a replacement from being made.
type obstacle struct {
	reason string // the end of a sentence
	clash  name   // if the replacement has binders of this name, renaming them may help
}

var (
	noMatch = &obstacle{} // the code has the form of the pattern, but its names mean something else
	misfit  = &obstacle{} // what a hole stands for cannot stand in the replacement
)

// A match is code that has the form of a rule's pattern.
type match struct {
	*rewriter
	rule     *rule
	found    *quote.Match
	original ast.Node // in the file
	node     ast.Node // the same, with its parts rewritten
	values   []any    // for the holes of the replacement

	// A piece is an expression in a hole, other than a name, that is in no other
	// piece. Each maps to its twin in the first occurrence of its hole.
	pieces    map[ast.Expr]ast.Expr
	holeOf    map[ast.Node]int // for the nodes in holes that are not in pieces
	nameHoles map[heldName]int
}

// A heldName is a name that a hole stands for, with the node that holds it.
type heldName struct {
	node ast.Node
	text string
}

func newMatch(r *rewriter, rule *rule, found *quote.Match, original, n ast.Node) *match {
	m := &match{
		rewriter: r, rule: rule, found: found, original: original, node: n,
		values:    make([]any, rule.replacement.Holes),
		pieces:    map[ast.Expr]ast.Expr{},
		holeOf:    map[ast.Node]int{},
		nameHoles: map[heldName]int{},
	}
	for i := range m.values {
		m.values[i] = found.Value(i)
		if v, ok := m.values[i].(*ast.VarPattern); ok && len(v.Attrs) == 0 {
			m.values[i] = v.Name // which may stand in an expression too
		}
	}
	first := map[int][]ast.Expr{}
	for _, o := range found.Occurrences {
		if o.In != nil {
			m.nameHoles[heldName{o.In, o.Path.Root()}] = o.Hole
			continue
		}
		pieces := m.split(o)
		if len(first[o.Hole]) != len(pieces) {
			first[o.Hole] = pieces
		}
		for i, piece := range pieces {
			if m.pieces[piece] == nil {
				m.pieces[piece] = first[o.Hole][i]
			}
		}
	}
	return m
}

// split returns the pieces of an occurrence, and notes the hole of its other nodes.
func (m *match) split(o quote.Occurrence) (pieces []ast.Expr) {
	for _, root := range o.Nodes {
		ast.Inspect(root, func(n ast.Node) bool {
			_, isName := n.(*ast.Ident)
			if e, ok := n.(ast.Expr); ok && !isName {
				pieces = append(pieces, e)
				return false
			}
			m.holeOf[n] = o.Hole
			return true
		})
	}
	return pieces
}

// replace returns the replacement, or else what is in its way. It renames the
// replacement's binders one by one until none is.
func (m *match) replace() (ast.Node, *obstacle) {
	var places []*place
	for _, env := range m.file.places(m.original) {
		p := newPlace(m, env)
		if !p.matches() {
			return nil, noMatch
		}
		places = append(places, p)
	}
	renaming := newRenaming(m.rule.own)
	for {
		replacement := renaming.apply(m.rule.replacement.Template)
		trial := m.fill(replacement, ownLoc, m.tagged())
		if trial == nil && m.holdsItem() {
			return nil, noMatch // [%name $1] wants an expression
		} else if trial == nil {
			return nil, misfit
		}
		m.adoptCopies(trial)
		found := firstObstacle(places, trial, renaming)
		if found != nil && renaming.next(found.clash) {
			continue
		}
		if found == nil {
			found = m.repeatsEffect(trial)
		}
		if found != nil {
			return nil, found
		}
		return m.fill(replacement, m.c.At(m.node).Loc.Ghost(), m.values), nil
	}
}

func firstObstacle(places []*place, trial ast.Node, renaming *renaming) *obstacle {
	for _, p := range places {
		if found := p.check(trial, renaming); found != nil {
			return found
		}
	}
	return nil
}

// fill returns nil if a value does not fit into its hole.
func (m *match) fill(t *quote.Template, loc ast.Loc, values []any) (result ast.Node) {
	defer func() {
		if recover() != nil { // the template is the user's, so a misfit is no bug of the pass
			result = nil
		}
	}()
	return m.filler.Fill(t, loc, false, values)
}

func (m *match) holdsItem() bool {
	isItem := func(v any) bool {
		_, ok := v.(ast.Item)
		return ok
	}
	return slices.ContainsFunc(m.values, func(v any) bool {
		list, _ := v.([]any)
		return isItem(v) || slices.ContainsFunc(list, isItem)
	})
}

// adoptCopies finds the pieces that the filler has copied to give them attributes.
func (m *match) adoptCopies(trial ast.Node) {
	ast.Inspect(trial, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if ok && m.pieces[e] == nil && len(e.Attributes()) > 0 && e.Location() != ownLoc {
			for _, v := range m.values {
				if piece, ok := v.(ast.Expr); ok && ast.Equal(ast.WithAttrs(piece, nil), ast.WithAttrs(e, nil)) {
					m.pieces[e] = m.pieces[piece]
				}
			}
		}
		return !ok || m.pieces[e] == nil
	})
}

// A replacement is first filled for a trial, in which the location of a name tells
// where it comes from: line 0 of tagFile is the replacement itself, and line N is $N.
const tagFile = "\x00replacement"

var ownLoc = tag(-1)

func tag(hole int) ast.Loc {
	start := (&ast.Line{File: tagFile, Number: hole + 1}).At(0)
	return ast.Span(start, start).Ghost()
}

// taggedHole returns the hole whose name has the location in a trial, if any.
func taggedHole(loc ast.Loc) (int, bool) {
	line := loc.Start().Line()
	return line.Number - 1, line.File == tagFile && line.Number > 0
}

// tagged returns the values for a trial.
func (m *match) tagged() []any {
	values := slices.Clone(m.values)
	for i, v := range values {
		switch v := v.(type) {
		case ast.Name:
			values[i] = ast.Name{Text: v.Text, Loc: tag(i)}
		case ast.Path:
			v.Loc = tag(i)
			values[i] = v
		}
	}
	return values
}
