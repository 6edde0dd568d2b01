package repl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/phrase"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// This file is how the toplevel reads OCaml, with its directives, and guest languages.

// A dialect is how the toplevel treats its lines.
type dialect interface {
	// feed evaluates what a line completes, and reports whether a phrase is still open.
	feed(line string) (open bool, _ error)
	// end is called at the end of the input, and drop to forget the open phrase.
	end() error
	drop()
}

func (t *toplevel) dialect(guest *mapper.Pass) (_ dialect, language string, _ error) {
	if guest == nil {
		r := &phrase.Reader{Name: typedName, Version: t.files.Version}
		t.texts[typedName] = r.Text
		return ocamlDialect{t, r}, "OCaml", nil
	}
	v, err := t.unit.Session.Host().Converse(guest, typedName)
	if err != nil {
		return nil, "", err
	}
	t.texts[typedName] = v.Text
	return guestDialect{t, v}, guest.Name, nil
}

type ocamlDialect struct {
	*toplevel
	reader *phrase.Reader
}

func (d ocamlDialect) feed(line string) (bool, error) {
	err := d.obeyAll(d.reader.Feed(line))
	return d.reader.Open(), err
}

func (d ocamlDialect) end() error { return d.obeyAll(d.reader.End()) }

func (d ocamlDialect) drop() { d.reader.Drop() }

func (d ocamlDialect) obeyAll(phrases []phrase.Phrase) error {
	for _, p := range phrases {
		if err := d.tell(d.obey(typedName, p, together)); err != nil || d.ctx.Err() != nil {
			return err
		}
	}
	return nil
}

// obey evaluates a phrase of OCaml or a directive.
func (t *toplevel) obey(file string, p phrase.Phrase, how evalMode) error {
	if p.Directive == nil {
		if p.Err != nil {
			return p.Err
		}
		return t.evaluate(file, p.Items, how)
	}
	name, args := p.Directive[0], p.Directive[1:]
	switch {
	case name.Text == "quit" && len(args) == 0:
		return errQuit
	case name.Text == "use" && len(args) == 1 && args[0].Kind == parse.String:
		literal, err := parse.Expr(file, args[0].Text, parse.Options{})
		path, _ := ast.StringValue(literal)
		return cmp.Or(err, t.use(path, args[0].Loc))
	}
	return ast.Errorf(name.Loc, "Expected the directive #use \"FILE\";; or #quit;;")
}

// use evaluates a file, up to its first failure.
func (t *toplevel) use(path string, loc ast.Loc) error {
	if slices.Contains(t.using, path) {
		return ast.Errorf(loc, "%s uses itself: %s, %[1]s.", path, strings.Join(t.using, ", "))
	}
	if path == chain.StandardInput {
		path = "./" + path
	}
	in, err := t.files.Read(files.Source{Path: path})
	if err != nil {
		return ast.Errorf(loc, "%v", err)
	}
	t.using = append(t.using, path)
	defer func() { t.using = t.using[:len(t.using)-1] }()
	r := &phrase.Reader{Name: path, Version: t.files.Version}
	t.texts[path] = r.Text
	for _, p := range append(r.Feed(string(in.Data)), r.End()...) {
		if err := t.obey(path, p, oneByOne); err != nil {
			return err
		}
	}
	return nil
}

type guestDialect struct {
	*toplevel
	conversation host.Conversation
}

func (d guestDialect) feed(line string) (bool, error) {
	items, open, mistake := d.conversation.Feed(strings.TrimPrefix(line, "\uFEFF"))
	if err := d.tell(d.evaluate(typedName, items, silently)); err != nil {
		return false, err
	}
	return open, d.tell(mistake)
}

func (d guestDialect) end() error { return d.tell(d.conversation.End()) }

func (d guestDialect) drop() { _ = d.conversation.End() } // it complains of the open phrase
