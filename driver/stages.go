package driver

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/mapper"
)

// watcher returns what is to be told of each pass over j, or nil if nothing asks.
func (p *pipeline) watcher(j *job, dumps io.Writer) func(history.Stage) {
	if !p.dumpPasses && !p.remembers {
		return nil
	}
	diffs := passDiffs{w: dumps, style: p.dumpStyle, file: j.Name}
	return func(s history.Stage) {
		if p.remembers {
			j.stages = append(j.stages, s)
		}
		if p.dumpPasses {
			diffs.write(s)
		}
	}
}

// passDiffs is -dpasses for one file.
type passDiffs struct {
	w     io.Writer
	style report.Style
	file  string

	tree *ast.File // the last that was printed
	text string
}

func (d *passDiffs) source(tree *ast.File) string {
	if tree != d.tree {
		d.tree, d.text = tree, printer.String(tree)
	}
	return d.text
}

func (d *passDiffs) write(s history.Stage) {
	var diff, outcome string
	if s.After != nil && s.After != s.Before {
		diff = d.style.Diff(d.file+" before "+s.Pass, d.file+" after "+s.Pass, d.source(s.Before), d.source(s.After))
	}
	if s.After == nil {
		outcome = ", failed"
	} else if diff == "" {
		outcome = ", no change"
	}
	// An error in writing stops the batch that the job is part of.
	fmt.Fprintf(d.w, "%s\n%s", d.style.Bold(fmt.Sprintf("=== %s: pass %s, %s%s", d.file, s.Pass, s.Duration(), outcome)), diff)
}

// retry returns the [history.Stage.Retry] of a step that has run on u.
func retry(step Step, u *Unit) func(*ast.File) *ast.File {
	if _, inProcess := step.(linked); !inProcess {
		return nil
	}
	return func(tree *ast.File) *ast.File {
		session := mapper.Session{ToolName: u.Session.ToolName, Version: u.Session.Version, Cookies: maps.Clone(u.Session.Cookies)}
		tree, _ = step.Rewrite(context.Background(), &Unit{Tree: tree, Session: session})
		return tree
	}
}

// explain adds to each of the compiler's errors the passes that made the code there.
func (p *program) explain(errs ast.Diagnostics) {
	for _, d := range errs {
		file := d.Loc.Start().Line().File
		i := slices.IndexFunc(p.inputs, func(in Input) bool { return in.Name == file })
		for k, stages := range p.stages {
			if k == i || i < 0 { // a line directive or a pass may have named another file
				history.Explain(d, stages)
			}
		}
	}
}
