package codec

// This file reads what only the answer of a pass may have besides a tree: templates, fresh
// names, and the keys by which it speaks to the driver.

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/graft/graft/ast"
)

// A Quoter makes the nodes of templates, and fresh names, for one file.
type Quoter interface {
	// Fill is the method of mapper.Context that kind names, at loc. Items and SigItems give an *ast.File.
	Fill(kind, text string, loc ast.Loc, args []any) (ast.Node, error)
	// Fresh returns a new name that starts with stem, if one can.
	Fresh(stem string) (name string, ok bool)
}

// An Answer is what a pass has written as JSON.
type Answer struct {
	Tree       *ast.File
	Cookies    map[string]ast.Expr // that it sets
	Reads      []string            // the files that it depends on
	Persistent bool                // it can take one file after another
}

// DecodeAnswer is like [DecodeJSON], for the output of a pass. It has q fill the templates.
func DecodeAnswer(data []byte, q Quoter) (*Answer, error) { return decodeJSON(data, q) }

// A freshName is how a script asks for a name. Equal ones get the same name.
type freshName struct{ stem, id string }

// templateKinds lists what a template can be, by the names of the methods of mapper.Context.
var templateKinds = []string{
	"Expr", "Pattern", "Type", "Items", "SigItems", "ModuleExpr", "ModuleType",
	"Case", "Binding", "ConstructorDecl", "FieldDecl", "Row",
}

func (r *jsonReader) needQuoter(at int, what string) {
	if r.quoter == nil {
		r.fail(at, "only a pass that graft runs can write %s", what)
	}
}

// cookies reads an object whose values have the forms of a template's arguments.
func (r *jsonReader) cookies(at int) map[string]ast.Expr {
	r.needQuoter(at, "cookies")
	cookies := map[string]ast.Expr{}
	for k := r.first(at); k > 0; k = r.next(at, k) {
		value, err := r.quoter.Fill("Expr", "$1", ast.Loc{}, []any{r.argument(k + 1)})
		if err != nil {
			r.expected(k+1, "an expression")
		}
		cookies[r.key(k)] = value.(ast.Expr)
	}
	for _, name := range slices.Sorted(maps.Keys(cookies)) {
		if errs := ast.Check(cookies[name]); len(errs) > 0 {
			r.fail(r.find(at, name), "%s", errs[0].Message)
		}
	}
	return cookies
}

func (r *jsonReader) isFresh(at int) bool { return r.kind(at) == '{' && r.find(at, "fresh") > 0 }

// fresh reads {"fresh": STEM, "id": …}.
func (r *jsonReader) fresh(at int) string {
	r.needQuoter(at, "a fresh name")
	r.only(at, "fresh", "id")
	stem := r.need(at, "fresh")
	if r.kind(stem) != '"' {
		r.expected(stem, "a string")
	}
	wanted := freshName{stem: r.key(stem)}
	switch id := r.find(at, "id"); {
	case id == 0:
	case r.kind(id) == '"':
		wanted.id = strconv.Quote(r.key(id))
	default:
		wanted.id = strconv.Itoa(r.integer(id))
	}
	if r.freshNames[wanted] == "" {
		name, ok := r.quoter.Fresh(wanted.stem)
		if !ok {
			r.expected(stem, "the start of a name")
		}
		r.freshNames[wanted] = name
	}
	return r.freshNames[wanted]
}

// readTemplate reads a template that stands for one node of a category.
func readTemplate[N ast.Node](r *jsonReader, at int, category string) N {
	kind := category
	if category == "Item" || category == "SigItem" {
		kind += "s"
	}
	if !slices.Contains(templateKinds, kind) {
		r.fail(at, "a template cannot stand for a %s", category)
	}
	nodes := r.template(at, kind)
	if len(nodes) != 1 {
		r.fail(at, "the template has %d items, where only one can stand", len(nodes))
	}
	return nodes[0].(N)
}

// kindInList returns the kind of template that stands among elements of the type, if their
// own reader does not take it.
func kindInList[T any]() string {
	switch any((*T)(nil)).(type) {
	case *ast.Item:
		return "Items"
	case *ast.SigItem:
		return "SigItems"
	case **ast.Case:
		return "Case"
	case **ast.Binding:
		return "Binding"
	case **ast.ConstructorDecl:
		return "ConstructorDecl"
	case **ast.FieldDecl:
		return "FieldDecl"
	}
	return ""
}

func (r *jsonReader) isTemplate(at int) bool {
	name := r.find(at, "node")
	return name > 0 && r.text(name) == "Template"
}

// template reads {"node": "Template", "text": …, "args": […]}. Only items can be more or less than one node.
func (r *jsonReader) template(at int, kind string) (nodes []ast.Node) {
	r.needQuoter(at, "a template")
	r.only(at, "node", "text", "args", "kind", "loc")
	if stated := r.find(at, "kind"); stated > 0 && r.text(stated) != kind {
		r.expected(stated, strconv.Quote(kind))
	}
	var loc ast.Loc
	outer := r.enter(at, &loc)
	text := r.text(r.need(at, "text"))
	var args []any
	if list := r.find(at, "args"); list > 0 {
		args = r.arguments(list, text)
	}
	filled, err := r.quoter.Fill(kind, text, r.near, args)
	if err != nil {
		r.fail(at, "the template %.200q cannot be filled as %s: %v", text, kind, err)
	}
	r.near = outer
	f, isItems := filled.(*ast.File)
	if !isItems {
		return []ast.Node{filled}
	}
	for _, item := range f.Items {
		nodes = append(nodes, item)
	}
	for _, item := range f.SigItems {
		nodes = append(nodes, item)
	}
	return nodes
}

var holeText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[0-9]+`) })

// arguments reads those of a template. One that fills several holes is charged to the budget
// for each, since templates within each other could double the tree at every level.
func (r *jsonReader) arguments(list int, text string) []any {
	uses := map[int]int{}
	for _, hole := range holeText().FindAllString(text, -1) {
		number, _ := strconv.Atoi(hole[1:]) // the parser refuses one that is too large
		uses[number]++
	}
	number := 0
	return readList(r, list, func(r *jsonReader, at int) any {
		number++
		before := r.budget
		arg := r.argument(at)
		size := r.after(at) - at + before - r.budget
		r.budget -= size * max(uses[number]-1, 0)
		if r.budget < 0 {
			r.fail(at, "the templates expand to more than %d times the size of the text", budgetPerByte)
		}
		return arg
	})
}

// argument reads what fills a hole, as the value that mapper.Context.Expr takes for it.
func (r *jsonReader) argument(at int) any {
	r.descend(at, &r.depth)
	defer func() { r.depth-- }()
	switch r.kind(at) {
	case '"':
		return r.text(at)
	case 't', 'f':
		return r.flag(at)
	case 'n':
		r.expected(at, "an argument")
	case '[':
		var list []any
		for _, element := range readList(r, at, (*jsonReader).argument) {
			if items, ok := element.([]any); ok { // of a template
				list = append(list, items...)
			} else {
				list = append(list, element)
			}
		}
		return list
	case '{':
		return r.objectArgument(at)
	}
	if !strings.ContainsAny(r.source(at), ".eE") {
		return r.integer(at)
	}
	number, err := strconv.ParseFloat(r.source(at), 64)
	if err != nil {
		r.expected(at, "a number")
	}
	return number
}

func (r *jsonReader) objectArgument(at int) any {
	has := func(key string) bool { return r.find(at, key) > 0 }
	switch {
	case has("node"):
		return r.nodeArgument(at)
	case has("hex"):
		return r.text(at)
	case has("kind"):
		return r.constant(at)
	case has("text"), has("fresh"):
		return r.name(at)
	case has("name"), has("prefix"):
		return r.path(at)
	case has("path"):
		r.only(at, "path")
		return r.path(r.find(at, "path"))
	}
	r.fail(at, `an argument needs one of the keys "node", "text", "path", "fresh" and "kind"`)
	return nil
}

func (r *jsonReader) nodeArgument(at int) any {
	at, name := r.resolve(at)
	if name != "Template" {
		return r.readNamed(at, name)
	}
	kind := "Expr"
	if stated := r.find(at, "kind"); stated > 0 {
		kind = templateKinds[r.choice(stated, templateKinds)]
	}
	nodes := r.template(at, kind)
	if kind != "Items" && kind != "SigItems" {
		return nodes[0]
	}
	items := make([]any, len(nodes))
	for i, n := range nodes {
		items[i] = n
	}
	return items
}
