package host

import (
	"strings"

	"github.com/graft/graft/ast"
)

// An error travels in the tree as OCaml's own error node, which the compiler and
// Merlin report at the place of its name:
//
//	[%ocaml.error "message" [%%ocaml.error "note"] [%%ocaml.error "Reported by pass p."]]
const (
	errorName = "ocaml.error"
	passNote  = "Reported by pass "
)

// ErrorNode returns the error node for d.
func ErrorNode(d *ast.Diagnostic) *ast.Extension {
	payload := ast.NewPayload(ast.NewString(d.Loc.Ghost(), d.Message))
	note := func(loc ast.Loc, message string) {
		ext := ErrorNode(&ast.Diagnostic{Loc: loc, Message: message})
		payload.Items = append(payload.Items, &ast.ExtensionItem{Meta: ast.Meta{Loc: loc.Ghost()}, Ext: ext})
	}
	for _, n := range d.Notes {
		note(n.Loc, n.Message)
	}
	if d.Pass != "" {
		note(ast.Loc{}, passNote+d.Pass+".")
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
		meta, ext := ast.Meta{Loc: d.Loc.Ghost()}, ErrorNode(d)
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
		if !ok || !IsError(ext) {
			return true
		}
		d := readError(ext)
		if k := (key{d.Loc.Start().Offset(), d.Message}); !seen[k] {
			seen[k] = true
			errs = append(errs, d)
		}
		return false
	})
	errs.Sort()
	return errs
}

// IsError reports whether ext is an error node.
func IsError(ext *ast.Extension) bool { return ext.Name.Text == errorName || ext.Name.Text == "error" }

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
