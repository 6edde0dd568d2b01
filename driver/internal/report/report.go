// Package report prints errors in ocamlc's format:
//
//	File "x.ml", line 2, characters 8-22:
//	2 | let x = [%getenv "NO"]
//	            ^^^^^^^^^^^^^^
//	Error: The variable NO is not set.
//	       Reported by pass getenv.
package report

import (
	"errors"
	"io"
	"strings"

	"github.com/graft/graft/ast"
)

// A Source returns the text of the file that a location names, or nil.
type Source func(file string) []byte

// Write prints each of the errors that err joins.
func (s Style) Write(w io.Writer, err error, source Source) {
	r := reporter{style: s, source: source, texts: map[string][]byte{}}
	r.error(err)
	_, _ = io.WriteString(w, r.String())
}

// A Remark is a message that has another title than "Error", such as a warning.
type Remark struct {
	Loc            ast.Loc
	Title, Message string
}

func (r *Remark) Error() string { return r.Title + ": " + r.Message }

type reporter struct {
	strings.Builder
	style  Style
	accent colour // of the message being written
	source Source
	texts  map[string][]byte
}

const indent = "       " // as wide as "Error: "

func (r *reporter) error(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			r.error(err)
		}
		return
	}
	if remark, ok := errors.AsType[*Remark](err); ok {
		r.accent = boldMagenta
		r.place(remark.Loc)
		r.WriteString(r.style.paint(r.accent, remark.Title) + ": " + remark.Message + "\n\n")
		return
	}
	d, ok := errors.AsType[*ast.Diagnostic](err)
	if !ok {
		d = &ast.Diagnostic{Message: err.Error()}
	}
	r.accent = boldRed
	r.place(d.Loc)
	r.message(r.style.paint(r.accent, "Error")+": ", d.Message)
	// What has no place of its own stays with the error, above the other places.
	for _, note := range d.Notes {
		if note.Loc.IsNone() {
			r.message(indent, note.Message)
		}
	}
	if d.Pass != "" && !strings.HasPrefix(d.Message, "Pass "+d.Pass+" ") {
		r.message(indent, "Reported by pass "+d.Pass+".")
	}
	for _, note := range d.Notes {
		if !note.Loc.IsNone() {
			r.place(note.Loc)
			r.message("  ", note.Message)
		}
	}
}

// message writes text after prefix, with its later lines under the first.
func (r *reporter) message(prefix, text string) {
	margin := indent[:min(len(prefix), len(indent))]
	r.WriteString(prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+margin) + "\n")
}

func (r *reporter) place(loc ast.Loc) {
	file := loc.Start().Line().File
	if loc.IsNone() && file == (ast.Pos{}).Line().File {
		return
	}
	r.WriteString(r.style.Bold(loc.String()) + ":\n")
	if loc.IsNone() {
		return
	}
	text, known := r.texts[file]
	if !known {
		text = r.source(file)
		r.texts[file] = text
	}
	r.excerpt(text, loc)
}
