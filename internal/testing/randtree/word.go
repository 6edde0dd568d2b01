package randtree

import (
	"reflect"
	"strings"

	"github.com/graft/graft/ast"
)

// word fills v if it is a name, a literal or a location, and reports whether it was.
func (g *generator) word(v reflect.Value, field string) bool {
	switch v := v.Addr().Interface().(type) {
	case *ast.Meta:
		v.Loc = g.loc()
		if g.depth > 0 && g.oneIn(7) {
			g.depth--
			v.Attrs = draw[[]*ast.Attribute](g, "min=1")
			g.depth++
		}
	case *ast.Loc:
		*v = g.loc()
	case *string:
		*v = g.name(field)
	case *ast.Name:
		*v = ast.Name{Text: g.name(field), Loc: g.loc()}
	case *ast.Path:
		*v = g.path(field)
	case *ast.Label:
		v.Kind = pick(g, ast.NoLabel, ast.NoLabel, ast.NoLabel, ast.Labelled, ast.Optional)
		if v.Kind != ast.NoLabel {
			v.Name = g.lower()
		}
	case *ast.Constant:
		*v = g.constant()
	default:
		return false
	}
	return true
}

// loc returns one of two places: their order sways the printer's choice of sugar.
func (g *generator) loc() ast.Loc {
	pos := g.line.At(g.below(2))
	return ast.Span(pos, pos)
}

func (g *generator) lower() string {
	switch {
	case !g.oneIn(8):
		return pick(g, "a", "b", "a'", "_x", "e1")
	case g.version >= ast.OCaml503:
		return pick(g, "effect", "let", "mod", "true", "été")
	case g.version >= ast.OCaml502:
		return pick(g, "effect", "let", "mod", "true")
	}
	return "effect"
}

func (g *generator) upper() string { return pick(g, "A", "M", "B'") }

func (g *generator) operator() string {
	return pick(g, "+", "-", "-.", "*", "**", "=", "<", ">", "|>", "@", "||", "or", "&&", ":=", "!=", "%", "lsl",
		"!", "!!", "~-", "~-.", "~+", "?|", "##", "let*", "and+", ".%()", ".%[]<-", ".@{;..}", ".%(;..)<-")
}

func (g *generator) text() string {
	return pick(g, "a", "", " doc ", "\"", "'\"'", "|}", "|x}", "a\nb", "\r\n", "*)",
		"(* a *)", "{|", "\\", "\xff\x00é", "/*", "*")
}

// name returns a name that suits the field.
func (g *generator) name(field string) string {
	switch field {
	case "Ident.Path", "VarPattern.Name", "AliasPattern.Name", "ValueDecl.Name":
		if g.oneIn(4) {
			return g.operator()
		}
	case "Construct.Path", "ConstructPattern.Path", "ConstructorDecl.Name",
		"ExtensionConstructor.Name", "ExtensionConstructor.Rebind":
		return pick(g, "A", "B'", "::", "::", "[]", "()", "true")
	case "LetModule.Name", "UnpackPattern.Name", "ModuleBinding.Name", "ModuleDecl.Name", "FunctorParam.Name":
		return pick(g, "M", "A", "_")
	case "IdentModule.Path", "AliasModuleType.Path", "OpenPath.Path", "OpenPattern.Path",
		"OpenType.Path", "ModuleSubst.Name",
		"ModuleSubst.Path", "ModuleWith.Path", "ModuleWith.Module", "FunctorType.Name":
		return g.upper()
	case "Variant.Tag", "VariantPattern.Tag", "TagRow.Tag", "VariantType.Present",
		"VarType.Name", "IdentModuleType.Path",
		"ModuleTypeDecl.Name", "ModuleTypeWith.Path", "Package.Path":
		return pick(g, g.upper, g.lower)()
	case "Attribute.Name", "Extension.Name":
		return pick(g, "a", "A.b", "let.or", "effect")
	case "Part.Label", "PatternPart.Label", "TypePart.Label":
		if g.version < ast.OCaml504 || !g.oneIn(3) {
			return ""
		}
	case "Annotation.Vars":
		return pick(g, "t", "u") // they must differ from the type variables
	case "ValueDecl.Primitives":
		return g.text()
	case "TypeDecl.External":
		return ""
	}
	return g.lower()
}

func (g *generator) path(field string) ast.Path {
	name := g.name(field)
	if !g.oneIn(4) || name == "[]" || name == "()" || name == "true" {
		return ast.NewPath(g.loc(), name)
	}
	prefix := ast.NewPath(g.loc(), g.upper())
	switch field {
	case "NamedType.Path", "SubclassType.Path", "TagsPattern.Path", "IdentModuleType.Path", "NamedClassType.Path",
		"Package.Path", "ModuleWith.Module", "ModuleSubst.Path", "TypeExtension.Path", "OpenType.Path":
		if g.oneIn(2) {
			prefix = ast.Path{Loc: prefix.Loc, Prefix: &ast.Path{Name: "F"}, Arg: &ast.Path{Name: prefix.Name}}
		}
	}
	return prefix.Dot(name)
}

// callee returns a function that the printer may have sugar for.
func (g *generator) callee() ast.Expr {
	if g.oneIn(4) {
		module := pick(g, "Array", "String", "Bigarray.Array1", "Bigarray.Array2", "Bigarray.Genarray")
		parts := strings.Split(module+pick(g, ".get", ".set"), ".")
		return ast.NewIdent(g.loc(), parts[0], parts[1:]...)
	}
	return ast.NewIdent(g.loc(), g.operator())
}

func (g *generator) constant() ast.Constant {
	c := ast.Constant{Kind: ast.ConstantKind(g.below(4)), Loc: g.loc()}
	switch c.Kind {
	case ast.IntConstant:
		c.Text, c.Suffix = pick(g, "1", "-1", "0xFF", "0b1_0"), pick[byte](g, 0, 0, 'L')
	case ast.FloatConstant:
		c.Text, c.Suffix = pick(g, "1.", "-2.5", "1e-3", "0x1p4"), pick[byte](g, 0, 0, 'g')
		if g.loose && g.oneIn(2) {
			c.Text = "1"
		}
	case ast.CharConstant:
		c.Text = pick(g, "a", "'", "\"", "\\", "\n", "\xff")
	default:
		c.Text, c.TextLoc = g.text(), c.Loc
		delim := pick(g, "", "x")
		fits := !strings.Contains(c.Text, "|"+delim+"}")
		c.Quoted = g.oneIn(2) && (fits || g.loose)
		if c.Quoted {
			c.Delim = delim
		}
	}
	return c
}
