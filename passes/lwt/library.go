package lwt

// A promise that fails later has no stack to show. So each wait that sees it fail raises
// its exception again and catches it, which adds that place to the backtrace. Lwt has
// functions for this, but their arguments changed in Lwt 6. The code here does the same
// with Lwt.try_bind, which every version has, unless the user asks for Lwt 6's tracing.

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A library writes the calls of Lwt in one file.
type library struct {
	trace   bool
	reraise ast.Name // of the primitive that raises and keeps the backtrace, once it is declared
}

// raiseAgain returns code that raises an exception, and adds this place to its backtrace.
func (l *library) raiseAgain(c *mapper.Context, exception ast.Name) ast.Expr {
	if l.reraise.Text == "" {
		l.reraise = c.Fresh("reraise")
		c.Prelude(c.Items(`external $1 : exn -> 'a = "%reraise"`, l.reraise)...)
	}
	return c.Expr("$1 $2", c.Name(l.reraise.Text), exception)
}

// located returns code whose value is an exception, with this place added to its backtrace.
func (l *library) located(c *mapper.Context, exception ast.Name) ast.Expr {
	return c.Expr("try $1 with located -> located", l.raiseAgain(c, exception))
}

// traced calls one of Lwt 6's functions that take the place.
func (l *library) traced(c *mapper.Context, name string, args ...ast.Expr) ast.Expr {
	exception, line := c.Fresh("exn"), c.Loc.Start().Line()
	return c.Expr("Lwt.$1 $2 $3 (fun $4 -> $5) $6...",
		c.Name(name), line.File, line.Number, exception, l.located(c, exception), args)
}

// wait calls next with the value of promise, which is a variable.
func (l *library) wait(c *mapper.Context, promise, next ast.Expr) ast.Expr {
	if l.trace {
		return l.traced(c, "backtrace_bind", promise, next)
	}
	exception := c.Fresh("exn")
	return c.Expr("Lwt.try_bind (fun () -> $1) $2 (fun $3 -> Lwt.fail $4)",
		promise, next, exception, l.located(c, exception))
}

// bind is like wait, for any expression. If that raises an exception, nothing catches it.
func (l *library) bind(c *mapper.Context, e, next ast.Expr) ast.Expr {
	at := c.At(e)
	promise := at.Fresh("promise")
	return c.Expr("let $1 = $2 in $3", promise, e, l.wait(c, at.Expr("$1", promise), next))
}

func (l *library) tryBind(c *mapper.Context, e ast.Expr, values, exceptions []*ast.Case) ast.Expr {
	return l.call(c, "try_bind", delay(c, e), c.Expr("function $1...", values), l.handler(c, exceptions))
}

func (l *library) catch(c *mapper.Context, e ast.Expr, exceptions []*ast.Case) ast.Expr {
	return l.call(c, "catch", delay(c, e), l.handler(c, exceptions))
}

func (l *library) finalize(c *mapper.Context, e, cleanUp ast.Expr) ast.Expr {
	if l.trace {
		return l.call(c, "finalize", delay(c, e), delay(c, cleanUp))
	}
	exception := c.Fresh("exn")
	return c.Expr(`
		let body () : _ Lwt.t = $1 in
		let clean_up () : unit Lwt.t = $2 in
		Lwt.try_bind body
			(fun value -> Lwt.bind (clean_up ()) (fun () -> Lwt.return value))
			(fun $3 -> Lwt.bind (clean_up ()) (fun () -> Lwt.fail $4))`,
		e, cleanUp, exception, l.located(c, exception))
}

func delay(c *mapper.Context, e ast.Expr) ast.Expr { return c.Expr("fun () -> $1", e) }

func (l *library) call(c *mapper.Context, name string, args ...ast.Expr) ast.Expr {
	if l.trace {
		return l.traced(c, "backtrace_"+name, args...)
	}
	return c.Expr("Lwt.$1 $2...", c.Name(name), args)
}

// handler returns the function with these cases, which raises any other exception again.
func (l *library) handler(c *mapper.Context, cases []*ast.Case) ast.Expr {
	exception := c.Fresh("exn")
	if len(cases) == 0 {
		return c.Expr("fun $1 -> $2", exception, l.raiseAgain(c, exception))
	}
	if !slices.ContainsFunc(cases, func(k *ast.Case) bool { return k.Guard == nil && matchesAll(k.Pattern) }) {
		cases = append(slices.Clip(cases), c.Case("$1 -> $2", exception, l.raiseAgain(c, exception)))
	}
	if l.trace {
		return c.Expr("function $1...", cases)
	}
	return c.Expr("fun $1 -> match $2 with $3...", exception, l.located(c, exception), cases)
}

// span returns a loop whose start and end are runtime events, if those are asked for.
func (l *library) span(c *mapper.Context, loop ast.Expr) ast.Expr {
	if !l.trace {
		return loop
	}
	line := c.Loc.Start().Line()
	return c.Expr(`
		let context = Lwt.get (Lwt.Private.tracing_context [@alert "-trespassing"]) in
		Lwt_rte.emit_trace Lwt_rte.Begin context $1 $2;
		Lwt.map (fun () -> Lwt_rte.emit_trace Lwt_rte.End context $1 $2) $3`, line.File, line.Number, loop)
}
