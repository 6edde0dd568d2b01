package lambda

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/stdlib"
)

func (k Kind) String() string {
	return [...]string{
		Any: "any", Int: "int", Float: "float", String: "string",
		Int32: "int32", Int64: "int64", Nativeint: "nativeint", NoFloat: "value",
	}[k]
}

// suffix returns k as it follows a name, where it says something.
func (k Kind) suffix(separator string) string {
	if k == Any || k == NoFloat {
		return ""
	}
	return separator + k.String()
}

// Text returns a constant in OCaml's syntax, with blocks as [tag: fields], or a variable's name.
func (v *Var) Text() string { return v.text(8) }

func (v *Var) text(depth int) string {
	c := v.Const
	switch {
	case c == nil:
		return v.Name + "/" + strconv.Itoa(int(v.ID))
	case c.Code != nil:
		return "&" + c.Code.Name
	case v.Kind == Float:
		return fmt.Sprintf("%#v", c.Float())
	case v.Kind == Int || v.Kind.Boxed():
		return strconv.FormatInt(c.Int, 10) + map[Kind]string{Int32: "l", Int64: "L", Nativeint: "n"}[v.Kind]
	case v.Kind == String:
		return strconv.Quote(c.Text)
	case len(c.Fields) == 0:
		return "@" + strconv.Itoa(int(c.Offset))
	case depth == 0:
		return "…"
	}
	text := "[" + strconv.Itoa(int(c.Tag)) + ":"
	for _, f := range c.Fields[:min(len(c.Fields), 2*depth)] {
		text += " " + f.text(depth-1)
	}
	if len(c.Fields) > 2*depth {
		text += " …"
	}
	return text + "]"
}

// InLibrary reports whether f is none of the program's own functions.
func (f *Function) InLibrary() bool { return f.Line == nil || stdlib.IsFile(f.Line.File) }

// Fprint writes ordered functions as text, with those in them. Of the library's it
// writes only the headings there, and their code at the end.
func Fprint(w io.Writer, fns ...*Function) error {
	p := printer{out: bufio.NewWriter(w), numbers: map[*Var]int{}}
	for _, f := range fns {
		p.function(f, "")
	}
	p.inLibrary = true
	if len(p.library) > 0 {
		fmt.Fprintln(p.out, "\nlibrary:")
	}
	for _, f := range p.library {
		p.function(f, "")
	}
	return p.out.Flush()
}

type printer struct {
	out     *bufio.Writer
	numbers map[*Var]int // unlike IDs, distinct across functions

	library   []*Function // left for the end
	inLibrary bool
}

func (p *printer) name(v *Var) string {
	if v.Const != nil {
		return v.Text()
	}
	if p.numbers[v] == 0 {
		p.numbers[v] = len(p.numbers) + 1
	}
	return v.Name + "/" + strconv.Itoa(p.numbers[v])
}

func (p *printer) list(vars []*Var, kinds bool) string {
	parts := make([]string, len(vars))
	for i, v := range vars {
		parts[i] = p.name(v)
		if kinds {
			parts[i] += v.Kind.suffix(":")
		}
	}
	return strings.Join(parts, " ")
}

func (p *printer) function(f *Function, indent string) {
	name := f.Name
	if f.Self != nil {
		name = p.name(f.Self)
	}
	if indent != "" && !p.inLibrary && f.InLibrary() {
		p.library = append(p.library, f)
		fmt.Fprintf(p.out, "%sfunction %s …\n", indent, name)
		return
	}
	fmt.Fprintf(p.out, "%sfunction %s (%s)%s\n", indent, name, p.list(f.Params, true), f.Result.suffix(" : "))
	inner := indent
	if len(indent) < 80 { // deeper text would be quadratic
		inner += "    "
	}
	for _, b := range f.Blocks {
		if b != f.Entry {
			label := fmt.Sprintf("b%d %s", b.Index, p.list(b.Params, true))
			fmt.Fprintf(p.out, "%s  %s:\n", indent, strings.TrimSpace(label))
		}
		for _, in := range b.Code {
			if in.Op != Closure {
				fmt.Fprintf(p.out, "%s%s\n", inner, p.instr(in))
				continue
			}
			for _, g := range in.Fns {
				p.function(g, inner)
			}
		}
		fmt.Fprintf(p.out, "%s%s\n", inner, p.end(b))
	}
}

func (p *printer) instr(in *Instr) string {
	text := in.Op.String() + in.Kind.suffix(".")
	switch in.Op {
	case Make, MakeMutable, Field, Get, Set, HasTag:
		text += "[" + strconv.Itoa(int(in.Aux)) + "]"
	case Prim:
		text = in.Primitive().Name
	case CallDirect:
		text += " " + in.Fns[0].Name
	case GetGlobal, SetGlobal:
		text += " " + in.Global.Name + "@" + strconv.Itoa(int(in.Global.Offset))
	}
	text = strings.TrimSpace(text + " " + p.list(in.Args, false))
	if in.Dst == nil {
		return text
	}
	return p.name(in.Dst) + in.Dst.Kind.suffix(":") + " = " + text
}

var endNames = [...]string{
	Unreachable: "unreachable", Return: "return", Raise: "raise", Jump: "jump", If: "if", Switch: "switch",
	Try: "try", EndTry: "endtry", TailCall: "tail",
}

func (p *printer) end(b *Block) string {
	var text strings.Builder
	text.WriteString(endNames[b.End])
	if b.Test != nil {
		text.WriteString(" (" + p.instr(b.Test) + ")")
	} else if b.Arg != nil {
		text.WriteString(" " + p.name(b.Arg))
	}
	for i, e := range b.Edges {
		text.WriteByte(' ')
		if i < len(b.Values) {
			fmt.Fprintf(&text, "%d:", b.Values[i])
		}
		fmt.Fprintf(&text, "b%d", e.To.Index)
		if len(e.Args) > 0 {
			text.WriteString("(" + p.list(e.Args, false) + ")")
		}
	}
	return text.String()
}
