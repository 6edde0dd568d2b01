package mapper

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
)

// A continuation is what a pass keeps from one phrase to the next. Its state is in
// closures, which cannot be copied. So to forget a phrase, the pass starts afresh and
// is given the earlier ones again, unless it has told how to go back: see [Context.Checkpoint].
type continuation struct {
	c     *Context
	rules []Rule

	save    func() (restore func()) // nil if the pass cannot go back
	restore func()                  // goes back to before the first of phrases

	phrases []phrase // that the pass has seen, if it has a Setup; if it can go back, only the latest
	kept    int      // how many of them have been evaluated
	spoilt  bool     // the pass has also seen a phrase that failed, and must forget it
}

// Checkpoint tells how the pass forgets a phrase that fails in a REPL, which spares it a
// replay of all the earlier ones. It is for the result of [Pass.Setup] to call. Before
// each phrase, save notes the state of the pass and returns a function that restores it.
// A pass that keeps nothing from one phrase to the next gives nil.
func (c *Context) Checkpoint(save func() (restore func())) {
	if save == nil {
		save = func() func() { return func() {} }
	}
	c.save = save
}

// A phrase is what one run of a pass started from.
type phrase struct {
	tree    *ast.File
	names   *nameSupply
	cookies map[string]ast.Expr
}

// begin returns the context and the rules for f, which are those of the last phrase
// if there was one.
func (in *Instance) begin(f *ast.File, s *Session) (*Context, []Rule) {
	k := s.continued[in]
	if k != nil && k.spoilt {
		k = in.replay(k, *s)
	}
	if k != nil {
		*k.c.run = run{pass: in.Pass, file: f, session: s}
	} else {
		k = &continuation{c: newContext(in.Pass, f, s)}
		k.rules = in.rules(k.c)
		k.save = k.c.save
		s.declare(in.Pass, k.rules)
	}
	if s.mode.Phrases {
		if s.continued == nil {
			s.continued = map[*Instance]*continuation{}
		}
		s.continued[in] = k
		if k.save != nil && k.kept == len(k.phrases) {
			k.phrases = nil
			k.kept = 0
			k.restore = k.save()
		}
		if in.perFile != nil {
			k.phrases = append(k.phrases, phrase{f, s.names, maps.Clone(s.Cookies)})
		}
	}
	return k.c, k.rules
}

// replay returns the state that the pass has after the phrases that k has kept, or nil
// if it has yet to start.
func (in *Instance) replay(k *continuation, s Session) *continuation {
	phrases := k.phrases
	s.continued = nil
	s.triggers = nil
	s.used = nil
	if k.save != nil {
		k.restore()
		k.phrases = nil
		k.kept = 0
		k.spoilt = false
		s.continued = map[*Instance]*continuation{in: k}
	}
	s.Warnings = nil
	for _, p := range phrases {
		s.names, s.Cookies = p.names, p.cookies
		_, _ = in.Rewrite(p.tree, &s) // the result has been used, and its errors reported
	}
	s.Host().KeepPhrase()
	return s.continued[in]
}

func (s hosted) KeepPhrase() {
	for _, k := range s.continued {
		k.kept = len(k.phrases)
	}
}

func (s hosted) DropPhrase(offset int) {
	for _, k := range s.continued {
		if k.kept == len(k.phrases) {
			continue
		}
		last := k.phrases[k.kept]
		k.phrases, k.spoilt = k.phrases[:k.kept], true
		// Keep the items before offset for the replay. If the pass added a prelude, drop them
		// too: replaying only some items could give its bindings other names than they had.
		if offset > 0 && len(k.c.prelude) == 0 {
			last.tree = ast.Clone(last.tree)
			last.tree.Items = slices.DeleteFunc(slices.Clone(last.tree.Items), func(item ast.Item) bool {
				return item.Location().Start().Offset() >= offset
			})
			k.phrases = append(k.phrases, last)
		}
	}
	s.KeepPhrase()
}
