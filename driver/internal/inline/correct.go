package inline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/parse"
)

const byteOrderMark = "\uFEFF"

// A Correction is the new code for a block that is out of date.
type Correction struct {
	*Block
	text string
}

// Correction returns nil if the block has the code that was derived.
func (a Answer) Correction(version ast.Version) (*Correction, error) {
	if a.obstacle != nil {
		return nil, a.obstacle
	}
	var text strings.Builder
	if err := printer.Fprint(&text, a.file(a.derived), printer.Options{Version: version}); err != nil {
		return nil, err
	}
	// Several trees have one text, so the block is compared with the one that its new text would give.
	wanted, err := parse.File(Attribute, []byte(text.String()), a.inSignature(), parse.Options{Version: version})
	if err != nil {
		return nil, ast.Errorf(a.Loc(), "The derived code cannot be written as source: %v", err)
	}
	written := a.file(a.written())
	if ast.Same(normalize(wanted), normalize(written)) {
		return nil, nil
	}
	return &Correction{a.Block, strings.TrimSpace(text.String())}, nil
}

// file returns items of the block's kind as a file.
func (b *Block) file(items []ast.Node) *ast.File {
	if b.inSignature() {
		return &ast.File{Name: Attribute, Interface: true, SigItems: convert[ast.SigItem](items)}
	}
	return &ast.File{Name: Attribute, Items: convert[ast.Item](items)}
}

func isDoc(attr *ast.Attribute) bool {
	return attr != nil && (attr.Name.Text == "ocaml.doc" || attr.Name.Text == "ocaml.text")
}

// written returns the block's code without the doc comments that stand alone.
func (b *Block) written() []ast.Node {
	return slices.DeleteFunc(slices.Clone(b.code), func(item ast.Node) bool { return isDoc(ast.Floating(item)) })
}

// normalize takes out of f what a formatter may change: doc comments, and the
// difference between fun x -> fun y -> e and fun x y -> e.
func normalize(f *ast.File) *ast.File {
	m := dropAttributes(isDoc)
	m.OnExpr = func(m *ast.Mapper, e ast.Expr) ast.Expr {
		e = m.DefaultExpr(e)
		outer, ok := e.(*ast.Function)
		if !ok || outer.Result != nil {
			return e
		}
		inner, ok := outer.Body.(*ast.Function)
		if !ok || len(inner.Attrs) > 0 {
			return e
		}
		merged := ast.Clone(inner)
		merged.Meta = outer.Meta
		merged.Params = slices.Concat(outer.Params, inner.Params)
		return merged
	}
	return m.File(f)
}

// Apply returns source with the corrections, which are in its order. New code takes the
// place of the old, or else goes before [@@@end]. It is indented as the definition is.
func Apply(source []byte, corrections []*Correction) []byte {
	body, _ := bytes.CutPrefix(source, []byte(byteOrderMark))
	result := slices.Clone(source[:len(source)-len(body)])
	text := string(body)
	lineEnd := "\n"
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		lineEnd = "\r\n"
	}
	copied := 0
	for _, c := range corrections {
		indent := indentAt(text, c.subject.Location().Start().Offset())
		code := indented(c.text, indent, lineEnd)
		start := c.end.Location().Start().Offset()
		end := start
		if old := c.written(); len(old) > 0 {
			start = old[0].Location().Start().Offset()
			end = old[len(old)-1].Location().End().Offset()
		} else {
			// The empty line keeps a doc comment with the definition.
			start = len(strings.TrimRight(text[:start], " \t\r\n"))
			code = lineEnd + lineEnd + indent + code + lineEnd + lineEnd + indent
		}
		result = append(result, text[copied:start]...)
		result = append(result, code...)
		copied = end
	}
	return append(result, text[copied:]...)
}

// indentAt returns the blanks at the start of the line that has an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indented returns code with indent before each line but the first.
func indented(code, indent, lineEnd string) string {
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, lineEnd)
}
