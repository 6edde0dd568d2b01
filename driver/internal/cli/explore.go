package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/explore"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
)

func pageFlags(o *options, fs *pflag.FlagSet) {
	fs.StringVar(&o.Writer.Path, "o", "", "write the page to `PAGE.html`; - is standard output")
}

// writePage is the command "graft explore". It writes the page even if a pass has
// failed, since that is when it is needed most.
func writePage(ctx context.Context, c *pipeline.Config, operands []string) error {
	sources, err := c.Reader.Sources(operands)
	switch {
	case err != nil:
		return err
	case len(sources) > 1:
		return exit.Usagef("explore", "explore takes one file, but got %d", len(sources))
	case c.Writer.Path == "":
		return exit.Usagef("explore", "explore needs -o, with the name of the page")
	}
	if c.Writer.Path != "-" {
		if err := c.Writer.Protect(sources, c.Writer.Path); err != nil {
			return err
		}
	}
	p, err := pipeline.New(ctx, c, c.Reader.Stderr)
	if err != nil {
		return err
	}
	p.Remembers = true
	return c.Reader.ForEach(ctx, sources, func(ctx context.Context, j *files.Job) error {
		u, failure := p.Process(ctx, j, j.Stderr)
		run := explore.Run{
			Title:   filepath.Base(j.Name),
			Stages:  j.Stages,
			Version: j.Version,
			Errors:  chain.Diagnostics(failure),
		}
		switch {
		case len(j.Stages) > 0 && ctx.Err() == nil:
			run.Tree = j.Stages[0].Before
		case u != nil:
			run.Tree = u.Tree
		default:
			return failure
		}
		for _, f := range chain.Files(j.Input) {
			name := f.Name
			if !chain.IsSource(f) {
				name = run.Tree.Name
			}
			text := strings.TrimPrefix(string(chain.Text(f)(name)), "\uFEFF")
			run.Sources = append(run.Sources, explore.Source{Name: name, Text: text})
		}
		run.IsGuest = j.Guest != nil
		if run.IsGuest {
			run.Grammar, _ = j.Guest.Language.Syntax.(explore.Grammar)
		}
		write := func(w io.Writer) error { return explore.Write(w, run) }
		if c.Writer.Path == "-" {
			err = write(j.Stdout)
		} else {
			err = c.Writer.WriteFile(ctx, c.Writer.Path, 0o666, write)
		}
		if err != nil {
			return err
		}
		return failure
	})
}
