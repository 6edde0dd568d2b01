// Package phrase cuts OCaml source that arrives line by line into the phrases of a toplevel.
package phrase

import (
	"errors"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

// A Phrase is items, a directive, or a syntax error.
type Phrase struct {
	Items []ast.Item
	// Directive has the tokens of #name ARG, without the # and the ;;.
	Directive []parse.Token
	Err       error
}

// A Reader gathers the text of one file.
type Reader struct {
	Name    string
	Version ast.Version

	text  []byte
	lines int     // how many line ends text has
	start ast.Pos // of the open phrase
}

// Text returns all that was fed, which locations refer to.
func (r *Reader) Text() []byte { return r.text }

// Feed takes more text, and returns the phrases that it ends.
func (r *Reader) Feed(text string) []Phrase {
	if len(r.text) == 0 {
		r.Drop()
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	r.text, r.lines = append(r.text, text...), r.lines+strings.Count(text, "\n")
	if !strings.Contains(text, ";;") {
		return nil
	}
	return r.cut(false)
}

// End returns the last phrase, which needs no ;;.
func (r *Reader) End() []Phrase {
	if len(r.text) == 0 {
		return nil
	}
	return r.cut(true)
}

// Open reports whether a phrase has been started.
func (r *Reader) Open() bool {
	return len(r.text) > 0 && slices.ContainsFunc(r.text[r.start.Offset():], func(b byte) bool { return b > ' ' })
}

// Drop forgets the open phrase.
func (r *Reader) Drop() {
	r.start = (&ast.Line{File: r.Name, Number: r.lines + 1, Start: len(r.text)}).At(len(r.text))
}

func (r *Reader) options() parse.Options { return parse.Options{Version: r.Version, Start: r.start} }

func (r *Reader) cut(atEnd bool) (phrases []Phrase) {
	tokens, err := parse.Tokens(r.Name, string(r.text[r.start.Offset():]), r.options())
	tokens = slices.DeleteFunc(tokens, func(t parse.Token) bool {
		return t.Kind == parse.Comment || t.Kind == parse.DocComment
	})
	first, depth := 0, 0
	for i, t := range tokens {
		switch t.Text {
		case "struct", "sig", "begin", "object":
			depth++
		case "end":
			depth--
		case ";;":
			end := t.Loc.End().Offset()
			if depth > 0 && i < len(tokens)-1 { // parsing at each would take quadratic time
				continue
			}
			if p := r.parse(tokens[first:i], end); !endsEarly(p.Err, end) {
				phrases = append(phrases, p)
				first, depth = i+1, 0
				r.start = t.Loc.End()
			}
		}
	}
	switch {
	case err != nil && (atEnd || !strings.Contains(err.Error(), "is not terminated")):
		phrases = append(phrases, Phrase{Err: err})
	case err != nil || first < len(tokens) && !atEnd:
		return phrases
	case first < len(tokens):
		phrases = append(phrases, r.parse(tokens[first:], len(r.text)))
	}
	r.Drop()
	return phrases
}

// parse reads the open phrase, which has these tokens and ends at an offset.
func (r *Reader) parse(tokens []parse.Token, end int) (p Phrase) {
	if len(tokens) > 1 && tokens[0].Text == "#" {
		return Phrase{Directive: tokens[1:]}
	}
	p.Items, p.Err = parse.Items(r.Name, string(r.text[r.start.Offset():end]), r.options())
	return p
}

// endsEarly reports whether err says that more must follow, as after a ;; in a struct.
func endsEarly(err error, end int) bool {
	d, ok := errors.AsType[*ast.Diagnostic](err)
	return ok && d.Loc.Start().Offset() >= end
}
