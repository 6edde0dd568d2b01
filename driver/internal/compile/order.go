package compile

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/depend"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/internal/typing/typecheck"
)

// openFolders puts the OCaml files of each folder in its place, in order of name. It also
// returns the modules that were found so, whose order the user has not chosen.
func openFolders(sources []files.Source) (all []files.Source, found map[string]bool, _ error) {
	found = map[string]bool{}
	for _, s := range sources {
		if info, err := os.Stat(s.Path); err != nil || !info.IsDir() || s.IsStdin() || s.Guest != nil {
			all = append(all, s)
			continue
		}
		entries, err := os.ReadDir(s.Path)
		if err != nil {
			return nil, nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
			suffix := chain.Suffix(entry.Name())
			return entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || suffix != ".ml" && suffix != ".mli"
		})
		if len(entries) == 0 {
			return nil, nil, fmt.Errorf("%s is a folder with no source file in it", s.Path)
		}
		for _, entry := range entries {
			all = append(all, files.Source{Path: userpath.Join(s.Path, entry.Name())})
			found[toolchain.ModuleName(entry.Name())] = true
		}
	}
	return all, found, nil
}

// modules groups files in which each interface stands just before its implementation.
func modules(files []*ast.File, found map[string]bool) (list []depend.Unit) {
	for _, f := range files {
		name := toolchain.ModuleName(f.Name)
		if len(list) == 0 || list[len(list)-1].Name != name {
			list = append(list, depend.Unit{Name: name, Placed: !found[name]})
		}
		last := &list[len(list)-1]
		last.Files = append(last.Files, f)
	}
	return list
}

// byDependency returns paired files in an order in which they compile.
func byDependency(files []*ast.File, found map[string]bool) (sorted []*ast.File, _ error) {
	units, err := depend.Sort(modules(files, found))
	for _, u := range units {
		sorted = append(sorted, u.Files...)
	}
	return sorted, err
}

// withAllMissing returns the compiler's errors. If one is about a name that is missing,
// the other missing names follow, so that the user need not find them one run at a time.
func (p *program) withAllMissing(errs ast.Diagnostics) ast.Diagnostics {
	lacks := depend.Missing(modules(p.files, nil))
	unreported := slices.DeleteFunc(slices.Clone(lacks), func(lack depend.Lack) bool {
		return slices.ContainsFunc(errs, func(d *ast.Diagnostic) bool { return d.Loc.Start().Equal(lack.Loc.Start()) })
	})
	if len(unreported) == len(lacks) {
		return errs
	}
	for _, lack := range unreported {
		if lack.InOCaml {
			errs = append(errs, typecheck.NotCovered(lack.Loc, lack.Name))
		} else {
			errs = append(errs, ast.Errorf(lack.Loc, "Unbound module \"%s\"", lack.Name))
		}
	}
	return errs
}
