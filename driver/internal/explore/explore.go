// Package explore writes the page of "graft explore": one HTML file that shows a
// source, its tree, and what each pass did. The page's script gets all its data as
// JSON, and puts text into the document only as text nodes.
package explore

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/parse"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed model.js
	modelJS string
	//go:embed changes.js
	changesJS string
	//go:embed views.js
	viewsJS string
	//go:embed page.js
	pageJS string
)

// maxNodes limits the size of each tree. A browser cannot scroll through many more rows.
const maxNodes = 1_000_000

// A Run is one input's way through a chain.
type Run struct {
	Title   string
	Sources []Source // several only for a guest language that takes a folder
	Version ast.Version
	IsGuest bool
	Grammar Grammar // of the guest, or nil

	Tree   *ast.File // before the first pass
	Stages []history.Stage
	Errors ast.Diagnostics // at the end of the chain
}

// A Source is the text that locations with its name refer to.
type Source struct{ Name, Text string }

// A page is the data that the script reads. Offsets count UTF-16 units, as it does.
type page struct {
	Title  string            `json:"title"`
	Source listing           `json:"source"` // all the files, each from a new line
	Files  []file            `json:"files"`
	Types  []nodeType        `json:"types"`
	Nodes  []json.RawMessage `json:"nodes"` // see table
	Steps  []step            `json:"steps"`
}

// A step is the input, or the result of a pass.
type step struct {
	Name    string    `json:"name"`
	Time    string    `json:"time"`
	Failed  bool      `json:"failed"`
	Root    int       `json:"root"`
	Errors  []problem `json:"errors,omitempty"`
	Printed *listing  `json:"printed,omitempty"` // nil if the tree is that of the last step
	Spans   []int     `json:"spans,omitempty"`   // the start and end in Printed of each node, in preorder
	Changes [][4]int  `json:"changes,omitempty"` // the lines replaced in the last listing, and their replacement
}

type problem struct {
	Message string `json:"message"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

// Write writes the page for a run.
func Write(w io.Writer, run Run) error {
	p, err := build(run)
	if err != nil {
		return err
	}
	data, err := json.Marshal(p) // it escapes each <, so nothing can end the script element
	if err != nil {
		return err
	}
	script := modelJS + changesJS + viewsJS + pageJS
	parts := strings.NewReplacer("/*STYLE*/", pageCSS, "/*SCRIPT*/", script, "/*DATA*/", string(data))
	_, err = parts.WriteString(w, pageHTML)
	return err
}

func build(run Run) (*page, error) {
	p := &page{Title: run.Title}
	sources := newSources(run)
	nodes := newTable(sources)
	input := history.Stage{Pass: "input", After: run.Tree}
	var tree *ast.File
	var lines []string
	shown := map[problem]bool{} // an error stays in the tree, but belongs to the step that made it
	for i, stage := range slices.Concat([]history.Stage{input}, run.Stages) {
		s := step{Name: stage.Pass, Failed: stage.After == nil}
		if i > 0 {
			s.Time, s.Root = stage.Duration(), p.Steps[i-1].Root
		}
		if i == len(run.Stages) && !s.Failed {
			stage.Errors = run.Errors
		}
		for _, d := range stage.Errors {
			full := sources.problem(d)
			withoutNotes := problem{d.Message, full.Start, full.End}
			if !shown[withoutNotes] || s.Failed {
				s.Errors = append(s.Errors, full)
			}
			shown[withoutNotes] = true
		}
		if !s.Failed && stage.After != tree {
			tree = stage.After
			if tooLarge(tree) {
				return nil, fmt.Errorf("the tree has more than %d nodes, which is the limit of explore", maxNodes)
			}
			s.Root = nodes.add(tree)
			s.Printed, s.Spans = printed(tree, run.Version, len(run.Stages) > 0)
			after := report.Lines(s.Printed.Text)
			if i > 0 {
				for _, c := range report.Changes(lines, after) {
					s.Changes = append(s.Changes, [4]int{c.Start, c.End, c.ReplStart, c.ReplEnd})
				}
			}
			lines = after
		}
		p.Steps = append(p.Steps, s)
	}
	if root, ok := nodes.addConcrete(run); ok {
		p.Steps[0].Root, p.Steps[0].Spans = root, nil
	}
	p.Source = sources.listing
	p.Files = sources.files
	p.Types = nodes.types
	p.Nodes = nodes.rows
	return p, nil
}

func tooLarge(tree *ast.File) bool {
	count := 0
	ast.Inspect(tree, func(ast.Node) bool { count++; return count <= maxNodes })
	return count > maxNodes
}

// printed returns tree as source, if that is needed. It finds the place of each node
// there by parsing that again.
func printed(tree *ast.File, version ast.Version, needed bool) (_ *listing, spans []int) {
	if !needed {
		return &listing{}, nil
	}
	text := printer.String(tree)
	offsets := utf16Offsets(text, 0)
	l := &listing{Text: text}
	l.colourOCaml(text, offsets, version)
	again, err := parse.File(tree.Name, []byte(text), tree.Interface, parse.Options{Version: version})
	if err != nil {
		return l, nil
	}
	var align func(n, twin ast.Node)
	align = func(n, twin ast.Node) {
		start, end := -1, -1
		if twin != nil {
			start, end = offsets.span(twin.Location())
		}
		spans = append(spans, start, end)
		parts, twins := children(n), children(twin)
		for i, part := range parts {
			if len(twins) == len(parts) {
				align(part, twins[i])
			} else { // no source denotes exactly this tree
				align(part, nil)
			}
		}
	}
	align(tree, again)
	return l, spans
}
