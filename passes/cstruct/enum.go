package cstruct

import (
	"math"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

var idAttribute = mapper.NewAttribute("cenum.id", mapper.NewShape("an integer literal", decodeID))

// decodeID reads an integer of any width. As in OCaml, one that is not decimal may use the sign bit.
func decodeID(e ast.Expr) (int64, bool) {
	literal, ok := e.(*ast.Literal)
	if !ok || literal.Value.Kind != ast.IntConstant {
		return 0, false
	}
	text := strings.ReplaceAll(literal.Value.Text, "_", "")
	if !strings.ContainsAny(text, "xXoObB") {
		id, err := strconv.ParseInt(text, 10, 64)
		return id, err == nil
	}
	digits, negative := strings.CutPrefix(text, "-")
	bits, err := strconv.ParseUint(digits, 0, 64)
	if negative {
		bits = -bits
	}
	return int64(bits), err == nil
}

// An enum is a variant type whose constructors have numbers.
type enum struct {
	primitive
	decl *ast.TypeDecl // without the attributes that this pass reads
	ids  []ast.Constant
}

func readEnum(c *mapper.Context, d *ast.TypeDecl) (definition, error) {
	if len(d.Constructors) == 0 {
		return definition{}, c.At(d).Errorf("[%%%%cenum] needs a variant type.")
	}
	names, err := marks(c, d)
	if err != nil {
		return definition{}, err
	}
	withSexp := len(names) == 2 && names[1].Text == "sexp"
	if len(names) != 1 && !withSexp {
		return definition{}, c.At(d).Errorf("An enumeration needs its width, as in [@@uint8_t], and may then have [@@sexp].")
	}
	e := &enum{decl: &ast.TypeDecl{Meta: documented(d), Name: d.Name, Kind: ast.VariantKind}}
	e.primitive, err = findPrimitive(names[0])
	if err == nil {
		err = e.number(c, d.Constructors)
	}
	if err != nil {
		return definition{}, err
	}
	values := e.conversions(c)
	if withSexp {
		values = append(values, e.sexpConversions(c)...)
	}
	return definition{decl: e.decl, values: values}, nil
}

// documented returns the place of n, and of its attributes only the documentation.
func documented(n ast.Node) ast.Meta {
	meta := ast.Meta{Loc: n.Location()}
	if doc := ast.FindAttribute(n, "ocaml.doc"); doc != nil {
		meta.Attrs = []*ast.Attribute{doc}
	}
	return meta
}

// number gives each constructor its id, or else the number after that of the one before.
func (e *enum) number(c *mapper.Context, constructors []*ast.ConstructorDecl) error {
	id := int64(-1)
	for _, k := range constructors {
		if len(k.Args)+len(k.Fields) > 0 || k.Result != nil {
			return c.At(k).Errorf("A constructor of an enumeration has no arguments.")
		}
		id++
		if given, ok := idAttribute.Get(c, k); ok {
			id = given
		}
		constant := ast.Constant{Kind: ast.IntConstant, Suffix: e.suffix, Text: strconv.FormatInt(id, 10)}
		switch {
		case e.name == "char" && (id < 0 || id > math.MaxUint8), e.size == 4 && (id < math.MinInt32 || id > math.MaxUint32):
			return c.At(k).Errorf("The id %d does not fit in %s_t.", id, e.name)
		case e.name == "char":
			constant = ast.Constant{Kind: ast.CharConstant, Text: string([]byte{byte(id)})}
		case e.size == 4:
			constant.Text = strconv.Itoa(int(int32(id)))
		}
		constant.Loc = c.Loc.Ghost()
		e.ids = append(e.ids, constant)
		e.decl.Constructors = append(e.decl.Constructors, &ast.ConstructorDecl{Meta: documented(k), Name: k.Name})
	}
	return nil
}

func (e *enum) conversions(c *mapper.Context) []value {
	var ofInt, toInt, toString, ofString []*ast.Case
	meta := ast.Meta{Loc: c.Loc.Ghost()}
	seen := map[string]bool{}
	for i, k := range e.decl.Constructors {
		constructor, id := c.Name(k.Name.Text), e.ids[i]
		if !seen[id.Text] { // of two constructors with one id, the first is read
			seen[id.Text] = true
			ofInt = append(ofInt, c.Case("$1 -> Some $2", &ast.LiteralPattern{Meta: meta, Value: id}, constructor))
		}
		toInt = append(toInt, c.Case("$1 -> $2", constructor, &ast.Literal{Meta: meta, Value: id}))
		toString = append(toString, c.Case("$1 -> $2", constructor, k.Name.Text))
		ofString = append(ofString, c.Case("$1 -> Some $2", k.Name.Text, constructor))
	}
	name := e.decl.Name.Text
	t, number := c.Type("$1", c.Name(name)), c.Type(e.ocamlType)
	return []value{
		{"int_to_" + name, c.Type("$1 -> $2 option", number, t), c.Expr("function $1... | _ -> None", ofInt)},
		{name + "_to_int", c.Type("$1 -> $2", t, number), c.Expr("function $1...", toInt)},
		{"compare_" + name, c.Type("$1 -> $1 -> int", t),
			c.Expr("fun a b -> compare ($1 a) ($1 b)", c.Name(name+"_to_int"))},
		{name + "_to_string", c.Type("$1 -> string", t), c.Expr("function $1...", toString)},
		{"string_to_" + name, c.Type("string -> $1 option", t), c.Expr("function $1... | _ -> None", ofString)},
	}
}

func (e *enum) sexpConversions(c *mapper.Context) []value {
	name := e.decl.Name.Text
	t := c.Type("$1", c.Name(name))
	read := c.Helper("enum_of_sexp", `fun of_string sexp ->
		let fail message = raise (Sexplib.Pre_sexp.Of_sexp_error (Failure message, sexp)) in
		match sexp with
		| Sexplib.Sexp.List _ -> fail "expected Atom, got List"
		| Sexplib.Sexp.Atom text -> match of_string text with Some x -> x | None -> fail "unable to parse enum string"`)
	return []value{
		{"sexp_of_" + name, c.Type("$1 -> Sexplib.Sexp.t", t),
			c.Expr("fun x -> Sexplib.Sexp.Atom ($1 x)", c.Name(name+"_to_string"))},
		{name + "_of_sexp", c.Type("Sexplib.Sexp.t -> $1", t),
			c.Expr("fun sexp -> $1 $2 sexp", read, c.Name("string_to_"+name))},
	}
}
