// Package codemod carries the changes that passes made to a tree back into its source.
//
// The old and the new tree are compared by structure, and each difference becomes an
// edit of the smallest text that stands for a whole node. A new node is printed with
// holes for the parts that have text already, which is then moved there. Last, the comments
// between nodes follow the code that they are about.
//
// Nothing is trusted: the result is parsed again, and its comments are counted. If an item
// comes out wrong, the file is tried again with more caution in that item. So the rules for
// layout and parentheses decide how good the text looks, but never what it means.
package codemod

import (
	"bytes"
	"errors"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

// A rewriter is the state of one attempt at a file.
type rewriter struct {
	src     *text
	version ast.Version
	lineEnd string
	caution map[ast.Node]caution // for the top-level items of the new tree

	itemSpans []span
	unindexed []ast.Node // the top-level items whose nodes are not in originals yet
	originals map[originKey]original
	twins     map[ast.Node]original // of new nodes that have no location
	pieces    map[ast.Node]*piece   // for the holes of skeletons
	excused   []bool                // for each comment, whether its node was deleted
}

// A caution tells how much elegance is given up in an item that came out wrong.
type caution uint8

const (
	allParentheses caution = iota + 1 // around all that is new or moved
	wholeItems                        // the innermost items that changed are printed again
)

// maxAttempts bounds the time for a file in which many items come out wrong.
const maxAttempts = 32

const byteOrderMark = "\uFEFF"

// Apply returns source, which parses to before, edited so that it parses to after.
// The result has all the comments but those inside deleted nodes. If Apply finds no
// such text, the error is an [*ast.Diagnostic].
func Apply(source []byte, before, after *ast.File, version ast.Version) ([]byte, error) {
	after = named(after, before.Name)
	if ast.Same(before, after) {
		return source, nil
	}
	body, marked := bytes.CutPrefix(source, []byte(byteOrderMark))
	src, err := scan(string(body), version)
	if err != nil {
		return nil, err
	}
	r := newRewriter(src, before, version)
	for attempt := 1; ; attempt++ {
		out, culprit, err := r.attempt(before, after)
		if err == nil && marked {
			out = append([]byte(byteOrderMark), out...)
		}
		if err == nil {
			return out, nil
		}
		r.caution[culprit]++
		if culprit == nil || r.caution[culprit] > wholeItems || attempt == maxAttempts {
			return nil, refusal(before, culprit, err)
		}
	}
}

func named(f *ast.File, name string) *ast.File {
	f = ast.Clone(f)
	f.Name = name
	return f
}

func newRewriter(src *text, tree *ast.File, version ast.Version) *rewriter {
	r := &rewriter{
		src: src, version: version, lineEnd: "\n", caution: map[ast.Node]caution{}, unindexed: topItems(tree),
		originals: map[originKey]original{}, twins: map[ast.Node]original{}, pieces: map[ast.Node]*piece{},
	}
	if 2*strings.Count(src.s, "\r\n") > strings.Count(src.s, "\n") {
		r.lineEnd = "\r\n"
	}
	for _, item := range r.unindexed {
		r.itemSpans = append(r.itemSpans, spanAt(item.Location()))
	}
	return r
}

func topItems(f *ast.File) (list []ast.Node) {
	eachChild(f, func(item ast.Node) { list = append(list, item) })
	return list
}

func (r *rewriter) excuse(s span) { r.src.eachComment(s, func(i int) { r.excused[i] = true }) }

// attempt writes and checks the new text. With an error, it returns the item of after
// that is to blame, if it can tell.
func (r *rewriter) attempt(before, after *ast.File) (out []byte, culprit ast.Node, err error) {
	r.excused = make([]bool, len(r.src.comments))
	p := patcher{rewriter: r}
	if !p.within(before, after, nil) {
		return nil, nil, errors.New("the change has no place in the text")
	}
	w := writer{
		rewriter: r, out: make([]byte, 0, len(r.src.s)+len(r.src.s)/8),
		copies: make([][]int, len(r.excused)), homes: map[int]int{},
	}
	w.edited(r.src, span{0, len(r.src.s)}, p.edits, beforeEnd)
	if w.err != nil {
		return nil, nil, w.err
	}
	tree, culprit, err := w.verify(w.out, after)
	if err != nil || len(r.src.comments) == 0 {
		return w.out, culprit, err
	}
	written, err := scan(string(w.out), r.version)
	if err != nil {
		return nil, nil, err
	}
	// If a comment that moves comes between a doc comment and its item, none moves.
	for _, splices := range [][]splice{
		w.followingComments(written, before, after, tree),
		w.atHome(written, 0, len(r.src.comments)-1),
	} {
		if splices == nil {
			return w.out, nil, r.checkComments(written.s, before.Name)
		}
		out = written.spliced(splices)
		_, culprit, err = w.verify(out, after)
		if err == nil {
			return out, nil, r.checkComments(string(out), before.Name)
		}
	}
	return nil, culprit, err
}

// verify parses out, and fails unless that gives the tree after. With an error, it returns
// the item of after that is to blame, if it can tell.
func (w *writer) verify(out []byte, after *ast.File) (tree *ast.File, culprit ast.Node, err error) {
	tree, err = parse.File(after.Name, out, after.Interface, parse.Options{Version: w.version})
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		for _, s := range w.starts {
			if s.offset <= d.Loc.End().Offset() {
				culprit = s.item
			}
		}
		return nil, culprit, errors.New("the new text would not parse")
	}
	if !ast.Same(tree, after) {
		got := topItems(tree)
		for i, item := range topItems(after) {
			culprit = item
			if i == len(got) || !ast.Same(item, got[i]) {
				break
			}
		}
		return nil, culprit, errors.New("the new text would not mean what the passes built")
	}
	return tree, nil, nil
}

// checkComments fails if out lacks a comment that was outside the deleted nodes.
func (r *rewriter) checkComments(out, name string) error {
	if len(r.src.comments) == 0 {
		return nil
	}
	t, err := scan(out, r.version)
	count := make(map[string]int, len(t.comments))
	for _, c := range t.comments {
		count[t.at(c)]++
	}
	for i, c := range r.src.comments {
		if r.excused[i] {
			continue
		}
		count[r.src.at(c)]--
		if count[r.src.at(c)] < 0 {
			number := 1 + strings.Count(r.src.s[:c.start], "\n")
			line := &ast.Line{File: name, Number: number, Start: r.src.lineStart(c.start)}
			opening := ast.Span(line.At(c.start), line.At(c.start+len("(*")))
			return ast.Errorf(opening, "The change cannot be written back: this comment would be lost.")
		}
	}
	return err
}

// refusal explains why a file is left as it is.
func refusal(f *ast.File, culprit ast.Node, err error) *ast.Diagnostic {
	d, ok := errors.AsType[*ast.Diagnostic](err)
	if !ok {
		d = ast.Errorf(ast.Loc{}, "The change cannot be written back: %v.", err).
			Notef(ast.Loc{}, "Use -dsource to see what the passes built.")
	}
	if d.Loc.IsNone() && culprit != nil {
		d.Loc = culprit.Location()
	}
	if d.Loc.IsNone() {
		d.Loc = ast.AtLine(f.Name, 1)
	}
	return d
}
