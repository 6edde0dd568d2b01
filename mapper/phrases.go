package mapper

import (
	"maps"

	"github.com/graft/graft/ast"
)

// A continuation is what a pass keeps from one phrase to the next.
type continuation struct {
	c     *Context
	rules []Rule
}

// begin returns the context and the rules for f, which are those of the last phrase
// if there was one.
func (in *Instance) begin(f *ast.File, s *Session) (*Context, []Rule) {
	if k, ok := s.continued[in]; ok {
		*k.c.run = run{pass: in.Pass, file: f, session: s}
		return k.c, k.rules
	}
	c := newContext(in.Pass, f, s)
	rules := in.rules(c)
	if s.declare(in.Pass, rules); s.Phrases {
		if s.continued == nil {
			s.continued = map[*Instance]continuation{}
		}
		s.continued[in] = continuation{c, rules}
	}
	return c, rules
}

// DropPhrase tells a session of [Session.Phrases] that the last one defined nothing.
// A pass that gave it a [Context.Prelude] cannot count on that, and so starts afresh.
func (s *Session) DropPhrase() {
	maps.DeleteFunc(s.continued, func(_ *Instance, k continuation) bool { return len(k.c.prelude) > 0 })
}

// KeepPhrase is the opposite of [Session.DropPhrase].
func (s *Session) KeepPhrase() {
	for _, k := range s.continued {
		k.c.prelude = nil
	}
}
