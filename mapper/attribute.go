package mapper

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
)

// An Attribute declares an attribute that a pass reads, and its payload. List it
// in a [Deriver]'s Attributes or among a pass's Rules, and near misses of its
// name are reported.
type Attribute[T any] struct {
	Name  string
	Shape Shape[T]
}

// NewAttribute declares an attribute.
func NewAttribute[T any](name string, shape Shape[T]) *Attribute[T] {
	return &Attribute[T]{name, shape}
}

// Get returns the payload of the attribute on n, if it is there. Of several
// spellings the longest wins. A bad payload is reported, and counts as absent.
func (a *Attribute[T]) Get(c *Context, n ast.Node) (value T, ok bool) {
	attr := c.findAttribute(a.Name, n.Attributes())
	if attr == nil {
		return value, false
	}
	value, err := a.Shape.Decode(attr.Name, attr.Payload)
	c.Report(err)
	return value, err == nil
}

// Has reports whether the attribute is on n.
func (a *Attribute[T]) Has(c *Context, n ast.Node) bool {
	_, ok := a.Get(c, n)
	return ok
}

func (a *Attribute[T]) install(x *expander) { x.declared = append(x.declared, a.Name) }

func (a *Attribute[T]) triggers() []trigger { return []trigger{{Kind: attributeTrigger, Name: a.Name}} }

// findAttribute returns the one of attrs that name answers to, and notes its use.
func (c *Context) findAttribute(name string, attrs []*ast.Attribute) (best *ast.Attribute) {
	for _, attr := range attrs {
		if !answers(name, attr.Name.Text) {
			continue
		}
		if c.session.mode.Check {
			c.session.markUsed(attr.Name.Loc.Start().Offset())
		}
		if best == nil || len(attr.Name.Text) > len(best.Name.Text) {
			best = attr
		} else if attr.Name.Text == best.Name.Text {
			c.Report(ast.Errorf(attr.Name.Loc, "The attribute '%s' is given twice.", attr.Name.Text))
		}
	}
	return best
}

// OnAttribute returns a rule that replaces each node of type N that bears
// [@name payload] with what expand makes of it. Expand gets the node without the
// attribute, and its result is scanned again.
//
// N is a category such as [ast.Expr], or a pointer to one of the declarations
// Binding, TypeDecl, FieldDecl, ConstructorDecl, ValueDecl and ModuleBinding.
func OnAttribute[N ast.Node, P any](name string, shape Shape[P], expand func(*Context, N, P) (N, error)) Rule {
	return OnItemAttribute(name, shape, func(c *Context, n N, payload P) ([]N, error) {
		n, err := expand(c, n, payload)
		return []N{n}, err
	})
}

// OnItemAttribute is like [OnAttribute] for an [ast.Item] or an [ast.SigItem],
// which it replaces with any number of them. The attribute may be on any of the
// item's declarations. For a floating [@@@name payload], the item is nil.
func OnItemAttribute[N ast.Node, P any](name string, shape Shape[P], expand func(*Context, N, P) ([]N, error)) Rule {
	return rule{trigger{Kind: attributeTrigger, Name: name, Place: placeName[N]()}, func(x *expander) {
		p := placeOf[N](x)
		apply := func(c *Context, n N, attr *ast.Attribute) ([]N, error) {
			payload, err := shape.Decode(attr.Name, attr.Payload)
			if err != nil {
				return nil, err
			}
			return expand(c, n, payload)
		}
		p.attributes = append(p.attributes, attributeRule[N]{name, apply})
	}}
}

// An attributeRule rewrites the nodes of one place that bear one attribute.
type attributeRule[N ast.Node] struct {
	name   string
	expand func(*Context, N, *ast.Attribute) ([]N, error)
}

// reportNearMiss reports attr if it looks like a slip for one of the declared names.
func (c *Context) reportNearMiss(attr *ast.Attribute, declared []string) {
	written := attr.Name.Text
	known := func(t trigger) bool { return t.Kind == attributeTrigger && answers(t.Name, written) }
	if isReserved(written) || slices.ContainsFunc(c.session.triggers, known) {
		return
	}
	var candidates []string
	for _, name := range declared {
		candidates = append(candidates, spellings(name)...)
	}
	if hint := spell.Hint(written, candidates); hint != "" {
		c.Report(ast.Errorf(attr.Name.Loc, "Unknown attribute '%s'.", written).Notef(nowhere, "%s", hint))
	}
}

// isReserved reports whether an attribute belongs to the compiler or a tool other
// than a pass, or starts with an underscore to say that it needs no owner.
func isReserved(name string) bool {
	switch first, _, _ := strings.Cut(name, "."); first {
	case "ocaml", "merlin", "ocamlformat", "odoc", "reason", "refmt", "metaocaml", "ppxlib", "graft", "deriving",
		"alert", "atomic", "boxed", "deprecated", "deprecated_mutable", "doc", "explicit_arity", "immediate",
		"immediate64",
		"inline", "inlined", "local", "noalloc", "poll", "ppwarning", "remove_aliases", "specialise", "specialised",
		"tail_mod_cons", "tailcall", "text", "unboxed", "unrolled", "untagged", "warn_on_literal_pattern",
		"warnerror", "warning", "afl_inst_ratio", "flambda_o3", "flambda_oclassic", "nolabels", "principal",
		"noprincipal":
		return true
	}
	return strings.HasPrefix(name, "_")
}

// bearers returns the nodes that hold n's attributes: an item's declarations,
// and for any other node itself.
func bearers(n ast.Node) (nodes []ast.Node) {
	if ast.MetaOf(n) != nil {
		return []ast.Node{n}
	}
	ast.Inspect(n, func(child ast.Node) bool {
		if child != n && ast.MetaOf(child) != nil {
			nodes = append(nodes, child)
		}
		return child == n
	})
	return nodes
}

// withAttrs returns n with other attributes on bearer, one of its bearers.
func withAttrs[N ast.Node](n N, bearer ast.Node, attrs []*ast.Attribute) N {
	changed := ast.WithAttrs(bearer, attrs)
	if ast.Node(n) == bearer {
		return changed.(N)
	}
	return ast.ReplaceChild(n, bearer, changed)
}

func without(attrs []*ast.Attribute, attr *ast.Attribute) []*ast.Attribute {
	return slices.DeleteFunc(slices.Clone(attrs), func(a *ast.Attribute) bool { return a == attr })
}
