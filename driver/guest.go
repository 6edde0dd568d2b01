package driver

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/mapper"
)

// sources returns the inputs of the command line, each with its guest language if it
// has one. The files of a language that takes a folder are one input.
func (c *cli) sources(operands []string) ([]source, error) {
	list, err := c.sourceFiles(operands)
	var joined []source
	first := map[*mapper.Pass]int{}
	for _, s := range list {
		if i, ok := first[s.guest]; ok {
			joined[i].more = append(joined[i].more, s.path)
			continue
		}
		if s.guest != nil && s.guest.Language.Folder {
			first[s.guest] = len(joined)
		}
		joined = append(joined, s)
	}
	return joined, err
}

// sourceFiles returns the inputs of the command line, with the files of a guest
// language in place of their folder.
func (c *cli) sourceFiles(operands []string) (files []source, _ error) {
	list, err := c.options.sources(operands)
	if err != nil {
		return nil, err
	}
	named, err := c.namedLanguage()
	if err != nil {
		return nil, err
	}
	for _, s := range list {
		suffix := suffixOf(s.path)
		if s.kind != AnyKind || suffix == ".ml" || suffix == ".mli" {
			files = append(files, s)
		} else if inside := c.folderSources(s.path, named); inside != nil {
			files = append(files, inside...)
		} else {
			s.guest = cmp.Or(named, c.languageOf(s.path))
			files = append(files, s)
		}
	}
	return files, nil
}

// namedLanguage returns the pass that -lang names, or nil without that flag.
func (c *cli) namedLanguage() (*mapper.Pass, error) {
	if c.lang == "" {
		return nil, nil
	}
	var names []string
	for _, p := range slices.Backward(c.passes) {
		if p.Language == nil {
			continue
		}
		if p.Name == c.lang || p.Language.Suffix == "."+c.lang {
			return p, nil
		}
		names = slices.Insert(names, 0, p.Name)
	}
	hint := "The languages are: " + cmp.Or(strings.Join(names, ", "), "none")
	return nil, fmt.Errorf("there is no language called %q\n%s", c.lang, cmp.Or(spell.Hint(c.lang, names), hint))
}

// languageOf returns the last pass that claims the suffix of path, or nil.
func (c *cli) languageOf(path string) *mapper.Pass {
	for _, p := range slices.Backward(c.passes) {
		if p.Language != nil && strings.EqualFold(p.Language.Suffix, filepath.Ext(path)) {
			return p
		}
	}
	return nil
}

// folderSources returns the files in dir whose language takes a folder. It returns
// nil if there are none, or if dir is no folder.
func (c *cli) folderSources(dir string, only *mapper.Pass) (files []source) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || dir == StandardInput {
		return nil
	}
	entries, _ := os.ReadDir(dir) // reading it as a file will tell what is wrong
	for _, entry := range entries {
		p := c.languageOf(entry.Name())
		hidden := strings.HasPrefix(entry.Name(), ".")
		if p != nil && p.Language.Folder && cmp.Or(only, p) == p && !entry.IsDir() && !hidden {
			files = append(files, source{path: userpath.Join(dir, entry.Name()), guest: p})
		}
	}
	return files
}

// resultName returns what the result of s is called in a folder of outputs.
func (s source) resultName() string {
	if s.guest == nil {
		return cmp.Or(s.result, filepath.Base(s.path))
	}
	return cmp.Or(s.result, s.stem()+".ml")
}

func (s source) stem() string {
	return strings.TrimSuffix(filepath.Base(s.path), filepath.Ext(s.path))
}

// readMore reads the files that make one program together with the first of s.
func (c *cli) readMore(s source) (more []Input, _ error) {
	for _, path := range s.more {
		in, err := c.read(source{path: path, guest: s.guest})
		if err != nil {
			return nil, err
		}
		more = append(more, in)
	}
	return more, nil
}

// files returns in and the inputs that go with it.
func (in Input) files() []Input { return append([]Input{in}, in.More...) }

// guestUnit returns the tree that holds an item for each of in's files.
func (in Input) guestUnit() *Unit {
	tree := &ast.File{Name: in.Name}
	for _, f := range in.files() {
		tree.Items = append(tree.Items, in.Guest.Item(f.Name, string(f.Data)))
	}
	return &Unit{Tree: tree, Session: mapper.Session{Version: in.Version.OrDefault()}}
}

// guestFileName names the nth input of a program for the compiler. The guest's own
// name may not be fit for a module, or be that of the library or another file.
func guestFileName(n int) string { return fmt.Sprintf("guest__%d.ml", n+1) }

// chainFor returns the chain with the pass of in's language first, unless it is there already.
func (c Chain) chainFor(in Input) (Chain, error) {
	if in.Guest == nil || slices.ContainsFunc(c, func(s Step) bool { return s.Name() == in.Guest.Name }) {
		return c, nil
	}
	step, err := Linked(in.Guest)
	return append(Chain{step}, c...), err
}

// failure returns the exit status for an error about in.
func (in Input) failure(err error) exitCode {
	if in.Guest == nil || diagnostics(err) == nil {
		return errReported
	}
	return cmp.Or(exitCode(in.Guest.Language.ErrorStatus), errReported)
}
