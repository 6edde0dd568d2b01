package binprot

// Each type has two readers. The second, __bin_read_t__, is for a polymorphic variant whose
// tag has been read already: a type that inherits t tries it, and goes on to its other rows
// if it raises No_variant_match. For any other type it raises a read error.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

func reader() *derive.Function {
	return &derive.Function{
		Name:      derive.Around("bin_read_", ""),
		Args:      []string{"buf", "~pos_ref"},
		Signature: signature("Read", "reader"),
		Code:      read,
		Functors:  true,
		GADTs:     true, // tagSize refuses them
	}
}

func afterTagName(typeName string) string { return "__bin_read_" + typeName + "__" }

func afterTagSignature(g *derive.Generator, t, _ ast.Type) ast.Type {
	return g.Type("(int -> $1) Bin_prot.Read.reader", t)
}

func defineReaders(g *derive.Generator) {
	if g.InSignature {
		for _, d := range g.Request.Decls {
			declareReaders(g, d)
		}
		return
	}
	g.Function = reader()
	defineReadFunctions(g)
	defineRecords(g, readerName, readerRecord)
}

func defineReadFunctions(g *derive.Generator) {
	var refusals, afterTags, reads []derive.Value
	for _, d := range g.Request.Decls {
		params, functions := g.BindParams(d)
		s := g.ReadDecl(d)
		second := derive.Value{Name: afterTagName(d.Name.Text), Decl: d, Body: g.Fun(params, afterTag(g, s))}
		if hasTags(s) {
			second.Type = annotation(g, d, afterTagSignature)
			afterTags = append(afterTags, second)
		} else {
			second.Type = g.TypeOf(d, afterTagSignature)
			refusals = append(refusals, second)
		}
		if !isPolymorphicVariant(s) {
			reads = append(reads, definition(g, d, params, s))
			continue
		}
		reads = append(reads, derive.Value{
			Name: g.Function.Name(d.Name.Text),
			Decl: d,
			Type: annotation(g, d, g.Function.Signature),
			Body: g.Fun(params, withTag(g, g.App(valueOf(g, afterTagName), functions...))),
		})
	}
	if reads[0].Type == nil {
		g.MarkUsed()
	}
	g.EmitEach(refusals...)
	if g.IsRecursive() {
		g.Emit(true, append(afterTags, reads...)...)
		return
	}
	g.Emit(false, afterTags...)
	g.Emit(false, reads...)
}

// hasTags reports whether s may be a polymorphic variant.
func hasTags(s *derive.Shape) bool {
	if s.Kind == derive.Named {
		return s.Path.Prefix == nil || s.Path.Prefix.String() != "Bin_prot.Read"
	}
	return isPolymorphicVariant(s)
}

// afterTag returns the second reader for s.
func afterTag(g *derive.Generator, s *derive.Shape) ast.Expr {
	switch {
	case s.Kind == derive.Variable:
		return g.Expr(`fun _ ~pos_ref _ ->
			Bin_prot.Common.raise_read_error (Bin_prot.Common.ReadError.Silly_type $1) !pos_ref`, typeName(g))
	case !hasTags(s):
		return g.App(g.Helper("no_tags", `fun name ->
			Sys.opaque_identity (fun _ ~pos_ref _ -> Bin_prot.Common.raise_variant_wrong_type name !pos_ref)`),
			ast.NewString(g.Loc.Ghost(), typeName(g)))
	case isPlainName(g, s):
		return g.ValueFor(*s.Path, afterTagName)
	}
	patterns, args := g.Variables("arg", 3)
	body := readTagged(g, s, args[:2], args[2])
	return g.Expr("fun $1 ~pos_ref:$2 $3 -> $4", patterns[0], patterns[1], patterns[2], body)
}

// withTag returns the reader that reads a tag and goes on with the second reader.
func withTag(g *derive.Generator, second ast.Expr) ast.Expr {
	return g.Expr(`fun buf ~pos_ref ->
		let tag = Bin_prot.Read.bin_read_variant_int buf ~pos_ref in
		try $1 buf ~pos_ref tag with Bin_prot.Common.No_variant_match ->
			Bin_prot.Common.raise_read_error (Bin_prot.Common.ReadError.Variant $2) !pos_ref`, second, typeName(g))
}

// readTagged returns the code that reads the rest of a value of s, after its tag.
func readTagged(g *derive.Generator, s *derive.Shape, args []ast.Expr, tag ast.Expr) ast.Expr {
	if s.Kind == derive.Named {
		return g.Expr("$1 $2", g.CallWith(s, g.ValueFor(*s.Path, afterTagName), args), tag)
	}
	var rest ast.Expr // tries the rows that follow
	var cases []*ast.Case
	closeCases := func() {
		if len(cases) == 0 {
			return
		}
		if rest == nil {
			rest = g.Expr("raise Bin_prot.Common.No_variant_match")
		}
		slices.Reverse(cases)
		rest = g.Match(tag, append(cases, g.Case("_ -> $1", rest)))
		cases = nil
	}
	for _, a := range slices.Backward(s.Alternatives) {
		if a.Form == derive.Tag {
			cases = append(cases, g.Case("$1 -> $2", derive.TagHash(a.Name), readParts(g, a, args)))
			continue
		}
		closeCases()
		if a.Parts[0].Kind != derive.Named {
			return g.Call(a.Parts[0], args) // reports it
		}
		inherited := g.Construct(a, []ast.Expr{readTagged(g, a.Parts[0], args, tag)})
		if rest != nil {
			inherited = g.Expr("try $1 with Bin_prot.Common.No_variant_match -> $2", inherited, rest)
		}
		rest = inherited
	}
	closeCases()
	return rest
}

func read(g *derive.Generator, s *derive.Shape, args []ast.Expr) ast.Expr {
	buf, pos := args[0], args[1]
	switch {
	case isAbstract(s):
		return g.Expr("Bin_prot.Common.raise_read_error (Bin_prot.Common.ReadError.Empty_type $1) !$2",
			typeName(g), pos)
	case isUniversal(g, s):
		return g.Expr("Bin_prot.Common.raise_read_error (Bin_prot.Common.ReadError.Poly_rec_bound $1) !$2",
			typeName(g), pos)
	case s.Kind != derive.Composite || s.IsPrivate():
		return g.Call(s, args)
	case isPolymorphicVariant(s):
		pattern, tag := g.Variable("tag")
		return g.Expr(`let $1 = Bin_prot.Read.bin_read_variant_int $2 ~pos_ref:$3 in
			try $4 with Bin_prot.Common.No_variant_match -> Bin_prot.Common.raise_variant_wrong_type $5 !$3`,
			pattern, buf, pos, readTagged(g, s, args, tag), typeName(g))
	}
	bytes := tagSize(g, s)
	if bytes == 0 {
		return readParts(g, s.Alternatives[0], args)
	}
	var cases []*ast.Case
	for i, a := range s.Alternatives {
		cases = append(cases, g.Case("$1 -> $2", i, readParts(g, a, args)))
	}
	badTag := g.Helper("bad_tag",
		"fun name pos_ref -> Bin_prot.Common.raise_read_error (Bin_prot.Common.ReadError.Sum_tag name) !pos_ref")
	cases = append(cases, g.Case("_ -> $1 $2 $3", badTag, typeName(g), pos))
	return g.Match(g.Expr("$1 $2 ~pos_ref:$3", tagFunction(g, "Read", bytes), buf, pos), cases)
}

// readParts returns the code that reads the parts of a in order, and builds the value.
func readParts(g *derive.Generator, a *derive.Alternative, args []ast.Expr) ast.Expr {
	patterns, parts := g.Variables("v", len(a.Parts))
	bound := a.Parts
	// The last part needs no variable, unless it is a polymorphic field, whose value must be generalised.
	if last := len(bound) - 1; last >= 0 && (bound[last].Field == nil || !contains[*ast.PolyType](bound[last].Field)) {
		parts[last] = g.Apply(bound[last], args...)
		bound = bound[:last]
	}
	e := g.Construct(a, parts)
	for i, part := range slices.Backward(bound) {
		e = g.Let(patterns[i], g.Apply(part, args...), e)
	}
	return e
}

func inlineRead(g *derive.Generator, t ast.Type) ast.Expr {
	g.Function = reader()
	s := g.Read(t)
	if isPolymorphicVariant(s) {
		return withTag(g, afterTag(g, s))
	}
	return g.Closure(s)
}
