package printer

import (
	"fmt"
	"io"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// DumpOptions adjusts [Dump]. The zero value is ocamlc's default.
type DumpOptions struct {
	NoLocations bool // as with -dno-locations
}

// Dump writes f byte for byte as ocamlc 5.3 does under -dparsetree. Syntax from
// later versions gets lines in the same style. The tree must pass [ast.Check].
func Dump(w io.Writer, f *ast.File, opts DumpOptions) error {
	d := &dumper{w: w, locations: !opts.NoLocations, buf: make([]byte, 0, dumpChunk+dumpChunk/8)}
	if f.Interface {
		dumpList(d, 0, f.SigItems, (*dumper).sigItem)
	} else {
		dumpList(d, 0, f.Items, (*dumper).item)
	}
	d.end()
	d.flush()
	return d.err
}

const (
	dumpChunk = 32 << 10 // bytes gathered for one Write

	// Indentation wraps around, which keeps the dump of a deep tree linear.
	dumpIndent = "                                                                        "
)

// A dumper is the state of one dump. In its methods, i is the level of
// indentation. The layout is irregular, down to missing newlines, where
// ocamlc's is.
type dumper struct {
	w         io.Writer
	buf       []byte
	err       error
	locations bool

	// Most of a dump is positions, and neighbours share a line: this holds
	// "file[number,start+" for recent lines.
	prefixes [16]struct {
		line *ast.Line
		text []byte
	}
}

func (d *dumper) flush() {
	if d.err == nil {
		_, d.err = d.w.Write(d.buf)
	}
	d.buf = d.buf[:0]
}

// start begins a line.
func (d *dumper) start(i int, s string) *dumper {
	if len(d.buf) >= dumpChunk {
		d.flush()
	}
	d.buf = append(append(d.buf, dumpIndent[:2*i%len(dumpIndent)]...), s...)
	return d
}

func (d *dumper) text(s string) *dumper {
	d.buf = append(d.buf, s...)
	return d
}

func (d *dumper) end() { d.buf = append(d.buf, '\n') }

func (d *dumper) line(i int, s string) { d.start(i, s).end() }

// word writes s between quotes, with no escapes.
func (d *dumper) word(s string) *dumper { return d.text(`"`).text(s).text(`"`) }

// escaped writes s as OCaml's %S does.
func (d *dumper) escaped(s string) *dumper {
	b := append(d.buf, '"')
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case ' ' <= c && c <= '~':
			b = append(b, c)
		case c == '\b' || c == '\t' || c == '\n' || c == '\r':
			b = append(b, '\\', "btn..r"[c-'\b'])
		default:
			b = append(b, '\\', '0'+c/100, '0'+c/10%10, '0'+c%10)
		}
	}
	d.buf = append(b, '"')
	return d
}

// A dumpFlag holds the words for false and for true.
type dumpFlag struct{ off, on string }

var (
	dumpRec      = dumpFlag{"Nonrec", "Rec"}
	dumpOpen     = dumpFlag{"Closed", "Open"}
	dumpMutable  = dumpFlag{"Immutable", "Mutable"}
	dumpPrivate  = dumpFlag{"Public", "Private"}
	dumpVirtual  = dumpFlag{"Concrete", "Virtual"}
	dumpOverride = dumpFlag{"Fresh", "Override"}
	dumpDown     = dumpFlag{"Up", "Down"}
)

func (d *dumper) flag(words *dumpFlag, on bool) *dumper {
	if on {
		return d.text(words.on)
	}
	return d.text(words.off)
}

func (d *dumper) loc(l ast.Loc) *dumper {
	if !d.locations {
		return d
	}
	start, end := l.Start(), l.End()
	d.text("(").position(start, true)
	d.text("..").position(end, start.Line().File != end.Line().File)
	d.text(")")
	if l.IsGhost() {
		d.text(" ghost")
	}
	return d
}

func (d *dumper) position(p ast.Pos, withFile bool) {
	line := p.Line()
	prefix := &d.prefixes[uint(line.Number)%uint(len(d.prefixes))]
	if prefix.line != line {
		b := append(append(prefix.text[:0], line.File...), '[')
		if line.Number != -1 {
			b = append(strconv.AppendInt(b, int64(line.Number), 10), ',')
			b = append(strconv.AppendInt(b, int64(line.Start), 10), '+')
		}
		prefix.line, prefix.text = line, b
	}
	text, n := prefix.text, p.Column()
	if !withFile {
		text = text[len(line.File):]
	}
	if line.Number == -1 {
		n = p.Offset()
	}
	b := append(d.buf, text...)
	switch {
	case uint(n) < 10:
		d.buf = append(b, '0'+byte(n), ']')
	case uint(n) < 100:
		d.buf = append(b, '0'+byte(n)/10, '0'+byte(n)%10, ']')
	default:
		d.buf = append(strconv.AppendInt(b, int64(n), 10), ']')
	}
}

func (d *dumper) name(n *ast.Name) *dumper { return d.word(n.Text).text(" ").loc(n.Loc) }

func (d *dumper) path(p *ast.Path) *dumper {
	if m := p.Prefix; m != nil && m.Prefix == nil && p.Arg == nil { // M.x, without String's allocations
		return d.text(`"`).text(m.Name).text(".").text(p.Name).text(`" `).loc(p.Loc)
	}
	return d.word(p.String()).text(" ").loc(p.Loc)
}

func (d *dumper) nameLine(i int, n ast.Name) { d.start(i, "").name(&n).end() }

func (d *dumper) pathLine(i int, p *ast.Path) { d.start(i, "").path(p).end() }

func (d *dumper) wordLine(i int, s string) { d.start(i, "").word(s).end() }

// head writes a node's category, location and attributes.
func (d *dumper) head(i int, category string, m *ast.Meta) {
	d.start(i, category).loc(m.Loc).end()
	d.attributes(i, m.Attrs)
}

func (d *dumper) label(i int, l ast.Label) {
	switch l.Kind {
	case ast.Labelled:
		d.start(i, "Labelled ").word(l.Name).end()
	case ast.Optional:
		d.start(i, "Optional ").word(l.Name).end()
	default:
		d.line(i, "Nolabel")
	}
}

// partLabel writes the label of a tuple's part, if it has one.
func (d *dumper) partLabel(i int, label string) {
	if label != "" {
		d.label(i, ast.Label{Kind: ast.Labelled, Name: label})
	}
}

func (d *dumper) typeVars(vars []ast.Name) *dumper {
	for _, v := range vars {
		switch {
		case len(v.Text) >= 2 && v.Text[1] == '\'':
			d.text(" ' ")
		case token.IsKeyword(v.Text, int(ast.OCaml503)):
			d.text(` '\#`)
		case v.Text == "_":
			d.text(" ")
		default:
			d.text(" '")
		}
		d.text(v.Text)
	}
	return d
}

func (d *dumper) constant(i int, c *ast.Constant) {
	d.start(i, "constant ").loc(c.Loc).end()
	i++
	switch c.Kind {
	case ast.IntConstant:
		d.start(i, "PConst_int (").number(c)
	case ast.FloatConstant:
		d.start(i, "PConst_float (").number(c)
	case ast.CharConstant:
		const hex = "0123456789abcdef"
		d.start(i, "PConst_char ")
		d.buf = append(d.buf, hex[c.Text[0]>>4], hex[c.Text[0]&15])
	case ast.StringConstant:
		if c.Quoted {
			d.start(i, "PConst_string (").escaped(c.Text).text(",").loc(c.TextLoc).
				text(",Some ").escaped(c.Delim).text(")")
		} else {
			d.start(i, "PConst_string(").escaped(c.Text).text(",").loc(c.TextLoc).text(",None)")
		}
	}
	d.end()
}

func (d *dumper) number(c *ast.Constant) {
	d.text(c.Text)
	if c.Suffix == 0 {
		d.text(",None)")
		return
	}
	d.text(",Some ")
	d.buf = append(d.buf, c.Suffix, ')')
}

func (d *dumper) attributes(i int, attrs []*ast.Attribute) {
	for _, a := range attrs {
		d.start(i+1, "attribute ").word(a.Name.Text).end()
		d.payload(i+2, a.Payload)
	}
}

func (d *dumper) floating(i int, tag string, a *ast.Attribute) {
	d.start(i, tag).word(a.Name.Text).end()
	d.payload(i, a.Payload)
}

// extension writes an extension, with the attributes of the item that it is.
func (d *dumper) extension(i int, tag string, x *ast.Extension, attrs ...*ast.Attribute) {
	d.start(i, tag).word(x.Name.Text).end()
	d.attributes(i, attrs)
	d.payload(i, x.Payload)
}

func (d *dumper) payload(i int, p ast.Payload) {
	switch p := p.(type) {
	case *ast.ItemsPayload:
		dumpList(d, i, p.Items, (*dumper).item)
	case *ast.SigPayload:
		dumpList(d, i, p.SigItems, (*dumper).sigItem)
	case *ast.TypePayload:
		d.typ(i, p.Type)
	case *ast.PatternPayload:
		d.pattern(i, p.Pattern)
		d.guard(i, p.Guard)
	default:
		dumpUnknown(p)
	}
}

func dumpList[T any](d *dumper, i int, list []T, each func(*dumper, int, T)) {
	if len(list) == 0 {
		d.line(i, "[]")
		return
	}
	d.line(i, "[")
	for _, x := range list {
		each(d, i+1, x)
	}
	d.line(i, "]")
}

// some writes whether an option is present, and returns that. Its contents
// belong one level deeper.
func (d *dumper) some(i int, present bool) bool {
	if present {
		d.line(i, "Some")
	} else {
		d.line(i, "None")
	}
	return present
}

func dumpOption[T comparable](d *dumper, i int, x T, each func(*dumper, int, T)) {
	var none T
	if d.some(i, x != none) {
		each(d, i+1, x)
	}
}

func dumpUnknown(n ast.Node) { panic(fmt.Sprintf("printer.Dump: unexpected %T", n)) }
