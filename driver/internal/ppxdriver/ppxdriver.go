// Package ppxdriver is the command behind dune's (pps ppx_graft.…). The driver that dune
// links from the OCaml package says which libraries it holds, and hands over its own
// arguments, which are those of a ppxlib driver.
//
// The chain is: the early passes, those that the user names with -pass, ppxlib's
// rewriters if there are any, and the late passes.
package ppxdriver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/internal/base/cmdline"
)

// A Driver describes the OCaml program that has started graft.
type Driver struct {
	Path        string
	Early, Late []string // the passes of its libraries, as values of -pass
	Runtimes    []string // the packages that users' code gets with those, as NAME=VERSION

	Ppxlib   bool     // it holds ppxlib, and can be run as a pass
	Derivers []string // those of the rewriters that it holds
	Standby  []int    // the process ID and the two pipes of a copy of it; see [process.Standby]
}

// Declare adds the flags by which a driver describes itself.
func (d *Driver) Declare(fs *pflag.FlagSet) {
	fs.StringVar(&d.Path, "driver", "", "the `PATH` of the OCaml program that runs this command")
	fs.StringArrayVar(&d.Early, "early", nil, "run the pass `'NAME ARGS'` before the user's and ppxlib's")
	fs.StringArrayVar(&d.Late, "late", nil, "run the pass `'NAME ARGS'` after them")
	fs.StringArrayVar(&d.Runtimes, "runtime", nil, "set the cookie graft.version.NAME, from `NAME=VERSION`")
	fs.BoolVar(&d.Ppxlib, "ppxlib", false, "run the driver as a pass, for the ppxlib rewriters in it")
	fs.StringSliceVar(&d.Derivers, "ppxlib-derivers", nil, "the `NAMES` of the derivers of those rewriters")
	fs.IntSliceVar(&d.Standby, "standby", nil, "use a waiting copy of the driver for that pass: `PID,REQUEST,MESSAGES`")
}

// buildContext returns the folder such as _build/default under which dune has linked the
// driver, or "" if the driver is one that is installed for ocamlfind.
func (d *Driver) buildContext() string {
	drivers := filepath.Dir(filepath.Dir(d.Path))
	if filepath.Base(drivers) != ".ppx" {
		return ""
	}
	return filepath.Dir(drivers)
}

// A run is the work on one file.
type run struct {
	Driver
	options
	config      *pipeline.Config
	early, late []*linkedPass
	standby     *process.Standby // or nil
}

// Run does what a ppxlib driver does with args. The function declare adds those of graft's
// own flags that may stand among them, which fill in config.
func Run(ctx context.Context, config *pipeline.Config, d Driver, declare func(*pflag.FlagSet), args []string) error {
	standby, err := d.adoptStandby()
	if err != nil {
		return err
	}
	defer standby.Dismiss()
	r := &run{Driver: d, config: config, standby: standby}
	if err := r.findPasses(); err != nil {
		return err
	}
	flags := cmdline.NewFlagSet("ppx-driver")
	declare(flags)
	r.declare(flags)
	err = r.parse(flags, args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return r.writeHelp(flags)
	case err != nil:
		return err
	case r.printPasses:
		return r.writePasses()
	case len(r.inputs) != 1:
		return fmt.Errorf("the driver takes one input file, but got %d", len(r.inputs))
	}
	config.Reader.Jobs = 1
	if !config.AsPPX {
		if _, err := config.Writer.Paths(r.inputs); err != nil {
			return err
		}
	}
	return config.Reader.ForEach(ctx, r.inputs, r.rewrite)
}

func (r *run) rewrite(ctx context.Context, j *files.Job) error {
	if err := r.prepareInput(ctx, j); err != nil {
		return err
	}
	steps, err := r.steps(j)
	if err != nil {
		return err
	}
	r.config.Steps = steps
	p, err := pipeline.New(ctx, r.config, r.config.Reader.Stderr)
	if err != nil {
		return err
	}
	if r.config.AsPPX {
		p.Last = r.buildContext() != "" // ocamlfind runs a driver for each package, one after another
	} else {
		p.Last = !r.noOutput // a linter has only some of the file's rewriters
		p.ToolName = "ppx_driver"
		p.Corrects = r.preprocessor == ""
	}
	u, err := p.Process(ctx, j, j.Stderr)
	if err != nil {
		return err
	}
	if p.Last && u.Session.ToolName == "merlin" && j.Parsed != nil {
		u.Tree = restoreDeriving(u.Tree, j.Parsed)
	}
	if r.metadata != "" { // no pass has any, but a rule may have the file as a target
		if err := r.config.Writer.WriteFile(ctx, r.metadata, 0o666, func(io.Writer) error { return nil }); err != nil {
			return err
		}
	}
	if err := r.writeResult(ctx, j, u); err != nil {
		return err
	}
	return r.offerCorrection(ctx, j)
}

// prepareInput applies -pp, -loc-filename and -keywords to what has been read.
func (r *run) prepareInput(ctx context.Context, j *files.Job) error {
	if r.config.AsPPX {
		if !codec.IsBinary(j.Data) {
			return fmt.Errorf("%s is not a binary tree, which -as-ppx needs", j.Name)
		}
		return nil
	}
	if r.preprocessor != "" {
		var output bytes.Buffer
		command := process.Shell(r.preprocessor, j.Name)
		command.Stdout = &output
		err := r.config.Guard.Do(ctx, func(ctx context.Context) error { return command.Run(ctx, j.Stderr) })
		if err != nil {
			return fmt.Errorf("the command of -pp, %s, %w", r.preprocessor, err)
		}
		j.Data = output.Bytes()
	}
	if r.locFilename != "" && chain.IsSource(j.Input) {
		j.Kind = chain.SourceKind(j.Input)
		j.Name = r.locFilename
	}
	j.Version = cmp.Or(r.keywords, j.Version)
	j.Text = chain.Text(j.Input)
	return nil
}

// configure is the first step of the chain. It changes the session, and not the tree.
func (r *run) configure(u *chain.Unit) *ast.File {
	u.Session.Version = cmp.Or(r.config.Reader.Version, u.Session.Version) // not that of -keywords
	for _, runtime := range r.Runtimes {
		name, version, _ := strings.Cut(runtime, "=")
		u.Session.Cookies["graft.version."+name] = ast.NewString(ast.Loc{}, version)
	}
	mode := u.Session.Host().Mode()
	mode.Libraries = true
	mode.TheirDerivers = r.Derivers
	mode.KeepExtensions = r.keepExtensions
	mode.Reserved = r.reserved
	return u.Tree
}

func (r *run) writeResult(ctx context.Context, j *files.Job, u *chain.Unit) error {
	tree, version, form := u.Tree, u.Session.Version, files.FormSource
	switch {
	case r.config.AsPPX:
		version, form = chain.Origin(u), files.FormBinary
		tree = u.Session.Host().Answer(tree, version)
	case r.noOutput:
		return nil
	case r.dumpAST:
		form = files.FormBinary
	}
	write := func(w io.Writer) error { return files.WriteTree(w, tree, form, version) }
	if path := r.config.Writer.Path; path != "" && path != "-" {
		return r.config.Writer.WriteFile(ctx, path, 0o666, write)
	}
	return write(j.Stdout)
}
