package mapper

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// maxRescans is how many times in a row the result of a rule may trigger a rule,
// beyond what the nesting of the input accounts for.
const maxRescans = 100

// An expander applies rules in one traversal, outside in. It sets only the hooks
// of the places that have rules.
type expander struct {
	c        *Context
	m        Mapper
	places   []anyPlace
	derivers []*Deriver
	derives  bool     // the input asks some deriver for something
	declared []string // attributes that may stand anywhere

	depth   int  // of the expansions whose results are being scanned
	limit   int  // of depth; worked out when it first matters
	runaway bool // the limit was hit: expand nothing until depth is zero again

	level int // of the node being mapped, in the tree that is being made
}

// finish returns the mapper for the rules that have been installed.
func (x *expander) finish() *Mapper {
	if len(x.derivers) > 0 {
		placeOf[ast.Item](x).derive = func(item ast.Item) []ast.Item {
			generator := func(d *Deriver) func(*Context, *Derivation) ([]ast.Item, error) { return d.Items }
			return derive(x, item, generator, wrapItems)
		}
		placeOf[ast.SigItem](x).derive = func(item ast.SigItem) []ast.SigItem {
			generator := func(d *Deriver) func(*Context, *Derivation) ([]ast.SigItem, error) { return d.SigItems }
			return derive(x, item, generator, wrapSigItems)
		}
	}
	for _, p := range x.places {
		p.hook(x)
	}
	if len(x.derivers) > 0 {
		x.m.OnItems = inRequestOrder(x.m.OnItems)
		x.m.OnSigItems = inRequestOrder(x.m.OnSigItems)
	}
	if len(x.declared) > 0 {
		x.m.OnAttribute = func(m *Mapper, attr *ast.Attribute) *ast.Attribute {
			x.c.reportNearMiss(attr, x.declared)
			return m.DefaultAttribute(attr)
		}
	}
	x.limitDepth()
	x.c.trackModules(&x.m)
	return &x.m
}

func (p *place[N]) rewrite(x *expander, n N) N {
	for _, f := range p.rewrites {
		// One context serves all nodes, so that a rule that changes nothing allocates nothing.
		if loc := n.Location(); !loc.IsNone() {
			x.c.Loc = loc
		}
		n = f(x.c, n)
		x.c.forgetDefinitions()
	}
	return n
}

// expand applies the first rule that n triggers, and reports whether there was one.
func (p *place[N]) expand(x *expander, n N) ([]N, bool) {
	if x.runaway {
		return nil, false
	}
	if len(p.extensions) > 0 {
		if slot := extensionSlot(n); slot != nil {
			if out, ok := p.expandExtension(x, n, *slot); ok {
				return out, true
			}
		}
	}
	if len(p.attributes) > 0 && (len(n.Attributes()) > 0 || ast.MetaOf(n) == nil) {
		if out, ok := p.expandAttribute(x, n); ok {
			return out, true
		}
	}
	if p.derive != nil && (x.derives || x.depth > 0) {
		out := p.derive(n)
		if out != nil {
			x.c.Report(x.checkDepth(ast.Name{Text: "deriving", Loc: n.Location()}))
		}
		return out, out != nil
	}
	return nil, false
}

func (p *place[N]) expandExtension(x *expander, n N, ext *ast.Extension) ([]N, bool) {
	for _, r := range p.extensions {
		module, ok := r.match(ext.Name)
		if !ok || !r.claims(ext.Payload) {
			continue
		}
		c := x.c.At(n)
		c.module = module
		out, err := apply(x, c, ext.Name, func() ([]N, error) { return r.expand(c, ext) })
		if err == nil {
			return keepAttributes(out, n.Attributes()), true
		}
		errs := c.diagnose(err, c.Loc)
		if inner := Errors(ext); len(inner) > 0 && inner[0].Message == errs[0].Message {
			errs = inner // keep the name of the pass that first reported it
		}
		c.reported = append(c.reported, errs[1:]...)
		n = ast.Clone(n)
		*extensionSlot(n) = host.ErrorNode(errs[0])
		return []N{n}, true
	}
	return nil, false
}

// keepAttributes puts the attributes of a replaced node on the first of its
// replacements that can bear them.
func keepAttributes[N ast.Node](out []N, attrs []*ast.Attribute) []N {
	for i := 0; i < len(out) && len(attrs) > 0; i++ {
		if decls := bearers(out[i]); len(decls) > 0 {
			out = slices.Clone(out)
			out[i] = withAttrs(out[i], decls[0], slices.Concat(decls[0].Attributes(), attrs))
			break
		}
	}
	return out
}

func (p *place[N]) expandAttribute(x *expander, n N) ([]N, bool) {
	run := func(r attributeRule[N], attr *ast.Attribute, rest N, onError []N) ([]N, bool) {
		c := x.c.At(n)
		out, err := apply(x, c, attr.Name, func() ([]N, error) { return r.expand(c, rest, attr) })
		c.Report(err)
		if err != nil {
			return onError, true
		}
		return out, true
	}
	var attrs []*ast.Attribute
	if attr := ast.Floating(n); attr != nil {
		attrs = append(attrs, attr)
		for _, r := range p.attributes {
			if x.c.findAttribute(r.name, attrs) != nil {
				var none N
				return run(r, attr, none, nil)
			}
		}
	}
	for _, bearer := range bearers(n) {
		attrs = append(attrs, bearer.Attributes()...)
		for _, r := range p.attributes {
			if attr := x.c.findAttribute(r.name, bearer.Attributes()); attr != nil {
				rest := withAttrs(n, bearer, without(bearer.Attributes(), attr))
				return run(r, attr, rest, []N{rest})
			}
		}
	}
	for _, r := range p.attributes {
		for _, attr := range attrs {
			x.c.reportNearMiss(attr, []string{r.name})
		}
	}
	return nil, false
}

// apply runs a rule that name set off, within the limit on rescanning.
func apply[N ast.Node](x *expander, c *Context, name ast.Name, rule func() ([]N, error)) ([]N, error) {
	if err := x.checkDepth(name); err != nil {
		return nil, err
	}
	return guard(c, rule)
}

// guard runs a rule, and turns its panic or a nil in its result into an error.
func guard[N ast.Node](c *Context, rule func() ([]N, error)) (out []N, err error) {
	defer c.pass.recoverAs(&err, c.Loc)
	defer c.forgetDefinitions()
	out, err = rule()
	if err == nil && slices.ContainsFunc(out, func(n N) bool { return any(n) == nil }) {
		return nil, c.Errorf("The pass returned neither a node nor an error.")
	}
	return out, err
}

// checkDepth fails if rules keep triggering each other. The input may nest its own
// triggers as deep as it likes, so each of them raises the limit by one.
func (x *expander) checkDepth(name ast.Name) error {
	if x.depth < maxRescans {
		return nil
	}
	if x.limit == 0 {
		x.limit = maxRescans
		ast.Inspect(x.c.file, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.Extension, *ast.Attribute:
				x.limit++
			}
			return true
		})
	}
	if x.depth < x.limit {
		return nil
	}
	x.runaway = true
	return ast.Errorf(name.Loc,
		"The expansion of '%s' does not end: its result needed expanding again more than %d times.",
		name.Text, maxRescans)
}

func (x *expander) leave() {
	x.depth--
	x.runaway = x.runaway && x.depth > 0
}
