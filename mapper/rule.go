package mapper

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// A Rule is one thing that a pass does. Neighbouring rules for extensions,
// attributes and derivers share a traversal; each [Traverse] has its own, in the
// order listed.
//
// A rule's name may have dotted prefixes that users can leave out: the name
// "acme.json.key" answers to acme.json.key, json.key and key. An extension's name that starts
// with @ answers only to all the rest: "@log.error" leaves [%error] alone.
type Rule interface {
	// install adds the rule to the traversal that is being prepared.
	install(x *expander)
	// triggers lists what the rule answers to.
	triggers() []trigger
}

// A rule is a Rule made of its parts.
type rule struct {
	trigger trigger
	add     func(*expander)
}

func (r rule) install(x *expander) { r.add(x) }

func (r rule) triggers() []trigger {
	if r.trigger.Name == "" {
		return nil
	}
	return []trigger{r.trigger}
}

// A traversal is the rule that Traverse returns.
type traversal struct {
	mapper  func(*Context) *Mapper
	handles []string
}

// Traverse returns a rule that runs a raw [Mapper] over each file, unless it is
// nil for that file. If the mapper expands extensions, name them, so that a misspelt
// one gets a hint.
func Traverse(mapper func(*Context) *Mapper, extensions ...string) Rule {
	return traversal{mapper, extensions}
}

func (traversal) install(*expander) {}

func (t traversal) triggers() (list []trigger) {
	for _, name := range t.handles {
		list = append(list, trigger{Kind: extensionTrigger, Name: name})
	}
	return list
}

// Rewrite returns a rule that calls f on every node of type N, children first.
// N is a category such as [ast.Expr], or one of the declarations that
// [OnAttribute] lists. To leave a node alone, f returns it.
func Rewrite[N ast.Node](f func(c *Context, n N) N) Rule {
	return rule{add: func(x *expander) {
		p := placeOf[N](x)
		p.rewrites = append(p.rewrites, f)
	}}
}

// nextPhase returns the mapper for the first traversal that rules need, or nil if
// that would find nothing to do in f, and the rules that are left.
func nextPhase(c *Context, f *ast.File, rules []Rule) (*Mapper, []Rule) {
	if t, ok := rules[0].(traversal); ok {
		m := t.mapper(c)
		if m != nil {
			m = new(*m)
			c.trackModules(m)
		}
		return m, rules[1:]
	}
	end := slices.IndexFunc(rules, func(r Rule) bool { _, ok := r.(traversal); return ok })
	if end < 0 {
		end = len(rules)
	}
	if !slices.ContainsFunc(rules[:end], func(r Rule) bool { return c.session.concerns(r, f) }) {
		return nil, rules[end:]
	}
	x := &expander{c: c}
	for _, r := range rules[:end] {
		r.install(x)
	}
	x.derives = len(x.derivers) > 0 && c.session.mentionsOf(f).hasAttribute(host.IsDeriving)
	return x.finish(), rules[end:]
}

// answers reports whether a rule's name answers to what the user wrote.
func answers(name, written string) bool {
	if whole, ok := strings.CutPrefix(name, "@"); ok {
		return whole == written
	}
	prefix, ok := strings.CutSuffix(name, written)
	return ok && (prefix == "" || prefix[len(prefix)-1] == '.')
}

// spellings lists all that a rule's name answers to, longest first.
func spellings(name string) (list []string) {
	if whole, ok := strings.CutPrefix(name, "@"); ok {
		return []string{whole}
	}
	for ok := true; ok; _, name, ok = strings.Cut(name, ".") {
		list = append(list, name)
	}
	return list
}
