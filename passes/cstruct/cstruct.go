// Package cstruct is the pass that writes accessors for C structures and enumerations in a
// Cstruct.t, as ppx_cstruct does:
//
//	[%%cstruct type header = { magic : uint32_t; name : uint8_t [@len 8] } [@@big_endian]]
//	[%%cenum type kind = Data [@id 1] | Ack [@@uint8_t]]
package cstruct

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass expands [%%cstruct …] and [%%cenum …], in structures and signatures.
var Pass = &mapper.Pass{
	Name: "cstruct",
	Doc:  "[%%cstruct type t = { … }] and [%%cenum type t = …] write accessors for a Cstruct.t",
	Rules: []mapper.Rule{
		mapper.ItemExtension("cstruct", mapper.Raw, inStructure(readStruct)),
		mapper.SigItemExtension("cstruct", mapper.Raw, inSignature(readStruct)),
		mapper.ItemExtension("cenum", mapper.Raw, inStructure(readEnum)),
		mapper.SigItemExtension("cenum", mapper.Raw, inSignature(readEnum)),
	},
}

// A definition is what an extension stands for: a type, values, or modules of values.
type definition struct {
	decl    *ast.TypeDecl
	values  []value
	modules []module
}

type value struct {
	name string
	typ  ast.Type
	body ast.Expr
}

type module struct {
	name string
	definition
}

// A reader makes the definition for a type declaration.
type reader func(*mapper.Context, *ast.TypeDecl) (definition, error)

func (read reader) fromPayload(c *mapper.Context, payload ast.Payload) (definition, error) {
	var decls []*ast.TypeDecl
	if items, err := mapper.Items.Decode(ast.Name{}, payload); err == nil && len(items) == 1 {
		if item, ok := items[0].(*ast.TypeItem); ok {
			decls = item.Decls
		}
	} else if items, err := mapper.SigItems.Decode(ast.Name{}, payload); err == nil && len(items) == 1 {
		if item, ok := items[0].(*ast.TypeSigItem); ok { // as type%cstruct gives in a signature
			decls = item.Decls
		}
	}
	if len(decls) != 1 {
		return definition{}, c.Errorf("This extension needs the declaration of one type.")
	}
	return read(c, decls[0])
}

func inStructure(read reader) func(*mapper.Context, ast.Payload) ([]ast.Item, error) {
	return func(c *mapper.Context, payload ast.Payload) ([]ast.Item, error) {
		d, err := read.fromPayload(c, payload)
		return d.items(c), err
	}
}

func inSignature(read reader) func(*mapper.Context, ast.Payload) ([]ast.SigItem, error) {
	return func(c *mapper.Context, payload ast.Payload) ([]ast.SigItem, error) {
		d, err := read.fromPayload(c, payload)
		return d.sigItems(c), err
	}
}

func (d definition) items(c *mapper.Context) (items []ast.Item) {
	if d.decl != nil {
		items = append(items, &ast.TypeItem{Loc: d.decl.Loc, Decls: []*ast.TypeDecl{d.decl}})
	}
	for _, v := range d.values {
		items = append(items, c.Items(`let[@ocaml.warning "-32"] $1 = $2`, c.Name(v.name), v.body)...)
	}
	for _, m := range d.modules {
		items = append(items, c.Items("module $1 = struct $2... end", c.Name(m.name), m.items(c))...)
	}
	return items
}

func (d definition) sigItems(c *mapper.Context) (items []ast.SigItem) {
	if d.decl != nil {
		items = append(items, &ast.TypeSigItem{Loc: d.decl.Loc, Decls: []*ast.TypeDecl{d.decl}})
	}
	for _, v := range d.values {
		items = append(items, c.SigItems("val $1 : $2", c.Name(v.name), v.typ)...)
	}
	for _, m := range d.modules {
		items = append(items, c.SigItems("module $1 : sig $2... end", c.Name(m.name), m.sigItems(c))...)
	}
	return items
}

// marks returns the attributes of d that are not documentation. None may have a payload.
func marks(c *mapper.Context, d *ast.TypeDecl) (names []ast.Name, _ error) {
	for _, attr := range d.Attrs {
		if strings.HasPrefix(attr.Name.Text, "ocaml.") {
			continue
		}
		if _, err := mapper.Empty.Decode(attr.Name, attr.Payload); err != nil {
			return nil, err
		}
		names = append(names, attr.Name)
	}
	if len(d.Params) > 0 {
		return nil, c.At(d).Errorf("This type cannot have parameters.")
	}
	return names, nil
}

// A primitive is one of C's types of integer. Signed ones are read as unsigned.
type primitive struct {
	name      string // as in Cstruct's functions
	size      int    // in bytes
	ocamlType string
	suffix    byte // of its literals, and in formats
}

var primitives = [...]primitive{
	{"char", 1, "char", 0},
	{"uint8", 1, "int", 0},
	{"uint16", 2, "int", 0},
	{"uint32", 4, "int32", 'l'},
	{"uint64", 8, "int64", 'L'},
}

func findPrimitive(name ast.Name) (primitive, error) {
	bare := strings.TrimSuffix(name.Text, "_t")
	i := slices.IndexFunc(primitives[:], func(p primitive) bool { return p.name == bare || p.name == "u"+bare })
	if i < 0 {
		return primitive{}, ast.Errorf(name.Loc,
			"Unknown type %s: expected char, uint8_t, uint16_t, uint32_t or uint64_t.", name.Text)
	}
	return primitives[i], nil
}
