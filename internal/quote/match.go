package quote

// Matching walks a template and a tree side by side, and ignores locations. The first place of a
// hole takes what is there, and each later place must hold the same code. A lone sequence hole
// takes what the other elements of its list leave; lists with several are left to search.go.

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// A Match tells what the holes of a template stand for in a tree.
type Match struct {
	// Occurrences has an entry for each place of each hole.
	Occurrences []Occurrence

	found []any // for each hole: a node, a name, a path or a []ast.Node
}

// An Occurrence is what one place of a hole stands for: nodes, or else a name.
type Occurrence struct {
	Hole  int // from 0
	Nodes []ast.Node
	Path  ast.Path // the name
	In    ast.Node // that holds the name; nil if the hole stands for nodes
}

// Value returns what a hole stands for, as an argument for filling a template: a
// node, an [ast.Name], an [ast.Path], or a slice of nodes. It is nil if the
// template has no such hole.
func (m *Match) Value(hole int) any {
	list, isList := m.found[hole].([]ast.Node)
	if !isList {
		return unwrap(m.found[hole])
	}
	elems := make([]any, len(list))
	for i, n := range list {
		elems[i] = unwrap(n)
	}
	return elems
}

// Find returns what the holes stand for if n has the form of t, and else nil.
func (t *Template) Find(n ast.Node) *Match { return t.find(t.verbatim, n) }

// find matches n with root, which is the tree of t as written or as marked.
func (t *Template) find(root, n ast.Node) *Match {
	if f, ok := root.(*ast.File); ok {
		if len(f.Items)+len(f.SigItems) != 1 {
			panic(fmt.Sprintf("template %q: only one item can be matched", t.text))
		} else if f.Interface {
			root = f.SigItems[0]
		} else {
			root = f.Items[0]
		}
	}
	_, isHole := holeOf(root)
	_, isOr := root.(*ast.OrPattern)
	if !isHole && !isOr && reflect.TypeOf(root) != reflect.TypeOf(unspellFor(root, n)) {
		return nil // the usual answer, at no cost
	}
	m := &matcher{Match: Match{found: make([]any, t.Holes)}, root: ast.MetaOf(n)}
	if !m.node(root, n) {
		return nil
	}
	if len(m.postponed) > 0 {
		m.repeated = repeatedHoles(t)
		if !m.searchAll(m.takePostponed(), func() bool { return true }) {
			return nil
		}
	}
	return &m.Match
}

// Match reports whether n has the form of t, as written or as hygiene leaves it. If so it
// stores what each hole stood for through the pointer in targets, and otherwise nothing.
func (t *Template) Match(n ast.Node, targets []any) bool {
	m := t.Find(n)
	if marked := t.hygienic().root; m == nil && marked != t.verbatim {
		m = t.find(marked, n)
	}
	if m == nil {
		return false
	}
	values := make([]reflect.Value, len(targets))
	for i, target := range targets {
		if target == nil || m.found[i] == nil {
			continue
		}
		if reflect.TypeOf(target).Kind() != reflect.Pointer {
			panic(fmt.Sprintf("template %q: hole $%d needs a pointer, but was given %T", t.text, i+1, target))
		}
		values[i] = convertTo(reflect.TypeOf(target).Elem(), m.found[i])
		if !values[i].IsValid() {
			return false
		}
	}
	for i, v := range values {
		if v.IsValid() {
			reflect.ValueOf(targets[i]).Elem().Set(v)
		}
	}
	return true
}

// A matcher compares a template with a tree, field by field.
type matcher struct {
	Match
	root    *ast.Meta // whose attributes do not count
	current ast.Node  // whose fields are being compared
	number  int       // of the template's own names, once one has matched
	search
}

func (m *matcher) bind(h hole, value any) bool {
	if earlier := m.found[h.index]; earlier == nil {
		m.found[h.index] = value
		m.noteBound(h)
	} else if !sameValue(unwrap(earlier), unwrap(value)) {
		return false
	}
	occurrence := Occurrence{Hole: h.index}
	switch v := value.(type) {
	case ast.Node:
		occurrence.Nodes = []ast.Node{v}
	case []ast.Node:
		occurrence.Nodes = v
	default:
		occurrence.Path, _ = asPath(v)
		occurrence.In = m.current
	}
	m.Occurrences = append(m.Occurrences, occurrence)
	return true
}

func sameValue(a, b any) bool {
	if x, ok := nameOf(a); ok {
		y, ok := nameOf(b)
		return ok && x.String() == y.String()
	}
	if x, ok := a.([]ast.Node); ok {
		y, ok := b.([]ast.Node)
		return ok && slices.EqualFunc(x, y, func(a, b ast.Node) bool {
			return ast.Same(unwrap(a).(ast.Node), unwrap(b).(ast.Node))
		})
	}
	y, ok := b.(ast.Node)
	return ok && ast.Same(a.(ast.Node), y)
}

func (m *matcher) node(template, n ast.Node) bool {
	_, isItem := template.(ast.Item)
	if h, ok := holeOf(template); ok && h.sequence {
		e, ok := n.(ast.Expr)
		return ok && m.bind(h, nodes(ast.TupleValues(e)))
	} else if ok && !isItem && content(template) != nil {
		return content(n) != nil && m.bind(h, content(n))
	} else if ok {
		return m.bind(h, n)
	}
	if elems, ok := listElems(template); ok && slices.ContainsFunc(elems, isSequence) {
		list, ok := listElems(n)
		return ok && m.list(elems, list)
	}
	if hasSequenceOfSteps(template) {
		return m.list(steps(template), steps(n))
	}
	if templates := sequenceOfAlternatives(template); templates != nil {
		p, ok := n.(ast.Pattern)
		return ok && m.alternatives(template, templates, p)
	}
	t, v := reflect.ValueOf(template), reflect.ValueOf(unspellFor(template, n))
	outer := m.current
	m.current = n
	matches := t.Type() == v.Type() && m.fields(t.Elem(), v.Elem())
	m.current = outer
	return matches
}

// alternatives matches p with an or-pattern that has these alternatives.
func (m *matcher) alternatives(or ast.Node, templates []ast.Pattern, p ast.Pattern) bool {
	list := []ast.Pattern{p}
	if len(or.Attributes()) > 0 || len(p.Attributes()) == 0 || ast.MetaOf(p) == m.root {
		list = alternatives(p, func(*ast.OrPattern) bool { return true })
	}
	sameAttributes := len(or.Attributes()) == 0 || m.list(nodes(or.Attributes()), nodes(p.Attributes()))
	return sameAttributes && m.list(nodes(templates), nodes(list))
}

// listElems returns the elements of n if it is a list, as an expression or a pattern.
func listElems(n ast.Node) (list []ast.Node, ok bool) {
	is := func(p *ast.Path, name string) bool { return isPredefinedPath(p, name) || p.Is(predefinedMark+name) }
	for {
		path, arg := construction(unspell(n))
		if path == nil || !is(path, "::") {
			return list, path != nil && is(path, "[]") && arg == nil
		}
		var pair []ast.Node
		switch tuple := arg.(type) {
		case *ast.Tuple:
			pair = nodes(tuple.Parts)
		case *ast.TuplePattern:
			pair = nodes(tuple.Parts)
		}
		if len(pair) != 2 || content(pair[0]) == nil {
			return nil, false
		}
		list = append(list, content(pair[0]))
		n = content(pair[1])
	}
}

// steps returns the expressions of a; b; c, or else n alone.
func steps(n ast.Node) (list []ast.Node) {
	for {
		s, ok := n.(*ast.Sequence)
		if !ok || len(list) > 0 && len(s.Attrs) > 0 {
			return append(list, n)
		}
		list = append(list, s.First)
		n = s.Rest
	}
}

func hasSequenceOfSteps(template ast.Node) bool {
	_, ok := template.(*ast.Sequence)
	return ok && slices.ContainsFunc(steps(template), isSequence)
}

// SpansSteps reports whether t is a; b; … with a sequence hole for some of the steps.
func (t *Template) SpansSteps() bool { return hasSequenceOfSteps(t.verbatim) }

func nodes[N ast.Node](list []N) []ast.Node {
	out := make([]ast.Node, len(list))
	for i, n := range list {
		out[i] = n
	}
	return out
}

func isSequence(n ast.Node) bool {
	_, ok := sequenceOf(n)
	return ok
}

// list matches elements in order. A lone sequence hole takes all that the other
// elements leave. With several there is a choice, which is left to the search.
func (m *matcher) list(templates, list []ast.Node) bool {
	i := slices.IndexFunc(templates, isSequence)
	if i < 0 {
		return slices.EqualFunc(templates, list, m.node)
	}
	if slices.ContainsFunc(templates[i+1:], isSequence) {
		m.postponed = append(m.postponed, &goal{templates: templates, list: list})
		return true
	}
	h, _ := sequenceOf(templates[i])
	end := len(list) - len(templates[i+1:])
	return end >= i && m.list(templates[:i], list[:i]) && m.bind(h, list[i:end]) && m.list(templates[i+1:], list[end:])
}

func (m *matcher) fields(t, v reflect.Value) bool {
	for i := range t.NumField() {
		if !m.field(t.Field(i), v.Field(i)) {
			return false
		}
	}
	return true
}

func (m *matcher) field(t, v reflect.Value) bool {
	switch t.Kind() {
	case reflect.Interface, reflect.Pointer:
		if t.IsNil() || v.IsNil() {
			return t.IsNil() == v.IsNil()
		}
		if template, ok := t.Interface().(ast.Node); ok {
			return m.node(template, v.Interface().(ast.Node))
		}
		return m.field(t.Elem(), v.Elem())
	case reflect.Slice:
		if t.Type().Elem().Implements(reflect.TypeFor[ast.Node]()) {
			return m.list(sliceNodes(t), sliceNodes(v))
		}
		ok := t.Len() == v.Len()
		for i := 0; ok && i < t.Len(); i++ {
			ok = m.field(t.Index(i), v.Index(i))
		}
		return ok
	case reflect.String:
		return m.word(t.String(), v.String())
	case reflect.Struct:
		return m.leaf(t, v)
	}
	return t.Equal(v)
}

func (m *matcher) leaf(t, v reflect.Value) bool {
	switch template := t.Addr().Interface().(type) {
	case *ast.Loc:
		return true
	case *ast.Meta:
		meta := v.Addr().Interface().(*ast.Meta)
		return meta == m.root && len(template.Attrs) == 0 || m.list(nodes(template.Attrs), nodes(meta.Attrs))
	case *ast.Constant:
		c := v.Addr().Interface().(*ast.Constant)
		return template.Kind == c.Kind && template.Text == c.Text && template.Suffix == c.Suffix
	case *ast.Name:
		if h, ok := holeNamed(template.Text); ok {
			return m.bind(h, v.Interface())
		}
	case *ast.Path:
		return m.path(template, v.Addr().Interface().(*ast.Path))
	}
	return m.fields(t, v)
}

func (m *matcher) path(template, p *ast.Path) bool {
	if template == nil || p == nil {
		return template == p
	}
	if h, ok := holeNamed(template.Name); ok && template.Prefix == nil {
		return m.bind(h, *p)
	}
	if matches, marked := matchMark(template.Name, p); marked {
		return matches
	}
	return m.word(template.Name, p.Name) && m.path(template.Prefix, p.Prefix) && m.path(template.Arg, p.Arg)
}

func (m *matcher) word(template, text string) bool {
	if h, ok := holeNamed(template); ok {
		return m.bind(h, ast.Name{Text: text})
	}
	if stem, ok := strings.CutPrefix(template, localMark); ok {
		return m.localName(stem, text)
	}
	return template == text
}

func sliceNodes(list reflect.Value) []ast.Node {
	out := make([]ast.Node, list.Len())
	for i := range out {
		out[i] = list.Index(i).Interface().(ast.Node)
	}
	return out
}

// nameOf returns the path that a value consists of, if it does.
func nameOf(v any) (ast.Path, bool) {
	switch n := v.(type) {
	case *ast.Ident:
		return n.Path, true
	case *ast.Construct:
		return n.Path, n.Arg == nil
	case *ast.VarPattern:
		return asPath(n.Name)
	case *ast.ConstructPattern:
		return n.Path, n.Arg == nil
	case *ast.NamedType:
		return n.Path, len(n.Args) == 0
	case *ast.IdentModule:
		return n.Path, true
	}
	return asPath(v)
}

// convertTo returns what a hole stood for as a value of the type, or the zero
// Value if it is no such thing.
func convertTo(typ reflect.Type, found any) reflect.Value {
	if list, ok := found.([]ast.Node); ok && typ.Kind() == reflect.Slice {
		out := reflect.MakeSlice(typ, len(list), len(list))
		for i, n := range list {
			elem := convertTo(typ.Elem(), n)
			if !elem.IsValid() {
				return elem
			}
			out.Index(i).Set(elem)
		}
		return out
	}
	for _, reading := range readings(found) {
		if v := reflect.ValueOf(reading); v.Type().AssignableTo(typ) {
			return v
		}
	}
	return reflect.Value{}
}

// readings lists the values that found can be taken for, closest first.
func readings(found any) []any {
	list := []any{found}
	if inner := content(found); inner != nil {
		return append(readings(inner), found)
	}
	switch n := found.(type) {
	case *ast.InheritRow:
		return append(list, n.Type)
	case *ast.TagRow:
		if len(n.Args) == 0 {
			return append(list, readings(n.Tag)...)
		}
	case *ast.ConstructorDecl:
		if len(n.Args)+len(n.Fields) == 0 && n.Result == nil {
			return append(list, readings(n.Name)...)
		}
	case ast.Node:
		found = unspell(n)
	}
	if p, ok := found.(*ast.LiteralPattern); ok {
		found = &ast.Literal{Value: p.Value}
	}
	if e, ok := found.(ast.Expr); ok {
		if s, ok := ast.StringValue(e); ok {
			list = append(list, s)
		} else if n, ok := ast.IntValue(e); ok {
			list = append(list, n)
		}
	}
	p, ok := nameOf(found)
	if !ok {
		return list
	}
	list = append(list, p)
	if p.Prefix == nil {
		list = append(list, ast.Name{Text: p.Name, Loc: p.Loc})
	}
	if p.Is("true") || p.Is("false") {
		list = append(list, p.Is("true"))
	}
	if _, isNode := found.(ast.Node); !isNode { // where a literal could stand, a string is one
		list = append(list, p.String())
	}
	return list
}

// content returns what an element of a list holds, if it has no label or attribute.
func content(v any) ast.Node {
	switch n := v.(type) {
	case *ast.Arg:
		if n.Label.Kind == ast.NoLabel {
			return n.Value
		}
	case *ast.Part:
		if n.Label == "" {
			return n.Value
		}
	case *ast.PatternPart:
		if n.Label == "" {
			return n.Pattern
		}
	case *ast.TypePart:
		if n.Label == "" {
			return n.Type
		}
	case *ast.Param:
		if n.Label.Kind == ast.NoLabel && n.Pattern != nil {
			return n.Pattern
		}
	case *ast.EvalItem:
		if len(n.Attrs) == 0 {
			return n.Value
		}
	}
	return nil
}

// unwrap returns the content of v if it has one, and else v.
func unwrap(v any) any {
	if inner := content(v); inner != nil {
		return inner
	}
	return v
}

// TakesAttributes reports whether a match accounts for the attributes of the node
// itself, which it otherwise ignores.
func (t *Template) TakesAttributes() bool {
	_, isHole := holeOf(t.verbatim)
	return isHole || len(t.verbatim.Attributes()) > 0
}
