package host

import (
	"strings"

	"github.com/graft/graft/ast"
)

// GuestItem returns the item {%%name|text|} that stands for a whole file in a guest
// language, whatever the text holds. As in OCaml's source, locations do not count a
// byte order mark.
func GuestItem(name, file, text string) ast.Item {
	text = strings.TrimPrefix(text, "\uFEFF")
	first := &ast.Line{File: file, Number: 1}
	last := &ast.Line{File: file, Number: 1 + strings.Count(text, "\n"), Start: strings.LastIndexByte(text, '\n') + 1}
	loc := ast.Span(first.At(0), last.At(len(text)))
	ext := &ast.Extension{
		Name:    ast.Name{Text: name, Loc: loc.Ghost()},
		Payload: ast.NewPayload(ast.NewString(loc, text)),
	}
	return &ast.ExtensionItem{Meta: ast.Meta{Loc: loc}, Ext: ext}
}

// A Conversation is a guest language's mapper.Dialogue as a REPL sees it.
type Conversation interface {
	// Feed takes one line, with or without its line end. Evaluate the items first, and
	// then report the error. More tells that a phrase is still open.
	Feed(line string) (items []ast.Item, more bool, err error)

	// End reports the end of the input, and fails if a phrase is open. After an
	// interrupt, call it and ignore its error: the conversation can go on.
	End() error

	// Text returns all the lines so far, which the locations of errors refer to.
	Text() []byte
}
