package cstruct

import (
	"fmt"
	"math"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

var lengthAttribute = mapper.NewAttribute("cstruct.len", mapper.Int)

// maxSize is the most bytes that a structure may have.
const maxSize = math.MaxInt32

// A layout says where the fields of a structure lie. There is no padding.
type layout struct {
	name   string
	fields []field // but for those whose name starts with an underscore, which only take up room
	size   int
}

type field struct {
	primitive
	label  string
	offset int
	count  int // of an array; 0 for a single number
}

func (f field) bytes() int { return f.size * max(f.count, 1) }

func readStruct(c *mapper.Context, d *ast.TypeDecl) (definition, error) {
	l, err := readLayout(c, d)
	if err != nil {
		return definition{}, err
	}
	names, err := marks(c, d)
	if err != nil {
		return definition{}, err
	}
	const orders = "[@@little_endian], [@@big_endian], [@@host_endian] or [@@bi_endian]"
	if len(names) != 1 {
		return definition{}, c.At(d).Errorf("A structure needs exactly one attribute: %s.", orders)
	}
	switch names[0].Text {
	case "little_endian":
		return l.accessors(c, "LE"), nil
	case "big_endian":
		return l.accessors(c, "BE"), nil
	case "host_endian":
		return l.accessors(c, "HE"), nil
	case "bi_endian":
		return definition{modules: []module{{"BE", l.accessors(c, "BE")}, {"LE", l.accessors(c, "LE")}}}, nil
	}
	return definition{}, ast.Errorf(names[0].Loc, "Unknown byte order %s: expected %s.", names[0].Text, orders)
}

func readLayout(c *mapper.Context, d *ast.TypeDecl) (*layout, error) {
	if d.Kind != ast.RecordKind {
		return nil, c.At(d).Errorf("[%%%%cstruct] needs a record type.")
	}
	l := &layout{name: d.Name.Text}
	taken := map[string]bool{}
	for _, decl := range d.Fields {
		f, err := readField(c.At(decl), decl)
		switch {
		case err != nil:
			return nil, err
		case taken[f.label]:
			return nil, c.At(decl).Errorf("The field %s is there twice.", f.label)
		case f.count > maxSize/f.size || f.bytes() > maxSize-l.size:
			return nil, c.At(decl).Errorf("A structure may have at most %d bytes.", maxSize)
		}
		f.offset = l.size
		l.size += f.bytes()
		if !strings.HasPrefix(f.label, "_") {
			taken[f.label] = true
			l.fields = append(l.fields, f)
		}
	}
	return l, nil
}

func readField(c *mapper.Context, decl *ast.FieldDecl) (field, error) {
	t, ok := decl.Type.(*ast.NamedType)
	if !ok || t.Path.Prefix != nil || len(t.Args) > 0 {
		return field{}, c.At(decl.Type).Errorf("Expected the name of a C type, such as uint16_t.")
	}
	p, err := findPrimitive(ast.Name{Text: t.Path.Name, Loc: t.Loc})
	if err != nil {
		return field{}, err
	}
	f := field{primitive: p, label: decl.Name.Text}
	for _, bearer := range []ast.Node{t, decl} {
		count, given := lengthAttribute.Get(c, bearer)
		switch {
		case !given:
		case f.count > 0:
			return field{}, c.Errorf("The field %s has two lengths.", f.label)
		case count <= 0:
			return field{}, c.Errorf("The length of the field %s must be at least 1.", f.label)
		default:
			f.count = count
		}
	}
	return f, nil
}

// accessors returns the values of a structure. Order names Cstruct's module for its byte order.
func (l *layout) accessors(c *mapper.Context, order string) definition {
	values := []value{{"sizeof_" + l.name, c.Type("int"), c.Expr("$1", l.size)}}
	for _, f := range l.fields {
		if f.count > 0 {
			values = append(values, l.arrayAccessors(c, f)...)
		} else {
			values = append(values, l.numberAccessors(c, f, order)...)
		}
	}
	return definition{values: append(values, l.dumps(c)...)}
}

func (l *layout) nameOf(verb string, f field) string { return verb + "_" + l.name + "_" + f.label }

func (l *layout) numberAccessors(c *mapper.Context, f field, order string) []value {
	module := ast.NewPath(c.Loc.Ghost(), "Cstruct")
	number := c.Type("char")
	if f.name != "char" {
		number = c.Type("$1", module.Dot(f.name))
	}
	if f.size > 1 {
		module = module.Dot(order)
	}
	return []value{
		{l.nameOf("get", f), c.Type("Cstruct.t -> $1", number),
			c.Expr("fun v -> $1 v $2", module.Dot("get_"+f.name), f.offset)},
		{l.nameOf("set", f), c.Type("Cstruct.t -> $1 -> unit", number),
			c.Expr("fun v x -> $1 v $2 x", module.Dot("set_"+f.name), f.offset)},
	}
}

func (l *layout) arrayAccessors(c *mapper.Context, f field) []value {
	start, length := f.offset, f.bytes()
	return []value{
		{l.nameOf("get", f), c.Type("Cstruct.t -> Cstruct.t"),
			c.Expr("fun v -> Cstruct.sub v $1 $2", start, length)},
		{l.nameOf("copy", f), c.Type("Cstruct.t -> string"),
			c.Expr("fun v -> Cstruct.to_string v ~off:$1 ~len:$2", start, length)},
		{l.nameOf("set", f), c.Type("string -> int -> Cstruct.t -> unit"),
			c.Expr("fun source from v -> Cstruct.blit_from_string source from v $1 $2", start, length)},
		{l.nameOf("blit", f), c.Type("Cstruct.t -> int -> Cstruct.t -> unit"),
			c.Expr("fun source from v -> Cstruct.blit source from v $1 $2", start, length)},
	}
}

// dumps returns the functions that show all the fields.
func (l *layout) dumps(c *mapper.Context) []value {
	buffer, v := c.Fresh("buffer"), c.Fresh("v")
	steps := []ast.Expr{c.Expr("ignore ($1 : Buffer.t); ignore ($2 : Cstruct.t)", buffer, v)}
	for _, f := range l.fields {
		contents := c.Expr("$1 $2", c.Name(l.nameOf("get", f)), v)
		steps = append(steps, c.Expr("$1 $2 $3 $4", f.dumper(c), buffer, f.heading(), contents))
	}
	toBuffer := "hexdump_" + l.name + "_to_buffer"
	show := c.Helper("hexdump", `fun name dump v ->
		let buffer = Buffer.create 128 in
		dump buffer v;
		print_endline (name ^ " = {\n" ^ Buffer.contents buffer ^ "\n}")`)
	return []value{
		{toBuffer, c.Type("Buffer.t -> Cstruct.t -> unit"), c.Expr("fun $1 $2 -> $3; $4...", buffer, v, steps[0], steps[1:])},
		{"hexdump_" + l.name, c.Type("Cstruct.t -> unit"),
			c.Expr("fun v -> $1 $2 $3 v", show, l.name, c.Name(toBuffer))},
	}
}

// heading returns the text before a field's value in a dump.
func (f field) heading() string {
	if f.count == 0 {
		return "  " + f.label + " = "
	}
	return fmt.Sprintf("  %s = <buffer %s_t[%d] %[1]s>", f.label, f.name, f.count)
}

// dumper returns the helper that adds a heading and the value of f to a buffer.
func (f field) dumper(c *mapper.Context) ast.Expr {
	switch {
	case f.count > 0:
		return c.Helper("dump_array",
			"fun buffer heading x -> Buffer.add_string buffer heading; Cstruct.hexdump_to_buffer buffer x")
	case f.name == "char":
		return c.Helper("dump_char", `fun buffer heading x -> Printf.bprintf buffer "%s%c\n" heading x`)
	case f.ocamlType == "int32":
		return c.Helper("dump_int32", `fun buffer heading x -> Printf.bprintf buffer "%s0x%lx\n" heading x`)
	case f.ocamlType == "int64":
		return c.Helper("dump_int64", `fun buffer heading x -> Printf.bprintf buffer "%s0x%Lx\n" heading x`)
	}
	return c.Helper("dump_int", `fun buffer heading x -> Printf.bprintf buffer "%s0x%x\n" heading x`)
}
