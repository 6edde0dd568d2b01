package mapper

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
)

// An error travels in the tree as OCaml's own error node, which the compiler and
// Merlin report at the place of its name:
//
//	[%ocaml.error "message" [%%ocaml.error "note"] [%%ocaml.error "Reported by pass p."]]
const (
	errorName = "ocaml.error"
	passNote  = "Reported by pass "
)

// errorExtension returns the error node for d.
func errorExtension(d *ast.Diagnostic) *ast.Extension {
	payload := ast.NewPayload(ast.NewString(d.Loc.Ghost(), d.Message))
	note := func(loc ast.Loc, message string) {
		ext := errorExtension(&ast.Diagnostic{Loc: loc, Message: message})
		payload.Items = append(payload.Items, &ast.ExtensionItem{Meta: ast.Meta{Loc: loc.Ghost()}, Ext: ext})
	}
	for _, n := range d.Notes {
		note(n.Loc, n.Message)
	}
	if d.Pass != "" {
		note(nowhere, passNote+d.Pass+".")
	}
	return &ast.Extension{Name: ast.Name{Text: errorName, Loc: d.Loc}, Payload: payload}
}

// EmbedErrors returns f with an error item for each of errs before its own items.
func EmbedErrors(f *ast.File, errs ast.Diagnostics) *ast.File {
	if len(errs) == 0 {
		return f
	}
	out := &ast.File{Name: f.Name, Interface: f.Interface}
	for _, d := range errs {
		meta, ext := ast.Meta{Loc: d.Loc.Ghost()}, errorExtension(d)
		if f.Interface {
			out.SigItems = append(out.SigItems, &ast.ExtensionSigItem{Meta: meta, Ext: ext})
		} else {
			out.Items = append(out.Items, &ast.ExtensionItem{Meta: meta, Ext: ext})
		}
	}
	out.Items, out.SigItems = append(out.Items, f.Items...), append(out.SigItems, f.SigItems...)
	return out
}

// Errors lists the error nodes in n, in source order. A node that was copied
// counts once.
func Errors(n ast.Node) (errs ast.Diagnostics) {
	type key struct {
		offset  int
		message string
	}
	seen := map[key]bool{}
	ast.Inspect(n, func(n ast.Node) bool {
		ext, ok := n.(*ast.Extension)
		if !ok || !isError(ext) {
			return true
		}
		d := readError(ext)
		if k := (key{d.Loc.Start().Offset(), d.Message}); !seen[k] {
			seen[k], errs = true, append(errs, d)
		}
		return false
	})
	errs.Sort()
	return errs
}

func isError(ext *ast.Extension) bool { return ext.Name.Text == errorName || ext.Name.Text == "error" }

func readError(ext *ast.Extension) *ast.Diagnostic {
	d := ast.Errorf(ext.Name.Loc, "An error was reported here, with no message.")
	payload, _ := ext.Payload.(*ast.ItemsPayload)
	for i := 0; payload != nil && i < len(payload.Items); i++ {
		switch item := payload.Items[i].(type) {
		case *ast.EvalItem:
			if message, ok := ast.StringValue(item.Value); ok && i == 0 {
				d.Message = message
			}
		case *ast.ExtensionItem:
			note := readError(item.Ext)
			if pass, ok := strings.CutPrefix(note.Message, passNote); ok {
				d.Pass = strings.TrimSuffix(pass, ".")
			} else {
				d.Notes = append(d.Notes, ast.Note{Loc: note.Loc, Message: note.Message})
			}
		}
	}
	return d
}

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
