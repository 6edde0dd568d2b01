package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// releases are the versions of OCaml, in the order of ast.Versions.
func releases() []string {
	return []string{"4.13", "4.14", "5.0", "5.1", "5.2", "5.3", "5.4", "5.5"}
}

// A span is a range of indexes into releases.
type span struct{ first, last int }

func always() span { return span{0, len(releases()) - 1} }

func (s span) has(v int) bool { return s.first <= v && v <= s.last }

// A schema holds the rules of codec/schema.txt, which explains the notation.
type schema []*rule

// A rule is the layout of a Go type or, if typ is empty, a shared layout.
type rule struct {
	name, typ string
	terms     []*term // one for each version
}

// A term is one OCaml value: a field, a record or a variant.
type term struct {
	span
	field    string // such as "Cases.Loc"
	codec    string
	inverted bool
	required bool
	record   []*term
	variant  []*constructor
	rule     string // where the term was written
}

// A constructor is one case of a variant.
type constructor struct {
	span
	name        string
	args        []*term
	member      string
	cond, value string
}

func (s schema) find(match func(*rule) bool) *rule {
	if i := slices.IndexFunc(s, match); i >= 0 {
		return s[i]
	}
	return nil
}

// loadSchema reads the schema, given the folder of package ast. A mistake in it
// is a bug, and panics.
func loadSchema(dir string) (schema, error) {
	text, err := os.ReadFile(filepath.Join(dir, "codec", "schema.txt"))
	if err != nil {
		return nil, err
	}
	text = regexp.MustCompile(`#.*`).ReplaceAll(text, nil)
	word := regexp.MustCompile(`[()[\]|]|[^()[\]|\s]+`)
	var s schema
	bodies := map[string][]string{}
	for _, source := range regexp.MustCompile(`(?m)^\S.*(\n .*)*`).FindAllString(string(text), -1) {
		words := word.FindAllString(source, -1)
		equals := slices.Index(words, "=")
		bodies[words[0]] = words[equals+1:]
		if equals == 2 {
			s = append(s, &rule{name: words[0], typ: words[1]})
		}
	}
	for _, r := range s {
		r.terms = (&schemaParser{bodies, r.name, bodies[r.name]}).terms("")
	}
	return s, nil
}

// A schemaParser reads the body of one rule.
type schemaParser struct {
	bodies map[string][]string
	rule   string
	words  []string
}

func (p *schemaParser) peek() string {
	if len(p.words) == 0 {
		return ""
	}
	return p.words[0]
}

func (p *schemaParser) next() string {
	word := p.peek()
	if word == "" {
		panic(fmt.Sprintf("schema.txt: rule %s is unknown or ends too soon", p.rule))
	}
	p.words = p.words[1:]
	return word
}

func (p *schemaParser) got(word string) bool {
	return p.peek() == word && (word == "" || p.next() == word)
}

func (p *schemaParser) span() span {
	s := always()
	if first, last, ok := strings.Cut(p.peek(), ".."); ok {
		p.next()
		if first != "" {
			s.first = slices.Index(releases(), first)
		}
		if last != "" {
			s.last = slices.Index(releases(), last)
		}
	}
	return s
}

func (p *schemaParser) terms(end string) (terms []*term) {
	for !p.got(end) {
		s := p.span()
		t := p.term()
		t.span = s
		terms = append(terms, t)
	}
	return terms
}

func (p *schemaParser) term() *term {
	t := &term{rule: p.rule}
	switch word := p.next(); {
	case word == "(":
		t.record = p.terms(")")
	case word == "[":
		for !p.got("]") {
			t.variant = append(t.variant, p.constructor())
			p.got("|")
		}
	case unicode.IsLower(rune(word[0])):
		return (&schemaParser{p.bodies, word, p.bodies[word]}).term()
	default:
		word, t.inverted = strings.CutPrefix(word, "~")
		word, t.required = strings.CutSuffix(word, "!")
		t.field, t.codec, _ = strings.Cut(word, ":")
	}
	return t
}

func (p *schemaParser) constructor() *constructor {
	c := &constructor{span: p.span()}
	c.name = p.next()
	if p.got("(") {
		c.args = p.terms(")")
	}
	if p.got("as") {
		c.member = p.next()
	}
	if p.got("if") {
		c.cond, c.value, _ = strings.Cut(p.next(), "=")
		if c.value != "" && c.value[0] != '"' {
			c.value = "ast." + c.value
		}
	}
	return c
}

// fields lists the fields that the terms mention, at any depth.
func fields(terms ...*term) (names []string) {
	for _, t := range terms {
		if t.field != "" {
			names = append(names, t.field)
		}
		names = append(names, fields(t.record...)...)
		for _, c := range t.variant {
			names = append(names, fields(c.args...)...)
		}
	}
	return names
}

// size returns how many of the terms version v has.
func size(terms []*term, v int) (n int) {
	for _, t := range terms {
		if t.has(v) {
			n++
		}
	}
	return n
}

// tag returns the number of c in version v: its place among the constructors
// with arguments, or among those without.
func (t *term) tag(c *constructor, v int) (n int) {
	for _, other := range t.variant[:slices.Index(t.variant, c)] {
		if other.has(v) && (other.args == nil) == (c.args == nil) {
			n++
		}
	}
	return n
}
