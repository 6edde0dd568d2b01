package driver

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
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/overwrite"
	"github.com/graft/graft/internal/typing/warning"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// A pipeline is what every command does with a file before it uses the tree.
type pipeline struct {
	*options
	chain     Chain
	cookies   map[string]ast.Expr
	available []*mapper.Pass // for hints
	policy    *overwrite.Policy

	toolName string // that passes see; empty keeps that of the input's ppx context
	last     bool   // no later tool will expand what the chain leaves
	foreign  bool   // the compiler runs rewriters of its own

	remembers bool         // each job keeps its stages
	dumpStyle report.Style // of the stream that dumps go to

	settings     warning.Settings // for the warnings of passes
	messageStyle report.Style     // of standard error
}

// pipeline returns the pipeline that the flags describe.
func (c *cli) pipeline(ctx context.Context) (p *pipeline, err error) {
	p = &pipeline{options: &c.options, cookies: map[string]ast.Expr{}, available: c.passes, policy: &c.policy}
	p.settings, p.messageStyle = c.warningSettings(), report.StyleOf(c.stderr)
	if c.dumpPasses {
		p.dumpStyle = report.StyleOf(c.stderr)
		if c.flags.Name() == "" && !c.asPPX && !c.infer {
			p.dumpStyle = report.StyleOf(c.stdout)
		}
	}
	for _, k := range c.cookies {
		p.cookies[k.name], err = parse.Expr("<cookie "+k.name+">", k.value, parse.Options{Version: c.version})
		if err != nil {
			return nil, fmt.Errorf("the value of -cookie %s is not an OCaml expression\nA string needs its quotes: -cookie '%[1]s=%q'", k.name, k.value)
		}
	}
	p.chain, err = c.chain(ctx)
	return p, err
}

// process takes one input from its bytes to its final tree, writing to dumps what
// the flags ask to see on the way.
func (p *pipeline) process(ctx context.Context, j *job, dumps io.Writer) (*Unit, error) {
	if err := p.dumpInput(dumps, j.Input); err != nil {
		return nil, err
	}
	j.watch = p.watcher(j, dumps)
	u, err := p.rewrite(ctx, j)
	if err != nil {
		return nil, err
	}
	if j.Guest != nil && p.backend != "" {
		u.Tree = &ast.File{Name: guestFileName(j.index), Items: u.Tree.Items}
	}
	return u, p.dumpResult(dumps, u)
}

// dumpResult writes the dumps of the tree after the chain.
func (p *pipeline) dumpResult(dumps io.Writer, u *Unit) (err error) {
	if p.dumpTree {
		err = printer.Dump(dumps, u.Tree, printer.DumpOptions{NoLocations: p.noLocations})
	}
	if p.dumpSource && err == nil {
		err = writeResult(dumps, u.Tree, emitSource, u.Session.Version)
	}
	return err
}

// rewrite parses the input, runs the chain, and returns or embeds the errors.
func (p *pipeline) rewrite(ctx context.Context, j *job) (*Unit, error) {
	u, err := j.Parse()
	if err != nil {
		kind := j.sourceKind()
		if kind == AnyKind || !j.isSource() {
			return nil, err
		}
		empty := &ast.File{Name: j.Name, Interface: kind == Interface}
		return p.failed(&Unit{Tree: empty, Session: mapper.Session{Version: j.Version.OrDefault()}}, err)
	}
	p.prepare(u, j)
	chain, err := p.chain.chainFor(j.Input)
	if err != nil {
		return nil, err
	}
	return p.runChain(ctx, chain, u)
}

// runChain sends u through a chain, and returns or embeds the errors.
func (p *pipeline) runChain(ctx context.Context, chain Chain, u *Unit) (*Unit, error) {
	defer p.protectFilesRead(u)
	err := chain.Run(ctx, u)
	neglected := p.tellWarnings(u)
	if err != nil {
		return p.failed(u, err)
	}
	if p.last || p.check && !p.foreign {
		neglected = append(neglected, u.Session.Leftovers(u.Tree, p.available)...)
	}
	if p.check && len(u.Errors) == 0 { // a pass that gave up has not read its attributes
		neglected = append(neglected, u.Session.Unused(u.Tree, p.available)...)
	}
	if p.asPPX || p.embedErrors {
		u.Tree = mapper.EmbedErrors(u.Tree, neglected)
		return u, nil
	}
	errs := slices.Concat(u.Errors, neglected)
	errs.Sort()
	return u, errs.Err()
}

// prepare puts what the flags say into u's session.
func (p *pipeline) prepare(u *Unit, j *job) {
	s := &u.Session
	u.text = j.text
	u.Log = j.stderr
	u.watch = j.watch
	s.Check = s.Check || p.check
	s.Patch, s.Foreign = cmp.Or(p.patch, s.Patch), s.Foreign || p.foreign
	if p.toolName != "" {
		s.ToolName = p.toolName
	}
	if s.Cookies == nil {
		s.Cookies = map[string]ast.Expr{}
	}
	maps.Copy(s.Cookies, p.cookies)
}

// failed deals with an error that stopped the work on u. Under -embed-errors it
// joins the last good tree, as it does for Merlin, which would lose the whole file.
func (p *pipeline) failed(u *Unit, err error) (*Unit, error) {
	embed := p.embedErrors || p.asPPX && u.Session.ToolName == "merlin"
	if list := diagnostics(err); embed && list != nil {
		u.Tree = mapper.EmbedErrors(u.Tree, list)
		return u, nil
	}
	return nil, errors.Join(u.Errors.Err(), err)
}

// diagnostics returns those that err holds, if any.
func diagnostics(err error) ast.Diagnostics {
	if list, ok := errors.AsType[ast.Diagnostics](err); ok {
		return list
	}
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		return ast.Diagnostics{d}
	}
	return nil
}
