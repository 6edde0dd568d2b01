package driver

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/explore"
)

func pageFlags(o *options, fs *pflag.FlagSet) {
	fs.StringVar(&o.output, "o", "", "write the page to `PAGE.html`; - is standard output")
}

// explore is the command "graft explore". It writes the page even if a pass has
// failed, since that is when it is needed most.
func (c *cli) explore(ctx context.Context, operands []string) error {
	sources, err := c.sources(operands)
	switch {
	case err != nil:
		return err
	case len(sources) > 1:
		return usageErrorf("explore", "explore takes one file, but got %d", len(sources))
	case c.output == "":
		return usageErrorf("explore", "explore needs -o, with the name of the page")
	}
	if c.output != "-" {
		if err := c.protect(sources, c.output); err != nil {
			return err
		}
	}
	p, err := c.pipeline(ctx)
	if err != nil {
		return err
	}
	p.remembers = true
	return c.forEach(ctx, sources, func(ctx context.Context, j *job) error {
		u, failure := p.process(ctx, j, j.stderr)
		run := explore.Run{Title: filepath.Base(j.Name), Stages: j.stages, Version: j.Version, Errors: diagnostics(failure)}
		switch {
		case len(j.stages) > 0 && ctx.Err() == nil:
			run.Tree = j.stages[0].Before
		case u != nil:
			run.Tree = u.Tree
		default:
			return failure
		}
		for _, f := range j.files() {
			name := f.Name
			if !f.isSource() {
				name = run.Tree.Name
			}
			run.Sources = append(run.Sources, explore.Source{Name: name, Text: strings.TrimPrefix(string(f.text(name)), "\uFEFF")})
		}
		run.IsGuest = j.Guest != nil
		if run.IsGuest {
			run.Grammar, _ = j.Guest.Language.Syntax.(explore.Grammar)
		}
		write := func(w io.Writer) error { return explore.Write(w, run) }
		if c.output == "-" {
			err = write(j.stdout)
		} else {
			err = c.writeFile(ctx, c.output, 0o666, write)
		}
		if err != nil {
			return err
		}
		return failure
	})
}
