package yojsonconv

// This file derives of_yojson for all but records. The derived code has patterns only for
// well-formed input, and leaves it to helpers to work out which error is due. In each of
// those, source is the type's name for messages.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
	"github.com/graft/graft/passes/internal/conv"
)

// A reader writes functions that read JSON.
type reader struct{ *conv.Reader }

func newReader(g *derive.Generator) *reader {
	r := &reader{}
	r.Reader = format.NewReader(g, r.value, r.tags)
	return r
}

// value returns the code that reads a value of the shape s from json.
func (r *reader) value(s *derive.Shape, json ast.Expr) ast.Expr {
	switch {
	case r.IsOpaque(s), s.Kind == derive.Wildcard:
		return r.App(r.Constant("Ppx_yojson_conv_lib.Yojson_conv.opaque_of_yojson"), json)
	case r.IsUniversal(s):
		return r.App(r.Constant("Ppx_yojson_conv_lib.Yojson_conv_error.record_poly_field_value"), r.Source(), json)
	case s.Kind == derive.Arrow:
		return r.App(r.Constant("Ppx_yojson_conv_lib.Yojson_conv.fun_of_yojson"), json)
	case conv.IsAbstract(s):
		return r.App(r.Constant("Ppx_yojson_conv_lib.Yojson_conv_error.empty_type"), r.Source(), json)
	case !conv.IsConvertible(s):
		return r.Call(s, []ast.Expr{json})
	}
	switch t := s.Node.(type) {
	case *ast.TupleType:
		patterns, tuple := r.Parts(s.Alternatives[0])
		return r.Expr("match $1 with `List [$2...] -> $3 "+
			"| _ -> Ppx_yojson_conv_lib.Yojson_conv_error.tuple_of_size_n_expected $4 $5 $1",
			json, patterns, tuple, r.Source(), len(patterns))
	case *ast.VariantType:
		return r.OrNoMatch(r.tags(s.Alternatives, json), json)
	case *ast.TypeDecl:
		if t.Kind == ast.RecordKind {
			pattern, members := r.Variable("members")
			return r.Expr("match $1 with `Assoc $2 -> $3 "+
				"| _ -> Ppx_yojson_conv_lib.Yojson_conv_error.record_list_instead_atom $4 $1",
				json, pattern, r.record(s.Alternatives[0], members, json), r.Source())
		}
	}
	return r.variant(s.Alternatives, json)
}

// variant reads one of the constructors of an ordinary variant.
func (r *reader) variant(constructors []*derive.Alternative, json ast.Expr) ast.Expr {
	isRecord := func(a *derive.Alternative) bool { return a.Form == derive.InlineRecord }
	fail := r.App(r.badConstructor(), r.Source(),
		r.nameList(constructors, isConstant), r.nameList(constructors, takesArguments),
		r.nameList(constructors, isRecord), json)
	return r.Match(json, append(r.cases(constructors, json), r.Case("_ -> $1", fail)))
}

func isConstant(a *derive.Alternative) bool { return len(a.Parts) == 0 }

// takesArguments reports whether a is a constructor or a tag with arguments, which are no inline record.
func takesArguments(a *derive.Alternative) bool {
	return len(a.Parts) > 0 && (a.Form == derive.Constructor || a.Form == derive.Tag)
}

func isInherited(a *derive.Alternative) bool { return a.Form == derive.Inherit }

// names returns the names in JSON of the alternatives that fit.
func (r *reader) names(alternatives []*derive.Alternative, fits func(*derive.Alternative) bool) (names []string) {
	for _, a := range alternatives {
		if fits(a) {
			names = append(names, nameOf(r.Generator, a))
		}
	}
	return names
}

// nameList returns those names as a list of strings.
func (r *reader) nameList(alternatives []*derive.Alternative, fits func(*derive.Alternative) bool) ast.Expr {
	var texts []ast.Expr
	for _, name := range r.names(alternatives, fits) {
		texts = append(texts, r.Text(name))
	}
	return r.Expr("[$1...]", texts)
}

// cases returns the cases that read the constructors or tags from json. If [@name] gives
// several the same name, one with arguments hides those after it, but for a constant tag.
func (r *reader) cases(alternatives []*derive.Alternative, json ast.Expr) (cases []*ast.Case) {
	hidden := map[string]bool{}
	for _, a := range alternatives {
		name := nameOf(r.Generator, a)
		c := r.caseFor(a, name, json) // even if it is hidden, its errors are reported
		if !hidden[name] || a.Form == derive.Tag && isConstant(a) {
			cases = append(cases, c)
		}
		hidden[name] = hidden[name] || takesArguments(a)
	}
	return cases
}

// caseFor returns the case that reads a constructor or a tag, written as name.
func (r *reader) caseFor(a *derive.Alternative, name string, json ast.Expr) *ast.Case {
	if a.Form == derive.InlineRecord {
		pattern, members := r.Variable("members")
		return r.Case("`List [`String $1; `Assoc $2] -> $3", name, pattern, r.record(a, members, json))
	}
	var patterns []ast.Pattern
	var value ast.Expr
	if tuple := splicedTuple(a); tuple != nil {
		patterns, value = r.Parts(tuple.Alternatives[0])
		value = r.Construct(a, []ast.Expr{value})
	} else {
		patterns, value = r.Parts(a)
	}
	return r.Case("`List [`String $1; $2...] -> $3", name, patterns, value)
}

// tags reads a polymorphic variant, and raises No_variant_match for a tag that is none of its rows.
func (r *reader) tags(rows []*derive.Alternative, json ast.Expr) ast.Expr {
	return r.tagsFrom(0, rows, json)
}

// tagsFrom tries the rows from start on, in order: an inherited type alone, and a run of
// tags in one match. A tag that lacks its arguments, or that has some and takes none, may
// still be an inherited type's. So it is an error only once all the rows have failed.
func (r *reader) tagsFrom(start int, rows []*derive.Alternative, json ast.Expr) ast.Expr {
	rest := rows[start:]
	own := r.names(rows, func(a *derive.Alternative) bool { return !isInherited(a) })
	length := slices.IndexFunc(rest, isInherited)
	if length == 0 {
		inherited := r.Construct(rest[0], []ast.Expr{r.PartialValue(rest[0].Parts[0], json)})
		if len(rest) == 1 && len(own) == 0 {
			return inherited
		}
		return r.OrElse(inherited, r.tagsFrom(start+1, rows, json))
	}

	fail := r.App(r.badTag(), r.Source(), r.nameList(rows, takesArguments), json)
	var cases []*ast.Case
	var otherTag ast.Expr
	if length < 0 {
		cases = append(r.cases(rest, json), r.Case("`List (`String $1 :: _) -> $2", r.oneOf(own), fail))
		otherTag = r.Constant("Ppx_yojson_conv_lib.Yojson_conv_error.no_variant_match ()")
	} else {
		cases = r.cases(rest[:length], json)
		if names := r.names(rest[:length], takesArguments); len(names) > 0 {
			cases = append(cases, r.Case("`List (`String $1 :: _ :: _) -> $2", r.oneOf(names), fail))
		}
		otherTag = r.tagsFrom(start+length, rows, json)
	}
	return r.Match(json, append(cases, r.Case("`List (`String _ :: _) -> $1", otherTag), r.Case("_ -> $1", fail)))
}

// oneOf returns the pattern for any of some strings.
func (r *reader) oneOf(names []string) ast.Pattern {
	pattern := r.Pattern("$1", names[0])
	for _, name := range names[1:] {
		pattern = r.Pattern("$1 | $2", pattern, name)
	}
	return pattern
}

// badConstructor raises the error for JSON that fits none of the constructors. The lists have
// the names of those with no arguments, those with some, and those with an inline record.
func (r *reader) badConstructor() ast.Expr {
	return r.Helper("bad_constructor", "fun source constants others records json -> "+
		"let module Error = Ppx_yojson_conv_lib.Yojson_conv_error in "+
		"match json with "+
		"| `List (`String name :: _) when List.mem name others -> Error.stag_incorrect_n_args source name json "+
		"| `List (`String name :: _) when List.mem name constants -> Error.stag_no_args source json "+
		"| `String name when List.mem name others || List.mem name records -> Error.stag_takes_args source json "+
		"| `List (`List _ :: _) -> Error.nested_list_invalid_sum source json "+
		"| `List [] -> Error.empty_list_invalid_sum source json "+
		"| _ -> Error.unexpected_stag source json")
}

// badTag raises the error for JSON that has no tag, or a known tag with the wrong arguments.
// Others has the names of the tags that take arguments.
func (r *reader) badTag() ast.Expr {
	return r.Helper("bad_tag", "fun source others json -> "+
		"let module Error = Ppx_yojson_conv_lib.Yojson_conv_error in "+
		"match json with "+
		"| `List [`String _] -> Error.ptag_takes_args source json "+
		"| `List (`String name :: _) when List.mem name others -> Error.ptag_incorrect_n_args source name json "+
		"| `List (`String _ :: _) -> Error.ptag_no_args source json "+
		"| `List (`List _ :: _) -> Error.nested_list_invalid_poly_var source json "+
		"| `List [] -> Error.empty_list_invalid_poly_var source json "+
		"| _ -> Error.unexpected_stag source json")
}
