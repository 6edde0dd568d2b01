package rewrite

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/ast/token"
	"github.com/graft/graft/internal/quote"
)

// A name is a word in a namespace.
type name struct {
	space scope.Namespace
	text  string
}

// headOf returns the first name of a use's path, which is the one that scope decides.
func headOf(use *scope.Use) name {
	if use.Path.Prefix != nil {
		return name{scope.Module, use.Path.Root()}
	}
	return name{use.Space, use.Path.Name}
}

func nameOf(b *scope.Binder) name { return name{b.Space, b.Name} }

// ownNames are the names that a replacement spells out.
type ownNames struct {
	free      map[name]bool
	opened    map[name]bool // the free names that stand under an open of its own
	bound     map[name]bool
	renamable map[name]bool
	sites     map[ast.Name]name // where each renamable binder, or a use of one, is written
}

func findOwnNames(t *quote.Template) *ownNames {
	own := &ownNames{
		free: map[name]bool{}, opened: map[name]bool{}, bound: map[name]bool{}, renamable: map[name]bool{},
		sites: map[ast.Name]name{},
	}
	table := scope.Resolve(t.Root())
	for _, b := range table.Binders {
		own.bound[nameOf(b)] = true
		if isRenamable(b) {
			own.renamable[nameOf(b)] = true
			own.sites[ast.Name{Text: b.Name, Loc: b.Loc}] = nameOf(b)
		}
	}
	for p := range ast.All[ast.Pattern](t.Root()) { // a binder has only the place of an or-pattern's first alternative
		for _, b := range table.BindersAt(p) {
			if written, ok := variableOf(p); ok && isRenamable(b) {
				own.sites[written] = nameOf(b)
			}
		}
	}
	for _, use := range table.Uses {
		switch head := headOf(use); {
		case use.Head == nil:
			own.free[head] = true
			if open := use.Unseen; open != nil && open.Module != nil && !quote.IsHole(open.Module.Root()) {
				own.opened[head] = true
			}
		case isRenamable(use.Head):
			own.sites[ast.Name{Text: head.text, Loc: use.Path.Loc}] = head
		}
	}
	for literal := range ast.All[*ast.Literal](t.Root()) { // a name in a string would stay behind
		if env, _ := table.At(literal); inExtension(env) {
			for n := range words(literal) {
				delete(own.renamable, n)
			}
		}
	}
	return own
}

func variableOf(p ast.Pattern) (ast.Name, bool) {
	switch p := p.(type) {
	case *ast.VarPattern:
		return p.Name, true
	case *ast.AliasPattern:
		return p.Name, true
	}
	return ast.Name{}, false
}

// isRenamable leaves out holes, names that are part of a type, and operators that
// have a syntax of their own, such as let* and .%().
func isRenamable(b *scope.Binder) bool {
	isWord := token.IsLower(b.Name) || token.IsUpper(b.Name)
	hasSyntax := strings.HasPrefix(b.Name, "let") || strings.HasPrefix(b.Name, "and") || strings.HasPrefix(b.Name, ".")
	return (b.Kind == scope.Local || b.Kind == scope.Self) && b.Space != scope.TypeVariable &&
		!quote.IsHole(b.Name) && (isWord || !hasSyntax)
}

// A renaming gives new names to some binders of a replacement.
type renaming struct {
	own      *ownNames
	numbers  map[name]int    // the last that was tried for each
	current  map[name]string // by the name as written
	original map[name]name   // by each name that was tried
}

func newRenaming(own *ownNames) *renaming {
	return &renaming{own, map[name]int{}, map[name]string{}, map[name]name{}}
}

// written returns what the replacement calls a binder that now has the name n.
func (r *renaming) written(n name) name {
	if original, ok := r.original[n]; ok {
		return original
	}
	return n
}

// next gives the binders that now have a name their next one: y1, y2 and so on.
// It reports whether there are any that it can rename.
func (r *renaming) next(now name) bool {
	n := r.written(now)
	if text, renamed := r.current[n]; !r.own.renamable[n] || renamed && text != now.text {
		return false
	}
	stem := n.text
	if !token.IsLower(stem) && !token.IsUpper(stem) {
		stem = "op"
	}
	for {
		r.numbers[n]++
		fresh := name{n.space, stem + strconv.Itoa(r.numbers[n])}
		if _, tried := r.original[fresh]; !tried && !r.own.free[fresh] && !r.own.bound[fresh] {
			r.current[n] = fresh.text
			r.original[fresh] = n
			return true
		}
	}
}

func (r *renaming) apply(t *quote.Template) *quote.Template {
	if len(r.current) == 0 {
		return t
	}
	rename := func(_ *ast.Mapper, written ast.Name) ast.Name {
		if text, ok := r.current[r.own.sites[written]]; ok {
			written.Text = text
		}
		return written
	}
	return t.Mapped(&ast.Mapper{
		OnName: rename,
		OnPath: func(m *ast.Mapper, p ast.Path) ast.Path {
			return withRoot(p, rename(m, ast.Name{Text: p.Root(), Loc: p.Loc}).Text)
		},
	})
}

func withRoot(p ast.Path, root string) ast.Path {
	if p.Prefix == nil {
		p.Name = root
	} else {
		p.Prefix = new(withRoot(*p.Prefix, root))
	}
	return p
}
