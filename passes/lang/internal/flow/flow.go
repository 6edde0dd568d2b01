// Package flow turns statements that return, break and continue into OCaml
// expressions, for the guest languages that have them.
//
// A return goes to tail position where it can. Elsewhere a jump is noted in a local
// reference, which the code after it tests. Compilers keep such references in
// registers and thread the tests away, as they would not do for an exception.
//
// The code binds the names state and result, and expects the standard library's
// meaning of ref, not and the operators.
package flow

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// An exit is a way to leave a statement, or a set of them. The reference state holds
// the one that is under way, or 0.
type exit int

const (
	continues exit = 1 << iota
	breaks
	returns
	ends // control reaches whatever follows
)

type kind int

const (
	block kind = iota
	do
	let
	jump
	branch
	loop
	bodyFirstLoop
	breakable
)

// A Stmt is a statement whose expressions are OCaml already.
type Stmt struct {
	kind  kind
	exits exit
	expr  ast.Expr // an effect, a condition or a result
	parts []*Stmt
	scope func(rest ast.Expr) ast.Expr
}

// Do evaluates e, which has type unit.
func Do(e ast.Expr) *Stmt { return &Stmt{kind: do, exits: ends, expr: e} }

// Let binds names: scope puts the code that follows under the binding. That may be
// more than the rest of the block, so names must not hide one another.
func Let(scope func(rest ast.Expr) ast.Expr) *Stmt {
	return &Stmt{kind: let, exits: ends, scope: scope}
}

// Block runs statements in order.
func Block(list ...*Stmt) *Stmt {
	s := &Stmt{exits: ends}
	for _, part := range list {
		if s.exits&ends != 0 {
			s.parts, s.exits = append(s.parts, part), s.exits&^ends|part.exits
		}
	}
	return s
}

// If runs yes or no.
func If(cond ast.Expr, yes, no *Stmt) *Stmt {
	return &Stmt{kind: branch, exits: yes.exits | no.exits, expr: cond, parts: []*Stmt{yes, no}}
}

// While runs body and then step, which has no jumps, as long as cond holds.
func While(cond ast.Expr, body, step *Stmt) *Stmt {
	return &Stmt{kind: loop, exits: body.exits&returns | ends, expr: cond, parts: []*Stmt{body, step}}
}

// DoWhile runs body, and again as long as cond holds.
func DoWhile(body *Stmt, cond ast.Expr) *Stmt {
	s := While(cond, body, Block())
	s.kind = bodyFirstLoop
	return s
}

// Breakable runs body, which a [Break] leaves.
func Breakable(body *Stmt) *Stmt {
	if body.exits&breaks == 0 {
		return body
	}
	return &Stmt{kind: breakable, exits: body.exits&^breaks | ends, parts: []*Stmt{body}}
}

// Return ends the function with the value of e.
func Return(e ast.Expr) *Stmt { return &Stmt{kind: jump, exits: returns, expr: e} }

// Break leaves the nearest loop or [Breakable].
func Break() *Stmt { return &Stmt{kind: jump, exits: breaks} }

// Continue skips the rest of the nearest loop's body.
func Continue() *Stmt { return &Stmt{kind: jump, exits: continues} }

// Body returns the expression that runs s as the body of a function. If s ends
// without a return, its value is fallback, which is a constant or a variable.
func Body(c *mapper.Context, s *Stmt, fallback ast.Expr) ast.Expr {
	b := &builder{Context: c.Verbatim(), fallback: fallback}
	e := b.value(s, fallback)
	if b.usesResult {
		e = b.Expr("let result = ref $1 in $2", fallback, e)
	}
	if b.usesState {
		e = b.Expr("let state = ref 0 in $1", e)
	}
	return e
}

// A builder's methods take the code that follows a statement as rest, and use it at
// most once unless it is the fallback.
type builder struct {
	*mapper.Context
	fallback              ast.Expr
	usesState, usesResult bool
}

// value returns the function's result, from s onwards.
func (b *builder) value(s *Stmt, rest ast.Expr) ast.Expr {
	switch {
	case s.kind == block:
		for _, part := range slices.Backward(s.parts) {
			rest = b.value(part, rest)
		}
		return rest
	case s.kind == let:
		return s.scope(rest)
	case s.exits == ends:
		return b.then(b.effect(s, nil), rest)
	case s.kind == jump:
		return s.expr
	case s.kind == branch && (rest == b.fallback || s.oneWayOn()):
		return b.Expr("if $1 then $2 else $3", s.expr, b.value(s.parts[0], rest), b.value(s.parts[1], rest))
	case s.exits&ends == 0:
		return b.Expr("$1; !result", b.effect(s, nil))
	}
	return b.Expr("$1; if !state = 0 then $2 else !result", b.effect(s, nil), rest)
}

// oneWayOn reports whether at most one side of a branch reaches what follows.
func (s *Stmt) oneWayOn() bool { return s.parts[0].exits&s.parts[1].exits&ends == 0 }

// effect returns code of type unit that runs s and then rest, which may be nil.
func (b *builder) effect(s *Stmt, rest ast.Expr) ast.Expr {
	var e ast.Expr
	switch s.kind {
	case block:
		for _, part := range slices.Backward(s.parts) {
			rest = b.effect(part, rest)
		}
		return b.orUnit(rest)
	case let:
		return s.scope(b.orUnit(rest))
	case jump:
		b.usesState = true
		e = b.Expr("state := $1", int(s.exits))
		if s.exits == returns {
			b.usesResult = true
			e = b.Expr("result := $1; $2", s.expr, e)
		}
		return e
	case do:
		e = s.expr
	case branch:
		var inside ast.Expr
		if s.oneWayOn() {
			inside, rest = rest, nil
		}
		e = b.Expr("if $1 then $2 else $3", s.expr, b.effect(s.parts[0], inside), b.effect(s.parts[1], inside))
	case breakable:
		e = b.absorb(breaks, s.parts[0], b.effect(s.parts[0], nil))
	case loop, bodyFirstLoop:
		e = b.loop(s)
	}
	if rest != nil && s.exits != ends {
		rest = b.Expr("if !state = 0 then $1", rest)
	}
	return b.then(e, rest)
}

func (b *builder) loop(s *Stmt) ast.Expr {
	body := s.parts[0]
	step := s.parts[1]
	cond := s.expr
	pass := b.absorb(continues, body, b.effect(body, nil))
	leaves := body.exits&(breaks|returns) != 0
	if leaves {
		cond = b.Expr("!state = 0 && $1", cond)
	}
	if step.kind != block || len(step.parts) > 0 {
		next := b.effect(step, nil)
		if leaves {
			next = b.Expr("if !state = 0 then $1", next)
		}
		pass = b.then(pass, next)
	}
	if s.kind == bodyFirstLoop {
		cond, pass = b.then(pass, cond), b.orUnit(nil)
	}
	return b.absorb(breaks, body, b.Expr("while $1 do $2 done", cond, pass))
}

// absorb follows e, the code of s, with the end of a jump that s may have begun.
func (b *builder) absorb(jump exit, s *Stmt, e ast.Expr) ast.Expr {
	switch {
	case s.exits&jump == 0:
		return e
	case s.exits&^ends == jump:
		return b.Expr("$1; state := 0", e)
	}
	return b.Expr("$1; if !state = $2 then state := 0", e, int(jump))
}

func (b *builder) then(e, rest ast.Expr) ast.Expr {
	if rest == nil {
		return e
	}
	return b.Expr("$1; $2", e, rest)
}

func (b *builder) orUnit(e ast.Expr) ast.Expr {
	if e == nil {
		return ast.NewTuple(b.Loc.Ghost())
	}
	return e
}
