package codec

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/graft/graft/ast"
)

// jsonVersion is the version of the JSON form, which docs/json.md describes.
const jsonVersion = 1

// jq reads no more than 128 objects within each other. So a subtree moves to the
// list "deep" past easyNesting levels if it continues a chain, where the cut is
// least likely to hide a shape from a script, and past maxNesting in any case.
const (
	easyNesting = 72
	maxNesting  = 108
)

// The names of the constants of each enumeration, in order.
var (
	constantKindNames = [...]string{"int", "char", "string", "float"}
	typeKindNames     = [...]string{"abstract", "variant", "record", "open", "external"}
	varianceNames     = [...]string{"", "+", "-", "+-"}
	labelSigns        = [...]string{"", "~", "?"}
)

// EncodeJSON returns f as one line of JSON, in the form that docs/json.md
// describes. The tree must pass [ast.Check]. Nothing is lost.
func EncodeJSON(f *ast.File) (_ []byte, err error) {
	defer catch(&err)
	w := &jsonWriter{buf: make([]byte, 0, 4*estimate(f)), file: f.Name}
	w.raw(`{"node":"File","version":` + strconv.Itoa(jsonVersion) + `,"name":`)
	w.text(f.Name)
	w.raw(`,"interface":`)
	w.flag(f.Interface)
	w.raw(`,"items":`)
	writeNodes(w, f.Items)
	w.raw(`,"sigItems":`)
	writeNodes(w, f.SigItems)
	w.raw(`,"deep":[`)
	for i := 0; i < len(w.deep); i++ {
		w.comma(i)
		w.node(w.deep[i])
	}
	w.raw("]}\n")
	return w.buf, nil
}

// A jsonWriter appends JSON to a buffer. Its methods for nodes are generated.
type jsonWriter struct {
	buf       []byte
	file      string // which locations need not name
	nesting   int
	pathDepth int
	deep      []ast.Node
}

func (w *jsonWriter) raw(s string) { w.buf = append(w.buf, s...) }

func (w *jsonWriter) open(s string) {
	if cap(w.buf)-len(w.buf) < 512 { // doubling copies less than append's own growth
		w.buf = slices.Grow(w.buf, len(w.buf))
	}
	w.nesting++
	w.raw(s)
}

func (w *jsonWriter) close(c byte) {
	w.nesting--
	w.buf = append(w.buf, c)
}

func (w *jsonWriter) comma(index int) {
	if index > 0 {
		w.raw(",")
	}
}

// present writes null unless ok, and returns ok.
func (w *jsonWriter) present(ok bool) bool {
	if !ok {
		w.raw("null")
	}
	return ok
}

// postponed writes a reference in place of n, if n is nested too deeply.
func (w *jsonWriter) postponed(n ast.Node) bool {
	if w.nesting < easyNesting || w.nesting < maxNesting && !continuesChain(n) {
		return false
	}
	w.buf = fmt.Appendf(w.buf, `{"node":"Deep","index":%d}`, len(w.deep))
	w.deep = append(w.deep, n)
	return true
}

func continuesChain(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Let, *ast.Sequence, *ast.If, *ast.Match:
		return true
	case *ast.Construct:
		return n.Path.Is("::")
	}
	return false
}

func writeList[T any](w *jsonWriter, list []T, write func(*jsonWriter, T)) {
	w.open("[")
	for i, x := range list {
		w.comma(i)
		write(w, x)
	}
	w.close(']')
}

func writeNodes[N ast.Node](w *jsonWriter, list []N) {
	writeList(w, list, func(w *jsonWriter, n N) { w.node(n) })
}

func (w *jsonWriter) flag(b bool)             { w.buf = strconv.AppendBool(w.buf, b) }
func (w *jsonWriter) typeKind(k ast.TypeKind) { w.text(typeKindNames[k]) }
func (w *jsonWriter) variance(v ast.Variance) { w.text(varianceNames[v]) }

func (w *jsonWriter) label(l ast.Label) {
	if l.Kind == ast.NoLabel {
		l.Name = ""
	}
	w.text(labelSigns[l.Kind] + l.Name)
}

func (w *jsonWriter) text(s string) {
	if !utf8.ValidString(s) {
		w.raw(`{"hex":"`)
		w.buf = hex.AppendEncode(w.buf, []byte(s))
		w.raw(`"}`)
		return
	}
	w.raw(`"`)
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			w.buf = append(w.buf, '\\', c)
		case c == '\n':
			w.raw(`\n`)
		case c < ' ':
			w.buf = hex.AppendEncode(append(w.buf, `\u00`...), []byte{c})
		default:
			w.buf = append(w.buf, c)
		}
	}
	w.raw(`"`)
}

func (w *jsonWriter) loc(l ast.Loc) {
	if l.Equal(ast.Loc{}) {
		w.raw("[]")
		return
	}
	start, end := l.Start(), l.End()
	w.raw("[")
	for i, n := range [...]int{
		start.Line().Number, start.Column(), start.Offset(), end.Line().Number, end.Column(), end.Offset(),
	} {
		w.comma(i)
		w.buf = strconv.AppendInt(w.buf, int64(n), 10)
	}
	foreign := start.Line().File != w.file || end.Line().File != w.file
	if foreign || l.IsGhost() {
		w.raw(",")
		w.flag(l.IsGhost())
	}
	if foreign {
		w.raw(",")
		w.text(start.Line().File)
		w.raw(",")
		w.text(end.Line().File)
	}
	w.raw("]")
}

func (w *jsonWriter) meta(m *ast.Meta) {
	w.raw(`,"loc":`)
	w.loc(m.Loc)
	if m.Stack != nil {
		w.raw(`,"stack":[`)
		for i, s := 0, m.Stack; s != nil; i, s = i+1, s.Next {
			w.comma(i)
			w.loc(s.Loc)
		}
		w.raw("]")
	}
	w.raw(`,"attrs":`)
	writeNodes(w, m.Attrs)
}

func (w *jsonWriter) name(n ast.Name) {
	w.raw(`{"text":`)
	w.text(n.Text)
	w.raw(`,"loc":`)
	w.loc(n.Loc)
	w.raw("}")
}

func (w *jsonWriter) path(p ast.Path) { w.pathPart(&p, true) }

func (w *jsonWriter) pathPart(p *ast.Path, whole bool) {
	w.pathDepth++
	if w.pathDepth > ast.MaxDepth {
		pathTooLong(p)
	}
	w.raw(`{"name":`)
	w.text(p.Name)
	if whole || p.Loc != (ast.Loc{}) {
		w.raw(`,"loc":`)
		w.loc(p.Loc)
	}
	if p.NameLoc != nil {
		w.raw(`,"nameLoc":`)
		w.loc(*p.NameLoc)
	}
	if p.Prefix != nil {
		w.raw(`,"prefix":`)
		w.pathPart(p.Prefix, false)
	}
	if p.Arg != nil {
		w.raw(`,"arg":`)
		w.pathPart(p.Arg, false)
	}
	w.raw("}")
	w.pathDepth--
}

func (w *jsonWriter) constant(c ast.Constant) {
	w.raw(`{"kind":`)
	w.text(constantKindNames[c.Kind])
	w.raw(`,"text":`)
	w.text(c.Text)
	if c.Suffix != 0 {
		w.raw(`,"suffix":`)
		w.text(string([]byte{c.Suffix}))
	}
	if c.Quoted {
		w.raw(`,"delim":`)
		w.text(c.Delim)
	}
	w.raw(`,"loc":`)
	w.loc(c.Loc)
	if c.Kind == ast.StringConstant || c.TextLoc != (ast.Loc{}) {
		w.raw(`,"textLoc":`)
		w.loc(c.TextLoc)
	}
	w.raw("}")
}
