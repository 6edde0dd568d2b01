package inlinetest

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/mapper"
)

const (
	expectTestName = "expect_test"
	computedName   = "name" // as in let%test [%name e] = …
)

// testNames are the extensions that are tests, or hold some.
var testNames = [...]string{"inline_test.test", "inline_test.test_unit", "inline_test.test_module", expectTestName}

func isTestName(name string) bool {
	return slices.Contains(testNames[:], name) || slices.Contains(testNames[:], "inline_test."+name)
}

func isTest(n ast.Node) bool {
	item, ok := n.(*ast.ExtensionItem)
	return ok && isTestName(item.Ext.Name.Text)
}

// A test is what follows let%test: NAME = body.
type test struct {
	name    ast.Expr // nil for _
	tags    []string
	binding *ast.Binding // nil for module%test
}

func tagsOf(c *mapper.Context, n ast.Node) []string {
	tags, _ := mapper.NewAttribute("tags", mapper.ListOf(mapper.String)).Get(c, n)
	return tags
}

func readTest(c *mapper.Context, items []ast.Item) (test, error) {
	malformed := c.Errorf(`A test is written let%%test "name" = …, or let%%test _ = ….`)
	if len(items) != 1 {
		return test{}, malformed
	}
	let, ok := items[0].(*ast.ValueItem)
	if !ok || let.Rec || len(let.Bindings) != 1 {
		return test{}, malformed
	}
	b := let.Bindings[0]
	t := test{binding: b, tags: tagsOf(c, b.Pattern)}
	if mapper.Match(b.Pattern, "_") {
		return t, nil
	}
	if name, ok := b.Pattern.(*ast.LiteralPattern); ok && name.Value.Kind == ast.StringConstant {
		t.name = ast.NewString(name.Loc.Ghost(), name.Value.Text)
		return t, nil
	}
	ext := mapper.ExtensionOf(b.Pattern)
	if ext == nil || ext.Name.Text != computedName {
		return test{}, malformed
	}
	var err error
	t.name, err = mapper.Expr.Decode(ext.Name, ext.Payload)
	return t, err
}

// isLeftOut reports whether -only excludes t. A computed name is for the runtime to judge.
func (s *suite) isLeftOut(t test) bool {
	if t.name == nil {
		return s.only != ""
	}
	name, ok := ast.StringValue(t.name)
	return ok && !strings.Contains(name, s.only)
}

// statement returns the item that makes a call to the runtime.
func (s *suite) statement(c *mapper.Context, call ast.Expr) ([]ast.Item, error) {
	switch {
	case s.mode == checked:
		return c.Items("let () = if false then $1", call), nil
	case s.mode == forRunner && s.libraryName == "":
		return nil, c.Errorf("This test would never run, since dune runs only the inline tests of a library. " +
			"Move it to one, or preprocess this program with -pass 'test -run'.")
	}
	return c.Items("let () = $1", call), nil
}

// head returns the call of a function of the runtime, with the arguments that all tests start with.
// The test starts at c.Loc.
func (s *suite) head(c *mapper.Context, function string, t test, end ast.Pos, rest ...ast.Expr) ast.Expr {
	start := c.Loc.Start()
	site := c.Expr("{ $1 = $2; file = $3; line = $4; columns = ($5, $6); tags = [$7...] }",
		s.path(c, "Site", "place"), c.Loc.String(), c.FileName(), start.Line().Number,
		start.Column(), end.Offset()-start.Line().Start, t.tags)
	name := t.name
	if name == nil {
		name = c.Expr("$1", "")
	}
	hook := s.config(c, inlineConfig).Dot("pre_test_hook")
	return c.Expr("$1 $2 (lazy $3) $4 $5...", s.path(c, function), site, name, hook, rest)
}

// An expansion makes the call that runs one kind of test.
type expansion func(*mapper.Context, test) ast.Expr

func (s *suite) rule(call expansion) func(*mapper.Context, []ast.Item) ([]ast.Item, error) {
	return func(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
		t, err := readTest(c, items)
		if err != nil || s.mode == dropped || s.isLeftOut(t) {
			return nil, err
		}
		return s.statement(c, call(c, t))
	}
}

// plainTest returns the expansion of the tests that one function of the runtime runs.
func (s *suite) plainTest(function string) expansion {
	return func(c *mapper.Context, t test) ast.Expr {
		body := t.binding.Value
		if t.name == nil && s.mode == forRunner {
			t.name = c.Expr("$1", excerpt(body))
		}
		return s.head(c, function, t, c.Loc.End(), c.Expr("fun () -> $1", body))
	}
}

// excerpt returns what a runner calls a test that has no name: the start of its last expression.
func excerpt(body ast.Expr) string {
	const limit, cut = 50, "[...]"
	for {
		let, ok := body.(*ast.Let)
		if !ok {
			break
		}
		body = let.Body
	}
	text := strings.Join(strings.Fields(printer.String(body)), " ")
	if len(text) >= limit {
		text = strings.ToValidUTF8(text[:limit-len(cut)], "") + cut
	}
	return "<<" + text + ">>"
}

func (s *suite) testOrModule(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
	if len(items) == 1 {
		if item, ok := items[0].(*ast.ModuleItem); ok {
			return s.group(c, moduleAsTest(c, item.Binding), item.Binding.Module)
		}
	}
	return s.rule(s.plainTest("test"))(c, items)
}

// moduleAsTest reads the head of module%test [@name "name"] M = ….
func moduleAsTest(c *mapper.Context, b *ast.ModuleBinding) test {
	t := test{tags: tagsOf(c, b)}
	if name, ok := mapper.NewAttribute("name", mapper.Expr).Get(c, b); ok {
		t.name = name
	} else if b.Name.Text != "_" {
		t.name = c.Expr("$1", b.Name.Text)
	}
	return t
}

func (s *suite) moduleTest(c *mapper.Context, items []ast.Item) ([]ast.Item, error) {
	t, err := readTest(c, items)
	if err != nil {
		return nil, err
	}
	body := t.binding.Value
	if typed, ok := body.(*ast.Constraint); ok {
		body = typed.Value
	}
	pack, ok := body.(*ast.Pack)
	if !ok {
		return nil, c.At(t.binding.Value).Errorf("let%%test_module takes (module struct … end).")
	}
	return s.group(c, t, pack.Module)
}

// group expands a module that holds tests and what they share. For a runner it has the name that
// ppx_inline_test gives it, which backtraces and __FUNCTION__ show.
func (s *suite) group(c *mapper.Context, t test, module ast.ModuleExpr) ([]ast.Item, error) {
	if s.mode == dropped {
		return nil, nil
	}
	body := c.Expr("fun () -> let module _ = $1 in ()", module)
	if s.mode != standalone {
		body = c.Expr("fun () -> let module $1 = $2 in ()", c.Name("M"), module)
	}
	return s.statement(c, s.head(c, "group", t, module.Location().End(), body))
}
