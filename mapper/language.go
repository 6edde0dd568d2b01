package mapper

import (
	"fmt"
	"io"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// A Language makes a pass the front end of a guest language. A file with its suffix
// becomes the one item {%%NAME|…|}, where NAME is the pass's, and the pass goes
// first in the chain unless it is already there. So the pass needs a rule for that
// item: an [ItemExtension] of the shape [StringLiteral], or [Texts].
type Language struct {
	Suffix string // with its dot; a file may have it in capitals

	// Folder makes one program of the files that have the suffix in a folder, or on
	// the command line of a run or a build. Each becomes an item.
	Folder bool

	// ErrorStatus is what graft exits with if the pass finds a mistake in such a file.
	// Zero means the usual 2.
	ErrorStatus int

	// Syntax serves -dtokens and -dsyntax. It may be nil.
	Syntax Syntax

	// Interact starts a session of the REPL. It may be nil.
	Interact func() Dialogue
}

// Syntax shows how a text is read. A *grammar.Grammar is one.
type Syntax interface {
	// WriteTokens lists the tokens, in the form "text" or "xml".
	WriteTokens(w io.Writer, text ast.Constant, form string, locations bool) error
	// WriteTree writes the concrete tree, in the form "lisp", "xml" or "svg".
	WriteTree(w io.Writer, text ast.Constant, form string) error
}

// A Dialogue lowers a guest language as it is typed. It gets the same [Context] each
// time, so its fresh names never repeat. Its items are evaluated at the top level, one
// after the other, even if they come with an error; their values are not shown.
type Dialogue interface {
	// Feed takes a line, which has its line end and starts where the last one ended.
	// It returns what can be evaluated at once, and whether a phrase is still open.
	// With an error, it forgets the open phrase.
	Feed(c *Context, line ast.Constant) (items []ast.Item, more bool, err error)

	// End forgets the open phrase, if there is one, and returns the error for it.
	End(c *Context) error
}

// A conversation is the [host.Conversation] over a [Dialogue].
type conversation struct {
	dialogue Dialogue
	c        *Context
	text     []byte
	lines    int
}

func (s hosted) Converse(p *Pass, name string) (host.Conversation, error) {
	if p.Language == nil || p.Language.Interact == nil {
		return nil, fmt.Errorf("%s cannot be typed line by line", p.Name)
	}
	c := newContext(p, &ast.File{Name: name}, s.Session)
	return &conversation{dialogue: p.Language.Interact(), c: c}, nil
}

func (v *conversation) Feed(line string) (items []ast.Item, more bool, err error) {
	line = strings.TrimSuffix(line, "\n") + "\n"
	start := len(v.text)
	v.text = append(v.text, line...)
	v.lines++
	at := &ast.Line{File: v.c.FileName(), Number: v.lines, Start: start}
	v.c.Loc = ast.Span(at.At(start), at.At(len(v.text)-1))
	defer v.c.pass.recoverAs(&err, v.c.Loc)
	items, more, err = v.dialogue.Feed(v.c, ast.NewString(v.c.Loc, line).Value)
	return items, more, v.errors(err)
}

func (v *conversation) End() (err error) {
	defer v.c.pass.recoverAs(&err, v.c.Loc)
	return v.errors(v.dialogue.End(v.c))
}

func (v *conversation) Text() []byte { return v.text }

func (v *conversation) errors(err error) error {
	v.c.Report(err)
	list := v.c.reported
	v.c.reported = nil
	return list.Err()
}

// Texts returns the rules that replace each run of neighbouring items {%%name|…|} with
// what expand makes of all their texts. It is for a [Language] that takes a folder.
func Texts(name string, expand func(*Context, []ast.Constant) ([]ast.Item, error)) []Rule {
	join := func(c *Context) *Mapper {
		if !c.session.mentionsOf(c.file).hasExtension(name) {
			return nil
		}
		return &Mapper{OnItems: func(m *Mapper, items []ast.Item) []ast.Item {
			return joinTexts(name, m.DefaultItems(items))
		}}
	}
	return []Rule{Traverse(join), ItemExtension(name, ListOf(StringLiteral), expand)}
}

// joinTexts turns each run of {%%name|…|} into one item whose payload is a tuple.
func joinTexts(name string, items []ast.Item) []ast.Item {
	var out []ast.Item
	for i := 0; i < len(items); {
		var texts []ast.Expr
		for _, item := range items[i:] {
			ext := ExtensionOf(item)
			if ext == nil || !answers(name, ext.Name.Text) {
				break
			}
			text := ast.PayloadExpr(ext.Payload)
			if _, ok := ast.StringValue(text); !ok {
				break
			}
			texts = append(texts, text)
		}
		item := items[i]
		if first, ok := item.(*ast.ExtensionItem); ok && len(texts) > 1 {
			payload := ast.NewPayload(ast.NewTuple(first.Loc.Ghost(), texts...))
			item = &ast.ExtensionItem{Meta: first.Meta, Ext: &ast.Extension{Name: first.Ext.Name, Payload: payload}}
		}
		out, i = append(out, item), i+max(len(texts), 1)
	}
	if len(out) == len(items) {
		return items
	}
	return out
}
