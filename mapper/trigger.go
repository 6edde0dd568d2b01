package mapper

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
)

// A trigger is a name in the source that a pass answers to.
type trigger struct {
	Kind  triggerKind
	Name  string
	Place string // the category of package ast where it applies, or "" for anywhere
	Pass  string
}

// A triggerKind tells how a trigger is written.
type triggerKind uint8

// The kinds of trigger.
const (
	extensionTrigger triggerKind = iota // [%name]
	attributeTrigger                    // [@name]
	deriverTrigger                      // [@@deriving name]
)

// String returns the trigger as users write it.
func (t trigger) String() string {
	names := spellings(t.Name)
	name := names[len(names)-1]
	isItem := strings.HasSuffix(t.Place, "Item") || strings.HasSuffix(t.Place, "Field")
	switch {
	case t.Kind == deriverTrigger:
		return "[@@deriving " + name + "]"
	case t.Kind == attributeTrigger:
		return "[@" + name + "]"
	case isItem:
		return "[%%" + name + "]"
	}
	return "[%" + name + "]"
}

// triggers lists what p answers to when it is given no arguments.
func (p *Pass) triggers() []trigger {
	s := &Session{}
	rules := p.Rules
	if in, err := p.Start(nil); err == nil {
		rules = in.rules(newContext(p, &ast.File{}, s))
	}
	s.declare(p, rules)
	return s.triggers
}

func (s *Session) declare(p *Pass, rules []Rule) {
	for _, r := range rules {
		for _, t := range r.triggers() {
			t.Pass = p.Name
			s.triggers = append(s.triggers, t)
		}
	}
}

// announceTriggers leaves the session's triggers in a cookie: a string with a line
// for each, which has its kind, name, place and pass. It starts with what came in, and is
// always longer.
func (s *Session) announceTriggers() {
	text := []byte(s.announced + "\n")
	for _, t := range s.triggers {
		if line := fmt.Sprintf(triggerFormat, t.Kind, t.Name, t.Place, t.Pass); !strings.Contains(s.announced, line) {
			text = append(text, line...)
		}
	}
	s.setCookie(triggersCookie, ast.NewString(nowhere, string(text)))
}

const triggerFormat = "%d %q %q %q\n"

// learnTriggers reads that cookie, and reports whether it has grown. Other rewriters
// only hand it on.
func (s *Session) learnTriggers(text string) bool {
	added := strings.TrimPrefix(text, s.announced)
	for line := range strings.Lines(added) {
		var t trigger
		if _, err := fmt.Sscanf(line, triggerFormat, &t.Kind, &t.Name, &t.Place, &t.Pass); err == nil {
			s.triggers = append(s.triggers, t)
		}
	}
	s.announced = text
	return added != ""
}
