// Package files reads the inputs of a command, several at once, and writes its outputs.
package files

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/catalog"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/mapper"
)

// A Reader finds and reads the inputs of a command.
type Reader struct {
	Stdin, Stdout, Stderr *os.File
	Passes                catalog.Passes // for their guest languages
	Command               string         // whose help a usage error points to

	Typed   []Typed     // -impl and -intf
	Lang    string      // -lang
	Version ast.Version // -ocaml-version; zero if it is not given
	Jobs    int         // -j

	// Hint returns what may have been meant by a path that does not exist, or "".
	Hint func(path string) string
}

// A Source is an input as the command line names it.
type Source struct {
	Path string
	Kind chain.Kind

	Guest  *mapper.Pass // whose language it is in; nil for OCaml
	Result string       // its result's name in a folder, if that is not the usual one
	more   []string     // the other files of a guest's program
}

// A Typed is the file of an -impl or an -intf.
type Typed struct {
	Source
	Position int // how many operands came before it
}

// IsStdin reports whether s is standard input.
func (s Source) IsStdin() bool { return s.Path == chain.StandardInput }

// resultName returns what the result of s is called in a folder of outputs.
func (s Source) resultName() string {
	if s.Guest == nil {
		return cmp.Or(s.Result, filepath.Base(s.Path))
	}
	return cmp.Or(s.Result, s.Stem()+".ml")
}

// Stem returns the name of the file without its folder and its suffix.
func (s Source) Stem() string {
	return strings.TrimSuffix(filepath.Base(s.Path), filepath.Ext(s.Path))
}

// Sources returns the inputs of the command line, each with its guest language if it
// has one. The files of a language that takes a folder are one input.
func (r *Reader) Sources(operands []string) ([]Source, error) {
	list, err := r.SourceFiles(operands)
	var joined []Source
	first := map[*mapper.Pass]int{}
	for _, s := range list {
		if i, ok := first[s.Guest]; ok {
			joined[i].more = append(joined[i].more, s.Path)
			continue
		}
		if s.Guest != nil && s.Guest.Language.Folder {
			first[s.Guest] = len(joined)
		}
		joined = append(joined, s)
	}
	return joined, err
}

// SourceFiles returns the inputs of the command line, with the files of a guest
// language in place of their folder.
func (r *Reader) SourceFiles(operands []string) (files []Source, _ error) {
	list, err := r.listed(operands)
	if err != nil {
		return nil, err
	}
	named, err := r.Passes.Language(r.Lang)
	if err != nil {
		return nil, err
	}
	for _, s := range list {
		suffix := chain.Suffix(s.Path)
		if s.Kind != chain.AnyKind || suffix == ".ml" || suffix == ".mli" {
			files = append(files, s)
		} else if inside := r.folderSources(s.Path, named); inside != nil {
			files = append(files, inside...)
		} else {
			s.Guest = cmp.Or(named, r.Passes.LanguageOf(s.Path))
			files = append(files, s)
		}
	}
	return files, nil
}

// listed returns the operands together with the files of -impl and -intf, in the
// order of the command line.
func (r *Reader) listed(operands []string) ([]Source, error) {
	list := make([]Source, len(operands), len(operands)+len(r.Typed))
	for i, path := range operands {
		list[i].Path = path
	}
	for _, t := range slices.Backward(r.Typed) {
		list = slices.Insert(list, t.Position, t.Source)
	}
	if len(list) == 0 {
		return nil, exit.Usagef(r.Command, "no input file was given (- is standard input)")
	}
	if i := slices.IndexFunc(list, Source.IsStdin); i >= 0 && slices.ContainsFunc(list[i+1:], Source.IsStdin) {
		return nil, errors.New("standard input (-) can be read only once")
	}
	return list, nil
}

// folderSources returns the files in dir whose language takes a folder. It returns
// nil if there are none, or if dir is no folder.
func (r *Reader) folderSources(dir string, only *mapper.Pass) (files []Source) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || dir == chain.StandardInput {
		return nil
	}
	entries, _ := os.ReadDir(dir) // reading it as a file will tell what is wrong
	for _, entry := range entries {
		p := r.Passes.LanguageOf(entry.Name())
		hidden := strings.HasPrefix(entry.Name(), ".")
		if p != nil && p.Language.Folder && cmp.Or(only, p) == p && !entry.IsDir() && !hidden {
			files = append(files, Source{Path: userpath.Join(dir, entry.Name()), Guest: p})
		}
	}
	return files
}
