package deriving

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/mapper/derive"
)

// Two fields or constructors with one name in JSON could not be told apart when they are
// read back, so that is an error.

// checkJSONNames reports the fields and the alternatives of s whose JSON name is taken.
func (g *generator) checkJSONNames(s *derive.Shape) {
	owners := g.jsonNameOwners(s)
	for _, a := range s.Alternatives {
		switch a.Form {
		case derive.Constructor, derive.InlineRecord:
			name := g.jsonName(a)
			if owner, taken := owners[name]; taken {
				g.failClash(a.Node, owner, a.Name, name, "name")
			}
			owners[name] = a.Name
		case derive.Tag:
			g.claimTag(owners, a.Node, a.Name, g.jsonName(a))
		case derive.Inherit:
			for _, tag := range g.names().inheritedTags(a.Node.(*ast.InheritRow).Type) {
				g.claimTag(owners, a.Node, tag.Tag.Text, tagJSONName(tag))
			}
		}
		if a.Form == derive.Record || a.Form == derive.InlineRecord {
			g.checkKeys(a)
		}
	}
}

func (g *generator) checkKeys(record *derive.Alternative) {
	owners := map[string]string{}
	for _, field := range record.Parts {
		key := g.key(field)
		if owner, taken := owners[key]; taken {
			g.failClash(field.Node, owner, field.Label, key, "key")
		}
		owners[key] = field.Label
	}
}

// claimTag gives a JSON name to a tag. Unlike a constructor, a tag may be repeated.
func (g *generator) claimTag(owners map[string]string, at ast.Node, tag, name string) {
	if owner, taken := owners[name]; taken && owner != tag {
		g.failClash(at, "`"+owner, "`"+tag, name, "name")
		return
	}
	owners[name] = tag
}

// failClash reports, once for both directions, that first and second have one JSON name.
func (g *generator) failClash(at ast.Node, first, second, name, attribute string) {
	if g.clashes[at.Location()] {
		return
	}
	if g.clashes == nil {
		g.clashes = map[ast.Loc]bool{}
	}
	g.clashes[at.Location()] = true
	g.Fail(at, fmt.Sprintf("%s and %s, which both have the JSON name %q", first, second, name),
		fmt.Sprintf(`Give one of them another with [@%s "..."].`, attribute))
}

// An extensible identifies the hook that the extensions of one type add to.
type extensible struct {
	fn       *function
	binder   *scope.Binder // of a type in the file
	external string        // the path of any other
}

// jsonNameOwners returns the constructor that has each JSON name before those of s get
// theirs. Only for an extension are there any: those of the file's earlier extensions.
func (g *generator) jsonNameOwners(s *derive.Shape) map[string]string {
	if s != g.extension {
		return map[string]string{}
	}
	n := g.names()
	meaning := n.meaning(g.Request.Extension)
	key := extensible{fn: g.fn, binder: meaning.Binder}
	if meaning.External != nil {
		key.external = meaning.External.String()
	} else if meaning.Binder == nil {
		return map[string]string{}
	}
	if n.extensions == nil {
		n.extensions = map[extensible]map[string]string{}
	}
	if n.extensions[key] == nil {
		n.extensions[key] = map[string]string{}
	}
	return n.extensions[key]
}

// inheritedTags returns the tags of t, as far as the file shows them, that might clash:
// those whose JSON name some tag is given with [@name].
func (n *names) inheritedTags(t ast.Type) (tags []*ast.TagRow) {
	if len(n.jsonNames) == 0 {
		return nil
	}
	switch t := t.(type) {
	case *ast.NamedType:
		d := n.definition(t)
		tags, known := n.renamedTags[d]
		if known || d == nil {
			return tags
		}
		if n.renamedTags == nil {
			n.renamedTags = map[*ast.TypeDecl][]*ast.TagRow{}
		}
		n.renamedTags[d] = nil // in case d inherits itself
		n.renamedTags[d] = n.inheritedTags(d.Manifest)
		return n.renamedTags[d]
	case *ast.VariantType:
		for _, row := range t.Rows {
			switch row := row.(type) {
			case *ast.TagRow:
				if n.jsonNames[tagJSONName(row)] {
					tags = append(tags, row)
				}
			case *ast.InheritRow:
				tags = append(tags, n.inheritedTags(row.Type)...)
			}
		}
	}
	seen := map[*ast.TagRow]bool{}
	return slices.DeleteFunc(tags, func(tag *ast.TagRow) bool {
		repeated := seen[tag]
		seen[tag] = true
		return repeated
	})
}

// tagJSONName returns the JSON name of a tag whose type may derive nothing. So it neither
// counts the attribute as used, nor reports a bad one.
func tagJSONName(tag *ast.TagRow) string {
	for _, attr := range tag.Attrs {
		if !strings.HasSuffix("."+nameAttr.Name, "."+attr.Name.Text) {
			continue
		}
		if name, err := mapper.String.Decode(attr.Name, attr.Payload); err == nil {
			return name
		}
	}
	return tag.Tag.Text
}
