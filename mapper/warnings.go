package mapper

import (
	"slices"

	"github.com/graft/graft/ast"
)

// A warning is no part of the tree: it waits in the session until the driver prints it.
// Only a program that answers a caller under the -ppx protocol puts it into the tree, as
// an item that defines nothing:
//
//	include struct
//	  [@@@ocaml.warnerror "-22"]
//	  [@@@ocaml.ppwarning "message"]
//	end [@@graft.warning]
//
// A compiler or Merlin reports that, and graft takes it out again. The first attribute
// keeps flags such as dune's from making it an error.
const (
	warningMark    = "graft.warning"
	messageName    = "ocaml.ppwarning"
	warningsName   = "ocaml.warning"
	warnErrorsName = "ocaml.warnerror"
)

// A Warning is what a pass gave to [Context.Warn]. It counts as OCaml's warning 22.
type Warning struct {
	Loc     ast.Loc
	Message string

	// Enabled and Fatal tell what the attributes in scope say of warning 22, as
	// arguments of -w and -warn-error: "+22", "-22", or "" if they say nothing.
	Enabled, Fatal string
}

// Warn shows a warning at c.Loc, unless an attribute such as [@warning "-22"] turns that
// off there. It adds nothing to the pass's result.
func (c *Context) Warn(message string) {
	c.warnings = append(c.warnings, Warning{Loc: c.Loc, Message: message})
}

// keepWarnings hands the session those of the pass's warnings that are not turned off.
// One that was given for each copy of a node counts once.
func (c *Context) keepWarnings(result *ast.File) {
	if len(c.warnings) == 0 {
		return
	}
	type key struct {
		place, message string
	}
	applyScopes(c.warnings, c.file, result)
	seen := map[key]bool{}
	for _, w := range c.warnings {
		if k := (key{w.Loc.String(), w.Message}); w.Enabled != turnedOff && !seen[k] {
			seen[k] = true
			c.session.Warnings = append(c.session.Warnings, w)
		}
	}
}

// attributes returns the floating attributes that have a compiler report w.
func (w Warning) attributes() []*ast.Attribute {
	setting := func(name, spec string) *ast.Attribute {
		return ast.NewAttribute(nowhere, name, ast.NewString(nowhere, spec))
	}
	attrs := []*ast.Attribute{setting(warnErrorsName, turnedOff)}
	if w.Fatal != "" {
		attrs = append(attrs, setting(warnErrorsName, w.Fatal))
	}
	if w.Enabled != "" {
		attrs = append(attrs, setting(warningsName, w.Enabled))
	}
	return append(attrs, ast.NewAttribute(w.Loc.Ghost(), messageName, ast.NewString(w.Loc, w.Message)))
}

// embedWarnings returns f with an item for each warning before its own items.
func embedWarnings(f *ast.File, warnings []Warning) *ast.File {
	if len(warnings) == 0 {
		return f
	}
	out := &ast.File{Name: f.Name, Interface: f.Interface}
	marked := ast.Meta{Attrs: []*ast.Attribute{ast.NewAttribute(nowhere, warningMark, nil)}}
	for _, w := range warnings {
		structure, signature := &ast.StructModule{}, &ast.SigModuleType{}
		for _, attr := range w.attributes() {
			structure.Items = append(structure.Items, &ast.AttributeItem{Attr: attr})
			signature.SigItems = append(signature.SigItems, &ast.AttributeSigItem{Attr: attr})
		}
		if f.Interface {
			decl := &ast.IncludeSigDecl{Meta: marked, Type: signature}
			out.SigItems = append(out.SigItems, &ast.IncludeSigItem{Decl: decl})
		} else {
			out.Items = append(out.Items, &ast.IncludeItem{Decl: &ast.IncludeDecl{Meta: marked, Module: structure}})
		}
	}
	out.Items, out.SigItems = append(out.Items, f.Items...), append(out.SigItems, f.SigItems...)
	return out
}

// takeWarnings moves the warnings that are embedded in f to the session.
func (s *Session) takeWarnings(f *ast.File) *ast.File {
	if !slices.ContainsFunc(f.Items, isWarning) && !slices.ContainsFunc(f.SigItems, isWarning) {
		return f
	}
	f = ast.Clone(f)
	f.Items, f.SigItems = withoutWarnings(s, f.Items), withoutWarnings(s, f.SigItems)
	return f
}

func withoutWarnings[N ast.Node](s *Session, items []N) (rest []N) {
	for _, item := range items {
		if isWarning(item) {
			s.Warnings = append(s.Warnings, readWarning(item))
		} else {
			rest = append(rest, item)
		}
	}
	return rest
}

func isWarning[N ast.Node](item N) bool {
	switch item := ast.Node(item).(type) {
	case *ast.IncludeItem:
		return ast.FindAttribute(item.Decl, warningMark) != nil
	case *ast.IncludeSigItem:
		return ast.FindAttribute(item.Decl, warningMark) != nil
	}
	return false
}

func readWarning(item ast.Node) (w Warning) {
	var fatal []string // the first is not the source's
	for attr := range ast.All[*ast.Attribute](item) {
		payload := ast.PayloadExpr(attr.Payload)
		text, ok := ast.StringValue(payload)
		switch {
		case !ok:
		case attr.Name.Text == messageName:
			w.Loc, w.Message = payload.Location(), text
		case attr.Name.Text == warningsName:
			w.Enabled = text
		case attr.Name.Text == warnErrorsName:
			fatal = append(fatal, text)
		}
	}
	if len(fatal) > 1 {
		w.Fatal = fatal[1]
	}
	return w
}
