package sexpconv

// This file reads the attributes of sexp_grammar, and puts their tags on grammars.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

var (
	customAttr = mapper.NewAttribute("sexp_grammar.custom", mapper.Expr)
	anyAttr    = mapper.NewAttribute("sexp_grammar.any", mapper.Optional(mapper.String, "ANY"))
	tagAttr    = mapper.NewAttribute("sexp_grammar.tag", mapper.NewShape("KEY = VALUE; …", decodeTags))
	tagsAttr   = mapper.NewAttribute("sexp_grammar.tags", mapper.Expr)

	docTagsOption = mapper.NewOption("tags_of_doc_comments", mapper.Bool, false)
)

type tag struct{ key, value ast.Expr }

// decodeTags takes key = value; key = value apart.
func decodeTags(e ast.Expr) (tags []tag, ok bool) {
	for e != nil {
		first := e
		e = nil
		if sequence, ok := first.(*ast.Sequence); ok {
			first, e = sequence.First, sequence.Rest
		}
		var t tag
		if !mapper.Match(first, "$1 = $2", &t.key, &t.value) {
			return nil, false
		}
		tags = append(tags, t)
	}
	return tags, true
}

// tagsOf returns the tags that are written out on n, and then an expression for a list of more, or nil.
func (d *describer) tagsOf(n ast.Node) (tags []tag, more ast.Expr) {
	for _, attr := range n.Attributes() {
		if !d.docTags || attr.Name.Text != "ocaml.doc" && attr.Name.Text != "doc" {
			continue
		}
		if text, ok := ast.StringValue(ast.PayloadExpr(attr.Payload)); ok {
			key := d.Constant("Sexplib0.Sexp_grammar.doc_comment_tag")
			tags = append(tags, tag{key, d.Expr("Sexplib0.Sexp.Atom $1", text)})
		}
	}
	written, _ := tagAttr.Get(d.Context, n)
	tags = append(tags, written...)
	more, _ = tagsAttr.Get(d.Context, n)
	for more != nil {
		var t tag
		var rest ast.Expr
		if mapper.Match(more, "[]") {
			return tags, nil
		}
		if !mapper.Match(more, "($1, $2) :: $3", &t.key, &t.value, &rest) {
			break
		}
		tags, more = append(tags, t), rest
	}
	return tags, more
}

// tagGrammar puts the tags of the type t on its grammar.
func (d *describer) tagGrammar(t ast.Type, grammar ast.Expr) ast.Expr {
	tags, more := d.tagsOf(t)
	if more != nil {
		grammar = d.Expr("Sexplib0.Sexp_conv.sexp_grammar_with_tags $1 ~tags:$2", grammar, more)
	}
	for _, t := range slices.Backward(tags) {
		grammar = d.Expr("Sexplib0.Sexp_grammar.Tagged { key = $1; value = $2; grammar = $3 }", t.key, t.value, grammar)
	}
	return grammar
}

// tagItem puts the tags of n, a field or a constructor, on the item that describes it.
func (d *describer) tagItem(n ast.Node, item ast.Expr) ast.Expr {
	tags, more := d.tagsOf(n)
	item = d.Expr("Sexplib0.Sexp_grammar.No_tag $1", item)
	if more != nil {
		item = d.Expr("Sexplib0.Sexp_conv.sexp_grammar_with_tag_list $1 ~tags:$2", item, more)
	}
	for _, t := range slices.Backward(tags) {
		item = d.Expr("Sexplib0.Sexp_grammar.Tag { key = $1; value = $2; grammar = $3 }", t.key, t.value, item)
	}
	return item
}
