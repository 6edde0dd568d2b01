package mapper

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/internal/host"
)

// Errors lists the error nodes in n, in source order. A node that was copied
// counts once.
func Errors(n ast.Node) ast.Diagnostics { return host.Errors(n) }

// diagnose turns what a rule returned, which may join several errors, into the
// diagnostics of pass p. One without a place gets loc.
func (p *Pass) diagnose(err error, loc ast.Loc) (list ast.Diagnostics) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			list = append(list, p.diagnose(err, loc)...)
		}
		return list
	}
	d := ast.Diagnostic{Message: err.Error()}
	if located, ok := errors.AsType[*ast.Diagnostic](err); ok {
		d = *located
	}
	if d.Loc.IsNone() {
		d.Loc = loc
	}
	d.Pass = p.Name
	return ast.Diagnostics{&d}
}

// recoverAs, when deferred, turns a panic of the pass into a diagnostic at loc.
func (p *Pass) recoverAs(err *error, loc ast.Loc) {
	if value := recover(); value != nil {
		d := ast.Errorf(loc, "The pass panicked: %v", value)
		if site := panicSite(); site != "" {
			d = d.Notef(nowhere, "This is a bug in the pass, at %s.", site)
		}
		d.Pass = p.Name
		*err = d
	}
}

// panicSite returns the innermost place on the stack that is the pass's own code.
func panicSite() string {
	const ours = "github.com/graft/graft/"
	pcs := make([]uintptr, 256)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		in := func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }
		if !in("runtime.") && !in("reflect.") && !in(ours+"mapper.") && !in(ours+"ast.") && !in(ours+"internal/") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
	return ""
}

// withSpelling adds to d the name that written is likely a slip for, if there is one.
func withSpelling(d *ast.Diagnostic, written string, names []string) *ast.Diagnostic {
	if hint := spell.Hint(written, names); hint != "" {
		return d.Notef(nowhere, "%s", hint)
	}
	return d
}
