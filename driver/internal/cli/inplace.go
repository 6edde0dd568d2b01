package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/codemod"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/atomicfile"
)

func codemodFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.result.inPlace, "in-place", false,
		"write the changes into the source files, and keep all other text")
	fs.BoolVar(&o.result.showDiff, "diff", false,
		"show those changes as a unified diff; without -in-place, exit with 1 if there are any")
}

// errDiffers is how -diff tells that the chain would change a file.
const errDiffers = exit.Code(1)

// editSources is the default command under -in-place or -diff. It writes nothing
// until every file has its new text.
func (c preprocessor) editSources(ctx context.Context, operands []string) error {
	sources, err := c.editableSources(operands)
	if err != nil {
		return err
	}
	p, err := pipeline.New(ctx, c.Config, c.Reader.Stdout)
	if err != nil {
		return err
	}
	p.Edits, p.Corrects = true, true
	revisions := make([]atomicfile.Change, len(sources))
	diffs := make([]fileDiff, len(sources))
	err = c.Reader.ForEach(ctx, sources, func(ctx context.Context, j *files.Job) error {
		text, err := revise(ctx, p, j)
		if err != nil || bytes.Equal(text, j.Data) {
			return err
		}
		revisions[j.Index].Path = j.Name
		if c.inPlace {
			revisions[j.Index].Old, revisions[j.Index].New = j.Data, text
		}
		if c.showDiff {
			diffs[j.Index] = fileDiff{j.Name, report.StyleOf(c.Reader.Stdout).Hunks(string(j.Data), string(text))}
		}
		return nil
	})
	if ctx.Err() == nil {
		err = cmp.Or(c.writeDiffs(diffs), err)
	}
	revisions = slices.DeleteFunc(revisions, func(r atomicfile.Change) bool { return r.Path == "" })
	switch {
	case errors.Is(err, exit.Reported) && c.inPlace && len(sources) > 1:
		fmt.Fprintln(c.Reader.Stderr, "No file was changed.")
	case err != nil:
	case c.inPlace:
		return c.commit(ctx, revisions)
	case len(revisions) > 0:
		return errDiffers
	}
	return err
}

// editableSources returns the inputs, unless the flags or one of them rule out a codemod.
func (c preprocessor) editableSources(operands []string) ([]files.Source, error) {
	flag := "-diff"
	if c.inPlace {
		flag = "-in-place"
	}
	for _, name := range []string{"o", "emit", "as-ppx", "embed-errors", "lang", "i"} {
		if c.flags.Changed(name) {
			return nil, fmt.Errorf("-%s does not go with %s, which edits OCaml source", name, flag)
		}
	}
	sources, err := c.Reader.Sources(operands)
	for _, s := range sources {
		if s.Guest != nil {
			return nil, fmt.Errorf("%s takes only OCaml source, but %s is in the language %s",
				flag, s.Path, s.Guest.Name)
		}
		info, err := os.Stat(s.Path)
		if c.inPlace && (s.IsStdin() || err == nil && !info.Mode().IsRegular()) {
			return nil, fmt.Errorf("-in-place takes only regular files, and %s is not one", s.Path)
		}
	}
	return sources, err
}

// revise returns the text of a job's input with the changes that the chain makes.
func revise(ctx context.Context, p *pipeline.Pipeline, j *files.Job) ([]byte, error) {
	if !chain.IsSource(j.Input) {
		return nil, ast.Errorf(chain.WholeFile(j.Name), "This is a tree, and only OCaml source can be edited.")
	}
	u, err := p.Process(ctx, j, j.Stdout)
	if err != nil {
		return nil, err
	}
	if j.Corrected != nil { // the chain's own changes are made to the corrected text
		again := *j
		again.Data, again.Corrected = j.Corrected, nil
		j = &again
		u, err = p.Process(ctx, j, j.Stdout)
		if err != nil {
			return nil, err
		}
	}
	return codemod.Apply(j.Data, j.Parsed, u.Tree, u.Session.Version)
}

// commit writes all the revisions, or none if somebody edits one of the files meanwhile.
// A signal that can be caught waits until that is done.
func (c preprocessor) commit(ctx context.Context, revisions []atomicfile.Change) error {
	if len(revisions) == 0 {
		return nil
	}
	return c.Guard.Finish(ctx, func() error { return atomicfile.Edit(revisions) })
}
