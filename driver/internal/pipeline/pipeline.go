// Package pipeline is what every command does with a file before it uses the tree: it
// parses it, runs the chain that the flags describe, writes the dumps, and reports or embeds the errors.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/internal/typing/warning"
	"github.com/graft/graft/mapper"
)

// A Pipeline takes files from their bytes to their final trees. A command sets the
// exported fields before the first file.
type Pipeline struct {
	*Config

	ToolName  string // that passes see; empty keeps that of the input's ppx context
	Compiles  bool   // the trees go to a compiler
	Last      bool   // no later tool will expand what the chain leaves
	Foreign   bool   // the compiler runs rewriters of its own
	Remembers bool   // each job keeps its stages
	Edits     bool   // the trees go back into their sources
	Corrects  bool   // inline code that is out of date is no error, and gives the job a corrected text

	steps    chain.Chain
	cookies  map[string]ast.Expr
	settings warning.Settings // for the warnings of passes

	dumpStyle    report.Style // of the stream that dumps go to
	messageStyle report.Style // of standard error
}

// Process takes one input from its bytes to its final tree, writing to dumps what
// the flags ask to see on the way.
func (p *Pipeline) Process(ctx context.Context, j *files.Job, dumps io.Writer) (*chain.Unit, error) {
	if err := p.dumpInput(dumps, j.Input); err != nil {
		return nil, err
	}
	u, err := p.rewrite(ctx, j, dumps)
	if err != nil {
		return nil, err
	}
	if j.Guest != nil && p.Compiles {
		u.Tree = &ast.File{Name: guestFileName(j.Index), Items: u.Tree.Items}
	}
	return u, p.DumpResult(dumps, u)
}

// Continue sends the next phrase of a toplevel, which is in u.Tree, through the chain.
// The unit has been given to [Pipeline.Prepare], and keeps its session from phrase to phrase.
func (p *Pipeline) Continue(ctx context.Context, j *files.Job, u *chain.Unit) error {
	_, err := p.runChain(ctx, p.steps, u, j, j.Stderr)
	return err
}

// DumpResult writes the dumps of the tree after the chain.
func (p *Pipeline) DumpResult(dumps io.Writer, u *chain.Unit) (err error) {
	if p.DumpTree {
		err = printer.Dump(dumps, u.Tree, printer.DumpOptions{NoLocations: p.NoLocations})
	}
	if p.DumpSource && err == nil {
		err = files.WriteTree(dumps, u.Tree, files.FormSource, u.Session.Version)
	}
	return err
}

// rewrite parses the input, runs the chain, and returns or embeds the errors.
func (p *Pipeline) rewrite(ctx context.Context, j *files.Job, dumps io.Writer) (*chain.Unit, error) {
	p.Writer.NoteRead(j, nil) // even if it does not parse, since errors may be embedded
	u, err := j.Parse()
	if err != nil {
		kind := chain.SourceKind(j.Input)
		if kind == chain.AnyKind || !chain.IsSource(j.Input) {
			return nil, err
		}
		empty := &ast.File{Name: j.Name, Interface: kind == chain.Interface}
		return p.failed(&chain.Unit{Tree: empty, Session: mapper.Session{Version: j.Version.OrDefault()}}, err)
	}
	j.Parsed = u.Tree
	p.Prepare(u, j.Stderr)
	steps, err := chain.WithGuest(p.steps, j.Input)
	if err != nil {
		return nil, err
	}
	inlineErrors, err := p.checkInline(ctx, u, j)
	if err != nil {
		return p.failed(u, err)
	}
	u, err = p.runChain(ctx, steps, u, j, dumps)
	if err == nil && (p.AsPPX || p.EmbedErrors) {
		u.Tree = host.EmbedErrors(u.Tree, inlineErrors)
		return u, nil
	}
	if len(inlineErrors) > 0 && (err == nil || chain.Diagnostics(err) != nil) {
		errs := slices.Concat(inlineErrors, chain.Diagnostics(err))
		errs.Sort()
		return u, errs
	}
	return u, err
}

// runChain sends u through a chain, and returns or embeds the errors.
func (p *Pipeline) runChain(ctx context.Context, steps chain.Chain, u *chain.Unit, j *files.Job,
	dumps io.Writer) (*chain.Unit, error) {
	err := chain.RunWatched(ctx, steps, u, p.watcher(j, dumps))
	p.Writer.NoteRead(j, u.Session.Host().FilesRead())
	neglected := p.tellWarnings(u, j)
	if err != nil {
		return p.failed(u, err)
	}
	if p.Last || p.Check && !p.Foreign {
		neglected = append(neglected, u.Session.Host().Leftovers(u.Tree, p.Reader.Passes)...)
	}
	if p.Check && len(u.Errors) == 0 { // a pass that gave up has not read its attributes
		neglected = append(neglected, u.Session.Host().Unused(u.Tree, p.Reader.Passes)...)
	}
	if p.AsPPX || p.EmbedErrors {
		u.Tree = host.EmbedErrors(u.Tree, neglected)
		return u, nil
	}
	errs := slices.Concat(u.Errors, neglected)
	errs.Sort()
	return u, errs.Err()
}

// Prepare puts what the flags say into u's session. External passes will print to log.
func (p *Pipeline) Prepare(u *chain.Unit, log io.Writer) {
	u.Log = log
	s := &u.Session
	mode := s.Host().Mode()
	mode.Check = mode.Check || p.Check
	mode.Foreign = mode.Foreign || p.Foreign
	s.Patch = cmp.Or(p.Patch, s.Patch)
	if p.ToolName != "" {
		s.ToolName = p.ToolName
	}
	if s.Cookies == nil {
		s.Cookies = map[string]ast.Expr{}
	}
	maps.Copy(s.Cookies, p.cookies)
}

// failed deals with an error that stopped the work on u. Under -embed-errors it
// joins the last good tree, as it does for Merlin, which would lose the whole file.
func (p *Pipeline) failed(u *chain.Unit, err error) (*chain.Unit, error) {
	embed := p.EmbedErrors || p.AsPPX && u.Session.ToolName == "merlin"
	if list := chain.Diagnostics(err); embed && list != nil {
		u.Tree = host.EmbedErrors(u.Tree, list)
		return u, nil
	}
	return nil, errors.Join(u.Errors.Err(), err)
}

// guestFileName names the nth input of a program for the compiler. The guest's own
// name may not be fit for a module, or be that of the library or another file.
func guestFileName(n int) string { return fmt.Sprintf("guest__%d.ml", n+1) }
