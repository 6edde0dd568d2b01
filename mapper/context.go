package mapper

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/parse"
)

// A Context is what a pass knows while it rewrites one file.
type Context struct {
	// Loc is the place of what triggered the rule. Errors point there, and
	// quotations get its ghost copy.
	Loc ast.Loc

	*run
	verbatim bool
	module   *ast.Path // see ExtensionModule
}

// A run is the state of one pass over one file.
type run struct {
	pass     *Pass
	file     *ast.File
	session  *Session
	modules  []string // that enclose the node being mapped
	inExpr   bool     // that node is in an expression
	outer    int      // if so, how many of the modules enclose all of it
	reported ast.Diagnostics
	warnings []Warning
	prelude  []ast.Item
	helpers  map[string]string       // the name of each Helper, by its template
	save     func() (restore func()) // see Checkpoint
	names    *nameSupply             // made on first use
	missing  []string                // the paths that ReadFile did not find
	sources  map[string][]byte       // see Literal
	perFile  map[reflect.Type]any    // see PerFile
	tooDeep  bool                    // an expansion is nested deeper than ast.MaxDepth
}

func newContext(p *Pass, f *ast.File, s *Session) *Context {
	start := (&ast.Line{File: f.Name, Number: 1}).At(0)
	return &Context{Loc: ast.Span(start, start), run: &run{pass: p, file: f, session: s}}
}

// At returns a context like c whose Loc is that of n.
func (c *Context) At(n ast.Node) *Context { return c.AtLoc(n.Location()) }

// AtLoc returns a context like c with another Loc, unless loc is none.
func (c *Context) AtLoc(loc ast.Loc) *Context {
	at := *c
	if !loc.IsNone() {
		at.Loc = loc
	}
	return &at
}

// File returns the tree as the pass received it.
func (c *Context) File() *ast.File { return c.file }

// PerFile returns the one value of type T that the pass has while it rewrites this file, zero at
// first. It is a cache for a library of rules. A pass keeps its own state in [Pass.Setup].
func PerFile[T any](c *Context) *T {
	key := reflect.TypeFor[T]()
	if c.perFile == nil {
		c.perFile = map[reflect.Type]any{}
	}
	if c.perFile[key] == nil {
		c.perFile[key] = new(T)
	}
	return c.perFile[key].(*T)
}

// FileName returns the name of the source file.
func (c *Context) FileName() string { return c.file.Name }

// ModulePath returns the file's module, and then each module that is defined
// around the node being rewritten.
func (c *Context) ModulePath() []string {
	unit, _, _ := strings.Cut(filepath.Base(c.file.Name), ".")
	return slices.Concat([]string{parse.ModuleName(unit, c.Version())}, c.modules)
}

// OuterModulePath is like [Context.ModulePath], but leaves out the modules that are defined
// inside an expression, as ppxlib's paths do.
func (c *Context) OuterModulePath() []string {
	path := c.ModulePath()
	if c.inExpr {
		return path[:1+c.outer]
	}
	return path
}

// ToolName tells what the result is for: "ocamlc", "ocamldep", "merlin", "graft" and so on.
func (c *Context) ToolName() string { return c.session.toolName() }

// Cookie returns the value that -cookie or an earlier pass gave to name, or nil.
func (c *Context) Cookie(name string) ast.Expr { return c.session.Cookies[name] }

// SetCookie leaves a value for the later passes over this file.
func (c *Context) SetCookie(name string, value ast.Expr) { c.session.setCookie(name, value) }

// LookupEnv reads an environment variable. Unlike [os.LookupEnv], it sees the
// variables of a golden test.
func (c *Context) LookupEnv(name string) (string, bool) {
	if c.session.LookupEnv != nil {
		return c.session.LookupEnv(name)
	}
	return os.LookupEnv(name)
}

// Errorf returns an error at c.Loc, for a rule to return or to [Context.Report].
func (c *Context) Errorf(format string, args ...any) *ast.Diagnostic {
	return ast.Errorf(c.Loc, format, args...)
}

// Report records an error and lets the pass go on. It does nothing if err is nil.
func (c *Context) Report(err error) {
	if err != nil {
		c.reported = append(c.reported, c.diagnose(err, c.Loc)...)
	}
}

// Prelude puts definitions at the top of the file, for generated code to use. They
// add nothing to the file's interface and cause no warning. Give them [Context.Fresh]
// names. An interface has no prelude.
func (c *Context) Prelude(items ...ast.Item) { c.prelude = append(c.prelude, items...) }

// finish adds to the pass's result what the pass left in its context.
func (c *Context) finish(f *ast.File) *ast.File {
	if len(c.prelude) > 0 && !f.Interface {
		f = prependItem(f, private(top(f), "-a", c.prelude...), nil)
	}
	c.keepWarnings(f)
	if c.names != nil {
		f = c.names.declareAlias(f)
	}
	if c.session.mode.Phrases {
		c.session.names = c.supply()
	}
	return host.EmbedErrors(f, c.reported)
}

// trackModules makes m keep ModulePath up to date.
func (c *Context) trackModules(m *Mapper) {
	onExpr := m.OnExpr
	if onExpr == nil {
		onExpr = (*Mapper).DefaultExpr
	}
	m.OnExpr = func(m *Mapper, e ast.Expr) ast.Expr {
		if !c.inExpr {
			c.inExpr, c.outer = true, len(c.modules)
			defer func() { c.inExpr = false }()
		}
		return onExpr(m, e)
	}
	m.OnModuleBinding = within(c, m.OnModuleBinding, (*Mapper).DefaultModuleBinding,
		func(n *ast.ModuleBinding) string { return n.Name.Text })
	m.OnModuleDecl = within(c, m.OnModuleDecl, (*Mapper).DefaultModuleDecl,
		func(n *ast.ModuleDecl) string { return n.Name.Text })
}

func within[N ast.Node](c *Context, hook, fallback func(*Mapper, N) N, name func(N) string) func(*Mapper, N) N {
	if hook == nil {
		hook = fallback
	}
	return func(m *Mapper, n N) N {
		c.modules = append(c.modules, name(n))
		defer func() { c.modules = c.modules[:len(c.modules)-1] }()
		return hook(m, n)
	}
}

// prepend returns f with a floating attribute as its first item.
func prepend(f *ast.File, attr *ast.Attribute) *ast.File {
	item := &ast.AttributeItem{Loc: attr.Loc, Attr: attr}
	return prependItem(f, item, &ast.AttributeSigItem{Loc: attr.Loc, Attr: attr})
}

// prependItem returns f with item or sigItem first, whichever suits it.
func prependItem(f *ast.File, item ast.Item, sigItem ast.SigItem) *ast.File {
	f = ast.Clone(f)
	if f.Interface {
		f.SigItems = slices.Concat([]ast.SigItem{sigItem}, f.SigItems)
	} else {
		f.Items = slices.Concat([]ast.Item{item}, f.Items)
	}
	return f
}
