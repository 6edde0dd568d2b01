package driver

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
	"github.com/graft/graft/driver/internal/codemod"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/atomicfile"
)

// codemodOptions holds the flags that turn the chain into an edit of its inputs.
type codemodOptions struct{ inPlace, showDiff bool }

func codemodFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.inPlace, "in-place", false, "write the changes into the source files, and keep all other text")
	fs.BoolVar(&o.showDiff, "diff", false, "show those changes as a unified diff; without -in-place, exit with 1 if there are any")
}

// errDiffers is how -diff tells that the chain would change a file.
const errDiffers = exitCode(1)

// editSources is the default command under -in-place or -diff. It writes nothing
// until every file has its new text.
func (c *cli) editSources(ctx context.Context, operands []string) error {
	sources, err := c.editableSources(operands)
	if err != nil {
		return err
	}
	p, err := c.pipeline(ctx)
	if err != nil {
		return err
	}
	revisions := make([]atomicfile.Change, len(sources))
	diffs := make([]fileDiff, len(sources))
	err = c.forEach(ctx, sources, func(ctx context.Context, j *job) error {
		text, err := p.revise(ctx, j)
		if err != nil || bytes.Equal(text, j.Data) {
			return err
		}
		revisions[j.index].Path = j.Name
		if c.inPlace {
			revisions[j.index].Old, revisions[j.index].New = j.Data, text
		}
		if c.showDiff {
			diffs[j.index] = fileDiff{j.Name, report.StyleOf(c.stdout).Hunks(string(j.Data), string(text))}
		}
		return nil
	})
	if ctx.Err() == nil {
		err = cmp.Or(c.writeDiffs(diffs), err)
	}
	revisions = slices.DeleteFunc(revisions, func(r atomicfile.Change) bool { return r.Path == "" })
	switch {
	case errors.Is(err, errReported) && c.inPlace && len(sources) > 1:
		fmt.Fprintln(c.stderr, "No file was changed.")
	case err != nil:
	case c.inPlace:
		return c.commit(ctx, revisions)
	case len(revisions) > 0:
		return errDiffers
	}
	return err
}

// editableSources returns the inputs, unless the flags or one of them rule out a codemod.
func (c *cli) editableSources(operands []string) ([]source, error) {
	flag := "-diff"
	if c.inPlace {
		flag = "-in-place"
	}
	for _, name := range []string{"o", "emit", "as-ppx", "embed-errors", "lang", "i"} {
		if c.flags.Changed(name) {
			return nil, fmt.Errorf("-%s does not go with %s, which edits OCaml source", name, flag)
		}
	}
	sources, err := c.sources(operands)
	for _, s := range sources {
		if s.guest != nil {
			return nil, fmt.Errorf("%s takes only OCaml source, but %s is in the language %s", flag, s.path, s.guest.Name)
		}
		if info, err := os.Stat(s.path); c.inPlace && (s.isStdin() || err == nil && !info.Mode().IsRegular()) {
			return nil, fmt.Errorf("-in-place takes only regular files, and %s is not one", s.path)
		}
	}
	return sources, err
}

// revise returns the text of a job's input with the changes that the chain makes.
func (p *pipeline) revise(ctx context.Context, j *job) ([]byte, error) {
	if !j.isSource() {
		return nil, ast.Errorf(wholeFile(j.Name), "This is a tree, and only OCaml source can be edited.")
	}
	u, err := p.process(ctx, j, j.stdout)
	if err != nil {
		return nil, err
	}
	return codemod.Apply(j.Data, u.parsed, u.Tree, u.Session.Version)
}

// commit writes all the revisions, or none if somebody edits one of the files meanwhile.
// A signal that can be caught waits until that is done.
func (c *cli) commit(ctx context.Context, revisions []atomicfile.Change) error {
	if len(revisions) == 0 {
		return nil
	}
	return c.guard.Finish(ctx, func() error { return atomicfile.Edit(revisions) })
}
