package deriving

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

var (
	keyAttr         = mapper.NewAttribute("deriving.yojson.key", mapper.String)
	nameAttr        = mapper.NewAttribute("deriving.yojson.name", mapper.String)
	jsonDefaultAttr = mapper.NewAttribute("deriving.yojson.default", mapper.Expr)
	encodingAttr    = mapper.NewAttribute("deriving.yojson.encoding", mapper.NewShape("`string or `number", decodeEncoding))

	strictOption = mapper.NewOption("strict", mapper.Bool, true)
	metaOption   = mapper.NewOption("meta", mapper.Bool, false)
	exnOption    = mapper.NewOption("exn", mapper.Bool, false)
)

// decodeEncoding reports whether e asks for a number to be written as a string.
func decodeEncoding(e ast.Expr) (asString, ok bool) {
	v, ok := e.(*ast.Variant)
	if !ok || v.Arg != nil {
		return false, false
	}
	return v.Tag == "string", v.Tag == "string" || v.Tag == "number"
}

// jsonDeriver returns a deriver for the directions that are not nil.
func (f *file) jsonDeriver(name string, encode, decode *function) *mapper.Deriver {
	attrs := []mapper.Rule{keyAttr, nameAttr, jsonDefaultAttr, encodingAttr}
	for _, fn := range []*function{encode, decode} {
		if fn != nil {
			attrs = append(attrs, fn.attributes...)
		}
	}
	d := f.deriver(name, []mapper.AnyOption{strictOption, metaOption, exnOption}, attrs, func(g *generator) {
		if encode != nil {
			g.defineJSON(encode, nil, func() ast.Expr {
				return g.Expr("invalid_arg $1", "to_yojson: Maybe a [@@deriving yojson] is missing when extending the type "+strings.Join(g.typePath(), "."))
			})
		}
		if decode != nil && exnOption.Get(g.Request) {
			g.defineJSON(decode, raisingWrapper(), g.mismatch)
		} else if decode != nil {
			g.defineJSON(decode, nil, g.mismatch)
		}
		if metaOption.Get(g.Request) {
			g.defineKeys()
		}
	})
	d.Extensions = true
	return d
}

// defineJSON is like [generator.define], and also takes extensible types and their extensions.
func (g *generator) defineJSON(fn *function, w *wrapper, unhandled func() ast.Expr) {
	if g.Request.Extension != nil {
		g.extend(fn, g.Request.Extension)
		return
	}
	for _, d := range g.Request.Decls {
		if d.Kind == ast.OpenKind {
			g.defineHook(fn, d, unhandled)
		}
	}
	g.define(fn, w)
}

// defineKeys emits, for each record, a module that lists its keys.
func (g *generator) defineKeys() {
	for _, d := range g.Request.Decls {
		g.Decl = d
		if d.Kind != ast.RecordKind {
			continue
		}
		name := g.Name(derive.Prefixed("Yojson_meta")(d.Name.Text))
		if g.InSignature {
			g.EmitSigItems(g.SigItems("module $1 : sig val keys : string list end", name)...)
			continue
		}
		var keys []string
		for _, s := range g.ReadDecl(d).Alternatives[0].Parts {
			keys = append(keys, g.key(s))
		}
		g.EmitItems(g.Items("module $1 = struct let keys = [$2...] end", name, keys)...)
	}
}

// jsonType returns the type of JSON values. In a structure it is open, and so fits
// every version of Yojson; a signature has to say which tags there are.
func (g *generator) jsonType() ast.Type {
	const common = "`Null | `Bool of bool | `Int of int | `Intlit of string | `Float of float | `String of string" +
		"| `Assoc of (string * 'json) list | `List of 'json list"
	switch {
	case !g.InSignature && !g.closedJSON:
		return g.Type("[> " + common + "] as 'json")
	case g.file.yojson3:
		return g.Type("[ " + common + "] as 'json")
	}
	return g.Type("[ " + common + "| `Tuple of 'json list | `Variant of string * 'json option ] as 'json")
}

// isJSON reports whether s is Yojson's own type.
func isJSON(s *derive.Shape) bool {
	return s.Path != nil && slices.Contains([]string{"Yojson.Safe.t", "Yojson.Safe.json"}, s.Path.String())
}

// key returns the name of a field in JSON.
func (g *generator) key(field *derive.Shape) string {
	if key, ok := keyAttr.Get(g.Context, field.Node); ok {
		return key
	}
	return field.Label
}

// jsonName returns the name of a constructor or a tag in JSON.
func (g *generator) jsonName(a *derive.Alternative) string {
	if name, ok := nameAttr.Get(g.Context, a.Node); ok {
		return name
	}
	return a.Name
}

// spread returns the tuple that is the argument of a tag, if it has one. Its parts
// follow the tag's name directly, as those of a constructor do.
func spread(a *derive.Alternative) *derive.Shape {
	if a.Form == derive.Tag && len(a.Parts) == 1 {
		if _, ok := a.Parts[0].Node.(*ast.TupleType); ok && a.Parts[0].Kind == derive.Composite {
			return a.Parts[0]
		}
	}
	return nil
}

func isOption(s *derive.Shape) bool { return s.Kind == derive.Composite && s.Name == "option" }

// integerModule returns the name of the module for s, a boxed integer, and whether s is
// written as a string.
func (g *generator) integerModule(s *derive.Shape) (module string, asString bool) {
	asString, _ = encodingAttr.Get(g.Context, s.Node)
	return strings.ToUpper(s.Name[:1]) + s.Name[1:], asString && s.Name != "int32"
}
