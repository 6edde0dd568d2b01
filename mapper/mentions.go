package mapper

import (
	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// Mentions holds the names of a tree's extensions and attributes. It takes one
// traversal to make and serves each pass until the tree changes, so that the
// passes that a file does not use cost no traversal of their own.
type mentions struct {
	file       *ast.File
	extensions map[string]bool
	attributes map[string]*ast.Attribute // one of each name
}

func (s *Session) mentionsOf(f *ast.File) *mentions {
	if s.mentions != nil && s.mentions.file == f {
		return s.mentions
	}
	m := &mentions{f, map[string]bool{}, map[string]*ast.Attribute{}}
	ast.Inspect(f, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Extension:
			m.extensions[n.Name.Text] = true
		case *ast.Attribute:
			m.attributes[n.Name.Text] = n
		}
		return true
	})
	s.mentions = m
	return m
}

func (m *mentions) hasExtension(name string) bool {
	for written := range m.extensions {
		if bare, _ := splitModule(written); answers(name, written) || answers(name, bare) {
			return true
		}
	}
	return false
}

func (m *mentions) hasAttribute(wanted func(*ast.Attribute) bool) bool {
	for _, attr := range m.attributes {
		if wanted(attr) {
			return true
		}
	}
	return false
}

// concerns reports whether r might have anything to do in f, or to say about it.
func (s *Session) concerns(r Rule, f *ast.File) bool {
	triggers := r.triggers()
	if len(triggers) == 0 {
		return true
	}
	switch t, m := triggers[0], s.mentionsOf(f); t.Kind {
	case extensionTrigger:
		return m.hasExtension(t.Name)
	case deriverTrigger:
		return m.hasAttribute(host.IsDeriving)
	default: // any attribute that is not reserved may be a near miss
		return m.hasAttribute(func(a *ast.Attribute) bool {
			return !isReserved(a.Name.Text) || answers(t.Name, a.Name.Text)
		})
	}
}

// Mentions reports whether [Context.File] has an extension or an attribute that
// name answers to. It is cheap, so a [Traverse] can ask before it starts.
func (c *Context) Mentions(name string) bool {
	m := c.session.mentionsOf(c.file)
	return m.hasExtension(name) || m.hasAttribute(func(a *ast.Attribute) bool { return answers(name, a.Name.Text) })
}
