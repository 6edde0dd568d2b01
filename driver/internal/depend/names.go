// Package depend finds which modules a program's files need, and an order to compile them in.
//
// It works from syntax alone, as ocamldep does: a file needs each module that it names and
// does not bind. But after "open M" a name may be a member of M. So it looks into M, if that
// is one of the program's files or of the standard library's. If it cannot tell, the need is
// doubtful: the order respects it where it can, and it is never reported as missing.
package depend

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
	"github.com/graft/graft/internal/stdlib"
	"github.com/graft/graft/parse"
)

// A Unit is a module of the program.
type Unit struct {
	Name  string
	Files []*ast.File // its interface, its implementation, or both in that order
	// Placed says that the user has given the unit its place. It then hides the standard
	// library's module of its name only from the units after it.
	Placed bool
}

// A need is one mention of a module that is not bound in the file.
type need struct {
	module   string
	use      *scope.Use
	doubtful bool
}

// A program resolves the names in its units, each at most once.
type program struct {
	units   []Unit
	index   map[string]int // of each unit, by its name
	tables  map[*ast.File]*scope.Table
	library map[string]*ast.File // the interfaces that have been parsed; nil for no module
}

func newProgram(units []Unit) *program {
	p := &program{
		units:   units,
		index:   make(map[string]int, len(units)),
		tables:  map[*ast.File]*scope.Table{},
		library: map[string]*ast.File{},
	}
	for i, u := range units {
		p.index[u.Name] = i
	}
	return p
}

func (p *program) table(f *ast.File) *scope.Table {
	if p.tables[f] == nil {
		p.tables[f] = scope.Resolve(f)
	}
	return p.tables[f]
}

// needs returns what a unit needs, in the order of its text.
func (p *program) needs(u Unit) (needs []need) {
	for _, f := range u.Files {
		for _, use := range p.table(f).Uses {
			namesModule := use.Space == scope.Module || use.Path.Prefix != nil
			if !namesModule || use.Head != nil || use.Env.Within() != nil {
				continue
			}
			module := use.Path.Root()
			if supplied, doubtful := p.opensSupply(use.Env.LookupName(scope.Module, module), module); !supplied {
				needs = append(needs, need{module, use, doubtful})
			}
		}
	}
	return needs
}

// opensSupply reports whether one of the modules that are open at a use has a module of
// that name, or else whether one might.
func (p *program) opensSupply(meaning scope.Meaning, name string) (supplied, doubtful bool) {
	for open := range meaning.AllUnseen() {
		var contents *ast.File
		if open.Module != nil {
			contents = p.interfaceOf(open.Module.Root())
		}
		if contents == nil {
			doubtful = true
			continue
		}
		member := p.table(contents).End().Lookup(scope.Module, withoutRoot(open.Module.Dot(name)))
		if member.Binder != nil {
			return true, false
		}
		doubtful = doubtful || member.Unseen != nil || open.Module.Prefix != nil
	}
	return false, doubtful
}

// withoutRoot returns B.C for A.B.C, which has at least two names.
func withoutRoot(path ast.Path) ast.Path {
	if path.Prefix.Prefix == nil {
		return ast.Path{Name: path.Name}
	}
	path.Prefix = new(withoutRoot(*path.Prefix))
	return path
}

// interfaceOf returns the file that shows what a module has, or nil.
func (p *program) interfaceOf(module string) *ast.File {
	if i, ok := p.index[module]; ok {
		return p.units[i].Files[0]
	}
	f, known := p.library[module]
	if !known {
		if _, text, ok := stdlib.Source(module); ok {
			f, _ = parse.File(module, []byte(text), true, parse.Options{}) // a test parses the library
		}
		p.library[module] = f
	}
	return f
}

// inLibrary reports whether graft's standard library has a module.
func inLibrary(module string) bool { return stdlib.IsFile(stdlib.FileName(module)) }

// A Lack is a name that neither the program nor graft's standard library has.
type Lack struct {
	Loc     ast.Loc // of its first use
	Name    string
	InOCaml bool // OCaml's own library has it
}

// Missing lists the modules that the units lack, and the members of the library's modules.
func Missing(units []Unit) (lacks []Lack) {
	p := newProgram(units)
	for _, u := range units {
		for _, n := range p.needs(u) {
			if _, isUnit := p.index[n.module]; isUnit || n.doubtful {
				continue
			}
			lack := Lack{Loc: n.use.Path.Loc, Name: n.module, InOCaml: stdlib.Lacks("Stdlib", n.module)}
			if inLibrary(n.module) {
				path := n.use.Path
				if path.Prefix == nil || !stdlib.Lacks(path.Prefix.String(), path.Name) {
					continue
				}
				lack.Name, lack.InOCaml = path.String(), true
			}
			if !slices.ContainsFunc(lacks, func(listed Lack) bool { return listed.Name == lack.Name }) {
				lacks = append(lacks, lack)
			}
		}
	}
	return lacks
}
