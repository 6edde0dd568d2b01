package pipeline

import (
	"fmt"
	"io"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/report"
)

// watcher returns what is to be told of each pass over j, or nil if nothing asks.
func (p *Pipeline) watcher(j *files.Job, dumps io.Writer) func(history.Stage) {
	if !p.DumpPasses && !p.Remembers {
		return nil
	}
	diffs := passDiffs{w: dumps, style: p.dumpStyle, file: j.Name}
	return func(s history.Stage) {
		if p.Remembers {
			j.Stages = append(j.Stages, s)
		}
		if p.DumpPasses {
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
		before, after := d.source(s.Before), d.source(s.After)
		diff = d.style.Diff(d.file+" before "+s.Pass, d.file+" after "+s.Pass, before, after)
	}
	if s.After == nil {
		outcome = ", failed"
	} else if diff == "" {
		outcome = ", no change"
	}
	heading := fmt.Sprintf("=== %s: pass %s, %s%s", d.file, s.Pass, s.Duration(), outcome)
	// An error in writing stops the batch that the job is part of.
	fmt.Fprintf(d.w, "%s\n%s", d.style.Bold(heading), diff)
}
