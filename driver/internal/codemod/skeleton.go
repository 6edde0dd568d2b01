package codemod

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/parse"
)

// This file makes the text for a node that takes another's place.
//
// If the node came from the source, its old text serves, with edits for what has changed
// inside it. Otherwise it is printed, but the printer must not respell the parts of it that
// did come from the source. So each such part is swapped for a made-up name, a hole, that is
// about as wide. This skeleton is printed and parsed, which tells where each hole is in the
// printed text, and each hole becomes an edit that puts the part's own text there.

// A piece is the text for a node: a parsed node that is like it, and the edits
// that make up the difference.
type piece struct {
	*text
	node  ast.Node
	edits []edit
}

// reuse returns the piece that the text of o makes for n, or nil.
func (r *rewriter) reuse(o original, n, item ast.Node) *piece {
	p := patcher{rewriter: r, item: item}
	if o.node == nil || o.node != n && (p.displaces(o.node, n) || !p.within(o.node, n, o.host)) {
		return nil
	}
	return &piece{r.src, o.node, p.edits}
}

// pieceFor returns the piece for the node of an edit, to be written at a column.
func (r *rewriter) pieceFor(e *edit, column int) (*piece, error) {
	if o := r.origin(e.node, nil); o.node != e.old {
		if p := r.reuse(o, e.node, e.item); p != nil {
			return p, nil
		}
	}
	s := skeleton{rewriter: r, edit: e, holes: map[string]hole{}}
	return s.print(max(lineWidth-column, lineWidth/2))
}

const lineWidth = 80

// A skeleton is a new node in which names stand for the parts that have text already.
// It is printed and parsed, and then edited like any other text.
type skeleton struct {
	*rewriter
	edit   *edit
	parent ast.Node
	holes  map[string]hole
}

type hole struct {
	node  ast.Node
	piece *piece
}

func (s *skeleton) print(width int) (*piece, error) {
	module := func(name string) ast.Path { return ast.Path{Name: name} }
	m := ast.Mapper{
		OnExpr: hollow(s, (*ast.Mapper).DefaultExpr, "h", func(name string) ast.Expr {
			return ast.NewIdent(ast.Loc{}, name)
		}),
		OnPattern: hollow(s, (*ast.Mapper).DefaultPattern, "H", func(name string) ast.Pattern {
			return &ast.ConstructPattern{Path: module(name)}
		}),
		OnType: hollow(s, (*ast.Mapper).DefaultType, "h", func(name string) ast.Type {
			return &ast.NamedType{Path: module(name)}
		}),
		OnModuleExpr: hollow(s, (*ast.Mapper).DefaultModuleExpr, "H", func(name string) ast.ModuleExpr {
			return &ast.IdentModule{Path: module(name)}
		}),
		OnModuleType: hollow(s, (*ast.Mapper).DefaultModuleType, "H", func(name string) ast.ModuleType {
			return &ast.IdentModuleType{Path: module(name)}
		}),
		OnItem: hollow(s, (*ast.Mapper).DefaultItem, "H", func(name string) ast.Item {
			return &ast.OpenItem{Decl: &ast.OpenDecl{Module: &ast.IdentModule{Path: module(name)}}}
		}),
		OnSigItem: hollow(s, (*ast.Mapper).DefaultSigItem, "H", func(name string) ast.SigItem {
			return &ast.OpenSigItem{Decl: &ast.OpenPath{Path: module(name)}}
		}),
		OnAttribute: func(m *ast.Mapper, a *ast.Attribute) *ast.Attribute {
			if isDoc(a) {
				return a
			}
			return m.DefaultAttribute(a)
		},
	}
	var out strings.Builder
	if err := printer.Fprint(&out, m.Node(s.edit.node), printer.Options{Version: s.version, Width: width}); err != nil {
		return nil, err
	}
	_, isBinding := s.edit.node.(*ast.Binding)
	p, err := parsePiece(choose(isBinding, items, categoryOf(s.edit.node)), out.String(), s.version)
	if err != nil {
		return nil, err
	}
	if isBinding {
		p.node = p.node.(*ast.ValueItem).Bindings[0]
	}
	walk(p.node, nil, func(n, host ast.Node) bool {
		h, ok := s.holes[holeName(n)]
		if ok && categoryOf(h.node) == categoryOf(n) {
			s.pieces[h.node] = h.piece
			e := edit{span: spanAt(n.Location()), node: h.node, old: n, host: host, item: s.edit.item}
			if m := ast.MetaOf(n); m != nil && m.Stack != nil { // the printer's parentheses are for the attributes
				e.span = spanAt(m.Stack.Loc)
			}
			if categoryOf(n).isItem() && hasOwnDoc(h.node) {
				e.before, e.after = p.blankBefore(e.start), p.blankAfter(e.end)
			}
			p.edits = append(p.edits, e)
		}
		return len(s.holes) > 0
	})
	return p, nil
}

// hollow returns the hook that puts names in the place of the nodes of one category.
func hollow[N ast.Node](
	s *skeleton, children func(*ast.Mapper, N) N, initial string, named func(string) N,
) func(*ast.Mapper, N) N {
	return func(m *ast.Mapper, n N) N {
		if h, attrs := s.holeFor(n); h.piece != nil {
			name := fmt.Sprintf("%s'%d'", initial, len(s.holes))
			width := choose(s.hasLineComment(h.piece.node), lineWidth, h.piece.width())
			name += strings.Repeat("_", max(width-len(name), 0))
			s.holes[name] = h
			if len(attrs) > 0 {
				return ast.WithAttrs(named(name), m.Attributes(attrs))
			}
			return named(name)
		}
		parent := s.parent
		s.parent = n
		n = children(m, n)
		s.parent = parent
		return n
	}
}

// holeFor returns the text that n has already, if any, and the attributes that this lacks.
func (s *skeleton) holeFor(n ast.Node) (_ hole, attrs []*ast.Attribute) {
	o := s.origin(n, s.parent)
	isWord := sameType(n, &ast.Ident{}) || sameType(n, &ast.Construct{})
	if s.isSpelledOut(n) && (!isWord || !s.hasLineComment(o.node)) {
		return hole{}, nil
	}
	if o.node == nil && s.edit.old != nil && n != s.edit.node {
		o = s.twin(n, s.edit.old, s.edit.host)
	}
	if o.node != nil && len(o.node.Attributes()) == 0 && len(n.Attributes()) > 0 && !categoryOf(n).isItem() {
		n, attrs = ast.WithAttrs(n, nil), n.Attributes()
	}
	if n == s.edit.node {
		return hole{}, nil
	}
	return hole{n, s.reuse(o, n, s.edit.item)}, attrs
}

// hasLineComment reports whether old, which may be nil, has a comment above it or at the end
// of its line, inside the text that is replaced. It is then to have a line of its own.
func (s *skeleton) hasLineComment(old ast.Node) bool {
	if old == nil || s.edit.old == nil {
		return false
	}
	t, at := s.src, s.src.spanOf(old)
	before, after := t.skipBack(at.start, spaces)-1, t.skip(at.end, blanks+";,")
	if !s.edit.holds(at) || at == s.edit.span {
		return false
	}
	if before >= s.edit.start && covers(t.comments, before) && t.startsLine(at.start) {
		return t.startsLine(t.comments[from(t.comments, before)].start)
	}
	_, endsLine := t.lineEnd(t.pastComments(after))
	return after < s.edit.end && covers(t.comments, after) && endsLine
}

// isSpelledOut reports whether the printer has to see n to write what is around it.
func (s *skeleton) isSpelledOut(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident, *ast.VarPattern, *ast.AnyPattern, *ast.Unreachable, *ast.VarType, *ast.AnyType, *ast.EvalItem:
		return true
	case *ast.Construct:
		return n.Arg == nil
	case *ast.ConstructPattern:
		return n.Arg == nil
	case *ast.ConstraintPattern: // ~(x : t)
		return sameType(n.Pattern, &ast.VarPattern{})
	case *ast.Literal:
		call, ok := s.parent.(*ast.Apply)
		return ok && len(call.Args) == 1 && strings.HasPrefix(holeName(call.Fn), "~")
	}
	return false
}

// width returns how much room the printer should leave for p. One of several lines
// starts a line, unless it is a function.
func (p *piece) width() int {
	s := p.at(p.bare(p.node))
	first, _, tall := strings.Cut(s[:min(len(s), lineWidth)], "\n")
	return choose(tall && !sameType(p.node, &ast.Function{}), lineWidth, len(first))
}

// holeName returns the name that n consists of, if it has the form of a hole.
func holeName(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Ident:
		return n.Path.Name
	case *ast.ConstructPattern:
		return n.Path.Name
	case *ast.NamedType:
		return n.Path.Name
	case *ast.IdentModule:
		return n.Path.Name
	case *ast.IdentModuleType:
		return n.Path.Name
	case *ast.OpenItem:
		return holeName(n.Decl.Module)
	case *ast.OpenSigItem:
		return n.Decl.Path.Name
	}
	return ""
}

// parsePiece reads what the printer wrote for a node of a category.
func parsePiece(c category, s string, version ast.Version) (*piece, error) {
	around := [...][2]string{
		exprs: {"let _ =", ""}, patterns: {"let _ = function", "-> ()"}, types: {"val x :", ""},
		modules: {"module _ =", ""}, moduleTypes: {"module type T =", ""}, items: {}, sigItems: {},
		classFields: {"class c = object", "end"}, cases: {"let _ = function", ""},
		constructors: {"type t = |", ""}, fields: {"type t = {", "}"},
	}[c]
	start := len(around[0]) + 1
	own := span{start, start + len(s)}
	t := &text{s: around[0] + "\n" + s + "\n" + around[1]}
	tree, err := parse.File("", []byte(t.s), c == sigItems || c == types, parse.Options{Version: version})
	if err == nil && strings.ContainsAny(s, "\n*") {
		t, err = scan(t.s, version)
	}
	if err != nil {
		return nil, fmt.Errorf("graft printed code that it cannot read: %s", s)
	}
	p := &piece{text: t}
	ast.Inspect(tree, func(n ast.Node) bool {
		if p.node == nil && categoryOf(n) == c && own.holds(t.spanOf(n)) {
			p.node = n
		}
		return p.node == nil
	})
	if p.node == nil {
		return nil, fmt.Errorf("graft printed code that is not what it meant: %s", s)
	}
	return p, nil
}
