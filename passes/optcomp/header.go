package optcomp

import (
	"strings"

	"github.com/graft/graft/ast"
)

// A header is a C header whose directives are being followed.
type header struct {
	*processor
	identity string // its real path
	open     conditionals
}

// onceMark returns the variable that #pragma once defines, so that the mark lasts as long
// as the header's definitions do. No one can write its name.
func onceMark(identity string) string { return "#once " + identity }

// followHeader follows the directives of a C header, up to the first error.
func (p *processor) followHeader(path, identity string, data []byte) error {
	directives, err := readHeader(path, data)
	if err != nil {
		return err
	}
	h := &header{processor: p, identity: identity}
	for _, d := range directives {
		if err := h.obey(d); err != nil {
			return err
		}
	}
	if len(h.open) > 0 {
		start := h.open[len(h.open)-1].start
		return ast.Errorf(start.Loc, "This #%s has no #endif.", start.Text)
	}
	return nil
}

func (h *header) obey(d cDirective) error {
	switch d.word {
	case "if", "ifdef", "ifndef":
		h.open = append(h.open, conditional{start: ast.Name{Text: d.word, Loc: d.loc}, settled: !h.open.active()})
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(h.open) == 0 {
			return ast.Errorf(d.loc, "This #%s has no #if.", d.word)
		}
	default:
		if !h.open.active() {
			return nil
		}
		return h.perform(d)
	}
	k := &h.open[len(h.open)-1]
	switch {
	case d.word == "endif":
		h.open = h.open[:len(h.open)-1]
		return nil
	case k.last:
		return ast.Errorf(d.loc, "#%s cannot follow #else.", d.word)
	}
	return k.enter(d.word == "else", func() (bool, error) { return h.condition(d) })
}

func (h *header) condition(d cDirective) (bool, error) {
	switch d.word {
	case "else":
		return true, nil
	case "if", "elif":
		return h.env.holdsInC(d)
	}
	name, err := d.name()
	return h.env.variables[name].isDefined() != strings.HasSuffix(d.word, "ndef"), err
}

// name returns the name that d is about.
func (d cDirective) name() (string, error) {
	if len(d.tokens) == 0 || !d.tokens[0].isName() {
		return "", ast.Errorf(d.loc, "#%s takes a name.", d.word)
	}
	return d.tokens[0].text, nil
}

// perform follows a directive that is no part of a conditional.
func (h *header) perform(d cDirective) error {
	c, argument := h.c.AtLoc(d.loc), spelling(d.tokens)
	switch d.word {
	case "define", "undef":
		name, err := d.name()
		if err != nil {
			return err
		}
		var v variable
		if d.word == "define" {
			body := d.tokens[1:]
			hasParameters := len(body) > 0 && body[0].text == "(" && !body[0].spaced
			v.macro = &macro{loc: d.loc, body: body, hasParameters: hasParameters}
		}
		h.env.declare(name, v)
	case "include":
		tokens, err := h.env.expand(d.tokens, false)
		if err != nil || len(tokens) != 1 || len(tokens[0].text) < 2 || !strings.HasSuffix(tokens[0].text, `"`) {
			return ast.Errorf(d.loc,
				`Cannot include %s: graft takes only #include "FILE", for a file beside this one.`, argument)
		}
		return h.include(c, strings.Trim(tokens[0].text, `"`), true)
	case "pragma":
		if argument == "once" {
			h.env.set(onceMark(h.identity), tuple{})
		} else if strings.HasPrefix(argument, "pop_macro") { // the other pragmas change no macro
			return ast.Errorf(d.loc, "graft cannot follow #pragma pop_macro.")
		}
	case "error":
		return ast.Errorf(d.loc, "#error %s", argument)
	case "warning":
		c.Warn(argument)
	case "", "line", "ident":
	default:
		return ast.Errorf(d.loc, "Unknown directive #%s.", d.word)
	}
	return nil
}
