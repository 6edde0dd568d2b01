// Package binprot replaces ppx_bin_prot: it derives the sizers, writers, readers and
// shapes of Jane Street's binary protocol.
package binprot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Pass serves [@@deriving bin_io], its four parts, and the forms such as [%bin_read: t].
var Pass = &mapper.Pass{
	Name:  "bin_prot",
	Doc:   "[@@deriving bin_io] and [%bin_read: t], as ppx_bin_prot",
	Setup: setup,
}

func setup(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	rules := newRules()
	return func(*mapper.Context) []mapper.Rule { return rules }
}

func newRules() []mapper.Rule {
	localize := mapper.NewOption("localize", mapper.Bool, false)
	shapeOptions := newShapeOptions()
	shape := derive.New("bin_shape", func(g *derive.Generator) {
		g.MarkUsed()
		defineShapes(g, shapeOptions)
	})
	shape.Options = shapeOptions.all()
	write := derive.New("bin_write", func(g *derive.Generator) { defineWriters(g, localize.Get(g.Request)) })
	write.Options = []mapper.AnyOption{localize}
	// This is no alias. Its shape hides that of an earlier bin_shape, options and all, and digests depend on that.
	all := derive.New("bin_io", func(g *derive.Generator) {
		if g.InSignature && includeBinable(g, localize.Get(g.Request)) {
			return
		}
		defineShapes(g, shapeOptions)
		defineWriters(g, localize.Get(g.Request))
		defineReaders(g)
		defineClasses(g)
	})
	all.Options = append(shapeOptions.all(), localize)
	return []mapper.Rule{
		all, shape, write, derive.New("bin_read", defineReaders), derive.New("bin_type_class", defineClasses),
		inline("bin_shape", inlineShape),
		inline("bin_digest", inlineDigest),
		inline("bin_size", inlineFunction(sizer(""))),
		inline("bin_size_local", inlineFunction(sizer(localSuffix))),
		inline("bin_write", inlineFunction(writer(""))),
		inline("bin_write_local", inlineFunction(writer(localSuffix))),
		inline("bin_writer", inlineWriter),
		inline("bin_read", inlineRead),
		inline("bin_reader", inlineReader),
		inline("bin_type_class", inlineClass),
	}
}

// An inlineForm returns the code for [%name: t].
type inlineForm func(g *derive.Generator, t ast.Type) ast.Expr

func inline(name string, form inlineForm) mapper.Rule {
	return mapper.ExprExtension(name, mapper.Type, func(c *mapper.Context, t ast.Type) (ast.Expr, error) {
		g := derive.NewInline(c, name)
		return g.Quiet(form(g, t)), nil
	})
}

func inlineFunction(fn *derive.Function) inlineForm {
	return func(g *derive.Generator, t ast.Type) ast.Expr {
		g.Function = fn
		return g.Closure(g.Read(t))
	}
}

// definition returns the function being written, for d, whose shape is s. Where it is
// that of another type, it is only a second name for that.
func definition(g *derive.Generator, d *ast.TypeDecl, params []ast.Pattern, s *derive.Shape) derive.Value {
	v := derive.Value{Name: g.Function.Name(d.Name.Text), Decl: d, Type: annotation(g, d, g.Function.Signature)}
	if isPlainName(g, s) && len(params) == 0 {
		v.Body = g.Closure(s)
	} else {
		v.Body = g.Lambda(params, s)
	}
	return v
}

// isPlainName reports whether the functions for s are mere names, outside any let rec.
func isPlainName(g *derive.Generator, s *derive.Shape) bool {
	if s.Kind != derive.Named || len(s.Args) > 0 || g.IsRecursive() {
		return false
	}
	return s.Path.Prefix == nil || s.Path.Prefix.Arg == nil
}

// annotation returns the type of a function for d. Abbreviations of polymorphic variants get
// none, so that a writer also takes fewer tags, and a reader's result may join more.
func annotation(g *derive.Generator, d *ast.TypeDecl, result derive.Signature) ast.Type {
	for _, other := range g.Request.Decls {
		if other.Kind != ast.AbstractKind || other.Private || !contains[*ast.VariantType](other) {
			return g.TypeOf(d, result)
		}
	}
	return nil
}

func contains[N ast.Node](root ast.Node) bool {
	for range ast.All[N](root) {
		return true
	}
	return false
}

// typeName returns the name of the type at hand, for run-time errors.
func typeName(g *derive.Generator) string {
	if g.Decl == nil {
		return "<anonymous type>"
	}
	return g.QualifiedName(g.Decl)
}

// isAbstract reports whether s is the definition of an abstract type, which is taken to have no values.
func isAbstract(s *derive.Shape) bool {
	_, isDecl := s.Node.(*ast.TypeDecl)
	return isDecl && s.Kind == derive.Other
}

// isUniversal reports whether s is a variable that a polymorphic field binds.
func isUniversal(g *derive.Generator, s *derive.Shape) bool {
	if s.Kind != derive.Variable || s.Param != nil || g.Decl == nil {
		return false
	}
	for t := range ast.All[*ast.PolyType](g.Decl) {
		if slices.ContainsFunc(t.Vars, func(v ast.Name) bool { return v.Text == s.Name }) {
			return true
		}
	}
	return false
}

func isPolymorphicVariant(s *derive.Shape) bool {
	_, ok := s.Node.(*ast.VariantType)
	return ok && s.Kind == derive.Composite
}

// tagSize returns how many bytes tell the alternatives of s apart.
func tagSize(g *derive.Generator, s *derive.Shape) int {
	d, isDecl := s.Node.(*ast.TypeDecl)
	switch {
	case isPolymorphicVariant(s):
		return 4
	case !isDecl || d.Kind != ast.VariantKind:
		return 0
	}
	for _, c := range d.Constructors {
		if c.Result != nil {
			g.Fail(c, "the constructor "+c.Name.Text+", which states its result type", "GADTs are not supported.")
			break
		}
	}
	if len(d.Constructors) > 1<<16 {
		g.Fail(d, "a type of more than 65536 constructors", "Split the type.")
	}
	if len(d.Constructors) > 1<<8 {
		return 2
	}
	return 1
}

// tagFunction returns the function of Bin_prot.Read or Bin_prot.Write for a tag of that many bytes.
func tagFunction(g *derive.Generator, module string, bytes int) ast.Expr {
	kind := "variant_int"
	if bytes < 4 {
		kind = fmt.Sprintf("int_%dbit", 8*bytes)
	}
	return ast.NewIdent(g.Loc.Ghost(), "Bin_prot", module, "bin_"+strings.ToLower(module)+"_"+kind)
}
