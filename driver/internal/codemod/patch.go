package codemod

import (
	"reflect"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/ast/token"
)

// This file finds the edits that turn the text of the old tree into that of the new one.
//
// The two trees are walked together, field by field. Where they differ, the patcher tries
// the smallest change first: a new name, an element more or less in a list, or another node
// in the place of a child. Only a node that owns its text can be replaced (see extent.go).
// If a difference has no such edit, the function that met it returns false, the edits made
// for that node so far are dropped, and the node around it is replaced instead. So the edits
// that remain do not overlap, and all text outside them stays as it is.
//
// Throughout, old is a node of the parsed tree, n the node in its place in the new tree, and
// host the nearest node above old that has text of its own. The edited text is parsed again,
// and must give the new tree. If an item comes out wrong, it is patched again with a higher
// [caution]. Each comment must survive too, unless it was excused because its node went.

// An edit replaces a span of a text with before, a node if there is one, and after.
type edit struct {
	span
	before, after string
	node          ast.Node

	old, host ast.Node // what node takes the place of, if anything, and its host
	deletes   bool     // the comments in the span go too
	beforeBar bool     // a case is to follow the node
	item      ast.Node // of the new file, that the edit is in

	afterBlankLine bool // one is added unless the other edits leave one
}

// A patcher finds the edits that turn the text of a node into that of another.
type patcher struct {
	*rewriter
	edits []edit
	item  ast.Node
}

func (p *patcher) add(e edit) bool {
	e.item = p.item
	p.edits = append(p.edits, e)
	return true
}

// node edits old from within if it can, and else replaces it. If it can do neither,
// it returns false, and a node further out has to be replaced.
func (p *patcher) node(old, n, host ast.Node) bool {
	if old == n {
		return true
	}
	owned := p.src.owns(old, host)
	if (!owned || !p.displaces(old, n)) && p.within(old, n, host) {
		return true
	}
	_, refutes := n.(*ast.Unreachable) // which is printed only with its case
	return owned && !refutes && (p.caution[p.item] < wholeItems || categoryOf(old).isItem()) && p.replace(old, n, host)
}

// displaces reports whether n is not old with changes, but came from elsewhere or has
// old inside it. Their likeness is then chance, and comments should follow their nodes.
func (p *patcher) displaces(old, n ast.Node) bool {
	loc := n.Location()
	if categoryOf(n) == cases || !sameType(old, n) {
		return false
	}
	if !loc.IsGhost() {
		return spanAt(loc) != spanAt(old.Location()) && p.origin(n, nil).node != nil && !ast.Same(old, n)
	}
	found, budget := false, searchLimit
	ast.Inspect(n, func(inner ast.Node) bool {
		found = found || inner.Location().Equal(old.Location()) && inner != n && sameType(inner, old)
		budget--
		return budget > 0 && inner.Location().IsGhost()
	})
	return found
}

// replace puts n in the place of old. The doc comments around old stay if they are all
// that n has there. Else blank lines keep n's from touching its neighbours.
func (p *patcher) replace(old, n, host ast.Node) bool {
	t := p.src
	around := p.excuseDocs(old)
	rest := n
	e := edit{span: t.spanOf(old), node: n, old: old, host: host}
	var dropped []*ast.Attribute
	for _, doc := range around {
		less := withoutDoc(rest, doc, spanAt(doc.Loc).start > e.start)
		if less != rest && p.caution[p.item] < wholeItems {
			rest = less
		} else {
			dropped = append(dropped, doc)
		}
	}
	if categoryOf(old).isItem() && hasOwnDoc(rest) {
		e.span = t.extent(old)
		for _, doc := range around {
			p.excuse(spanAt(doc.Loc))
		}
		e.before, e.after = t.blankBefore(e.start), t.blankAfter(e.end)
	} else {
		e.node = rest
		for _, doc := range dropped {
			p.remove(spanAt(doc.Loc))
		}
	}
	if !sameType(old, n) {
		e.before += terminator(n)
	}
	return p.add(e)
}

// withoutDoc returns n without an attribute that is like doc, and that stands first
// or last in its list as a comment before or after n would.
func withoutDoc(n ast.Node, doc *ast.Attribute, trails bool) ast.Node {
	done := false
	m := ast.Mapper{OnAttributes: func(_ *ast.Mapper, list []*ast.Attribute) []*ast.Attribute {
		i := choose(trails, len(list)-1, 0)
		if done || len(list) == 0 || !ast.Same(list[i], doc) {
			return list
		}
		done = true
		return slices.Delete(slices.Clone(list), i, i+1)
	}}
	return m.Node(n)
}

// within edits the parts of old. If that is not enough it adds nothing, and returns false.
func (p *patcher) within(old, n, host ast.Node) bool {
	mark := len(p.edits)
	ok := sameType(old, n) && p.parts(old, n, hostFor(old, host))
	if !ok {
		p.edits = p.edits[:mark]
	}
	return ok
}

// parts edits old's fields one by one, unless it is written with sugar that needs a way of its own.
func (p *patcher) parts(old, n, host ast.Node) bool {
	if done, ok := p.sugar(old, n, host); done {
		return ok
	}
	return p.fields(reflect.ValueOf(old).Elem(), reflect.ValueOf(n).Elem(), old, host)
}

func (p *patcher) fields(a, b reflect.Value, parent, host ast.Node) bool {
	for i := range a.NumField() {
		if !p.field(a.Field(i), b.Field(i), parent, host) {
			return false
		}
	}
	return true
}

// field edits a, a field of the old node parent, into b. It reports whether it could.
func (p *patcher) field(a, b reflect.Value, parent, host ast.Node) bool {
	switch a.Kind() {
	case reflect.Interface, reflect.Pointer:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		if old, ok := a.Interface().(ast.Node); ok {
			return p.node(old, b.Interface().(ast.Node), host)
		}
		return p.field(a.Elem(), b.Elem(), parent, host)
	case reflect.Slice:
		if a.Len() == b.Len() && (a.Len() == 0 || a.Pointer() == b.Pointer()) {
			return true
		}
		if old, list := nodesOf(a), nodesOf(b); old != nil || list != nil {
			return p.list(old, list, parent, host)
		}
		ok := a.Len() == b.Len()
		for i := 0; ok && i < a.Len(); i++ {
			ok = p.field(a.Index(i), b.Index(i), parent, host)
		}
		return ok
	case reflect.Struct:
		return p.structField(a, b, parent, host)
	}
	return a.Equal(b)
}

// structField edits a field that is a struct, and no node: a place, which never needs an edit,
// the attributes, a name or a path, or else a group of more fields.
func (p *patcher) structField(a, b reflect.Value, parent, host ast.Node) bool {
	switch old, n := a.Addr().Interface(), b.Addr().Interface(); old := old.(type) {
	case *ast.Loc:
		return true
	case *ast.Meta:
		return p.attributes(old.Attrs, n.(*ast.Meta).Attrs, parent)
	case *ast.Name:
		return p.rename(old.Loc, old.Text, n.(*ast.Name).Text)
	case *ast.Path:
		return p.rename(old.Loc, old.String(), n.(*ast.Path).String())
	}
	return p.fields(a, b, parent, host)
}

// rename replaces a name or a path, if both are plain words of one kind.
func (p *patcher) rename(loc ast.Loc, old, name string) bool {
	if old == name {
		return true
	}
	last := func(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
	return !loc.IsGhost() && p.isPlain(old) && p.isPlain(name) &&
		token.IsUpper(last(old)) == token.IsUpper(last(name)) &&
		p.src.at(spanAt(loc)) == old && p.add(edit{span: spanAt(loc), before: name})
}

func (p *patcher) isPlain(path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if name == "" || name == "_" || strings.TrimFunc(name, token.IsNameChar) != "" ||
			token.IsKeyword(name, int(p.version)) {
			return false
		}
	}
	return true
}

// excuseDocs lets the doc comments in old go, since the printer writes those that its
// replacement has. It returns those that are outside old's span.
func (p *patcher) excuseDocs(old ast.Node) (around []*ast.Attribute) {
	inside, around := p.src.docsOf(old)
	for _, doc := range inside {
		p.excuse(spanAt(doc.Loc))
	}
	return around
}

// attributes edits or removes the attributes of parent, and adds some after a declaration.
func (p *patcher) attributes(old, list []*ast.Attribute, parent ast.Node) bool {
	i, j := len(old)-1, len(list)-1
	if min(i, j) >= 0 && spanAt(old[i].Loc).start >= spanAt(parent.Location()).end &&
		ast.Same(old[i], list[j]) && isComment(old[i]) {
		old, list = old[:i], list[:j] // the comment after parent stays last
		if len(old) > 0 && !slices.ContainsFunc(list, isWrittenAfter) {
			p.shieldConstructor(parent)
		}
	}
	docFollows := len(old) > 0 && isComment(old[len(old)-1]) &&
		spanAt(old[len(old)-1].Loc).start > spanAt(parent.Location()).start
	for i, a := range old {
		switch {
		case len(list) > 0 && (ast.Same(a, list[0]) || len(list) >= len(old)-i && a.Name.Text == list[0].Name.Text):
			if !p.node(a, list[0], parent) {
				return false
			}
			list = list[1:]
		case a.Loc.IsGhost():
			return false
		default:
			p.remove(spanAt(a.Loc))
		}
	}
	for _, a := range list {
		var out strings.Builder
		if !takesItemAttributes(parent) || isDoc(a) || docFollows ||
			printer.Fprint(&out, a, printer.Options{Version: p.version, Width: printer.OneLine}) != nil {
			return false
		}
		end := p.src.spanOf(parent).end
		if last := lastConstructor(parent); last != nil { // whose doc comment has to touch it
			end = max(end, p.src.pastDoc(last))
		}
		// The printer gave [@a], and a declaration takes [@@a].
		p.add(edit{span: span{end, end}, before: " [@" + out.String()[1:]})
	}
	return true
}

func isWrittenAfter(a *ast.Attribute) bool { return !isDoc(a) }

// shieldConstructor is for a declaration that loses the attributes before its doc comment.
// If it ends with a constructor, that would take the comment, so it gets an empty one.
func (p *patcher) shieldConstructor(decl ast.Node) {
	if last := lastConstructor(decl); last != nil && p.src.pastDoc(last) == p.src.spanOf(last).end {
		end := p.src.spanOf(last).end
		p.add(edit{span: span{end, end}, before: " " + emptyDoc})
	}
}

// emptyDoc takes the place of a doc comment, and leaves no attribute.
const emptyDoc = "(**)"

// pastDoc returns where a constructor ends, with the doc comment after it, if only an empty one.
func (t *text) pastDoc(constructor ast.Node) int {
	end := t.extent(constructor).end
	if next := t.skip(end, spaces); strings.HasPrefix(t.s[next:], emptyDoc) {
		return next + len(emptyDoc)
	}
	return end
}

// lastConstructor returns the last one that decl declares, or nil.
func lastConstructor(decl ast.Node) (last ast.Node) {
	eachChild(decl, func(n ast.Node) {
		if sameType(n, &ast.ConstructorDecl{}) || sameType(n, &ast.ExtensionConstructor{}) {
			last = n
		}
	})
	return last
}

func takesItemAttributes(n ast.Node) bool {
	switch n.(type) {
	case *ast.Binding, *ast.TypeDecl, *ast.ValueDecl, *ast.ModuleBinding, *ast.ModuleDecl,
		*ast.ModuleTypeDecl, *ast.ExceptionDecl, ast.ClassField:
		return true
	}
	return false
}

// remove deletes s with the blanks before it, and its lines if nothing else is on them.
func (p *patcher) remove(s span) {
	t := p.src
	if next, ends := t.lineEnd(s.end); ends && t.startsLine(s.start) {
		s = span{t.lineStart(s.start), next}
	} else if t.startsLine(s.start) {
		s.end = t.skip(s.end, blanks)
	} else if ends || !isWordByte(t.s[t.skip(s.end, blanks)]) || t.s[s.end] == ' ' {
		s.start = t.skipBack(s.start, blanks)
	}
	p.add(edit{span: s, deletes: true})
}
