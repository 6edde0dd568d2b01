package mapper

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

func (s hosted) Leftovers(f *ast.File, available []*Pass) (errs ast.Diagnostics) {
	ast.Inspect(f, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Extension:
			name := n.Name.Text
			if !host.IsError(n) && !s.isCompilers(name) && !strings.HasPrefix(name, "merlin.") &&
				!s.mode.KeepExtensions && !s.isExempt(name) {
				d := ast.Errorf(n.Name.Loc, "Uninterpreted extension '%s'.", name)
				errs = append(errs, s.hint(d, extensionTrigger, name, available))
			}
			return false
		case *ast.Attribute:
			if s.refusesStrayRequests() {
				errs = append(errs, s.leftoverDerivers(n, available)...)
			}
			return false
		case *ast.TypeDecl, *ast.TypeExtension, *ast.ExceptionDecl, *ast.ModuleTypeDecl, *ast.ClassTypeDecl:
			if !s.refusesStrayRequests() {
				for _, attr := range n.Attributes() {
					errs = append(errs, s.leftoverDerivers(attr, available)...)
				}
			}
		}
		return true
	})
	errs.Sort()
	return errs
}

// refusesStrayRequests reports whether [@deriving …] is an error where no deriver looks, as on a
// constructor. ppxlib ignores those without -check, so projects that come from it have some.
func (s *Session) refusesStrayRequests() bool { return !s.mode.Libraries || s.mode.Check }

// isExempt reports whether name is in a namespace that the user has reserved.
func (s *Session) isExempt(name string) bool {
	return slices.ContainsFunc(s.mode.Reserved, func(space string) bool { return strings.HasPrefix(name+".", space+".") })
}

// isTheirs reports whether another rewriter serves a request.
func (s *Session) isTheirs(r request) bool {
	return r.name.Text == host.PlaceDeriver || slices.Contains(s.mode.TheirDerivers, r.name.Text) ||
		slices.Contains(s.mode.TheirDerivers, strings.ReplaceAll(r.name.Text, ".", "_")) // as ppx_deriving spells a path
}

func (hosted) Derivers(p *Pass) (names []string) {
	for _, t := range p.triggers() {
		if t.Kind == deriverTrigger {
			names = append(names, spellings(t.Name)...)
		}
	}
	return names
}

// isCompilers reports whether the compiler itself knows an extension.
func (s *Session) isCompilers(name string) bool {
	switch strings.TrimPrefix(name, "ocaml.") {
	case "extension_constructor":
		return true
	case "atomic.loc":
		return s.Version.OrDefault() >= ast.OCaml504
	}
	return false
}

func (s *Session) leftoverDerivers(attr *ast.Attribute, available []*Pass) (errs ast.Diagnostics) {
	if !host.IsDeriving(attr) || s.mode.Foreign && !s.mode.KnowsDerivers {
		return nil
	}
	optional := NewOption(optionalOption, Bool, false)
	for _, r := range requests(attr) {
		switch {
		case r.name.Text == "":
			d := ast.Errorf(r.whole.Location(), "Expected the name of a deriver, as in [@@deriving show, eq].")
			errs = append(errs, d)
		case s.isTheirs(r):
		case !optional.Get(&Derivation{options: r.options}):
			d := ast.Errorf(r.name.Loc, "Unknown deriver '%s'.", r.name.Text)
			errs = append(errs, s.hint(d, deriverTrigger, r.name.Text, available))
		}
	}
	return errs
}

func (s hosted) Unused(f *ast.File, available []*Pass) (errs ast.Diagnostics) {
	if s.mode.Foreign {
		return nil
	}
	ast.Inspect(f, func(n ast.Node) bool {
		attr, ok := n.(*ast.Attribute)
		if !ok {
			_, isExtension := n.(*ast.Extension)
			return !isExtension
		}
		offset := attr.Name.Loc.Start().Offset()
		if !isReserved(attr.Name.Text) && !s.used[offset] && !s.isExempt(attr.Name.Text) {
			s.markUsed(offset) // so that a copy is not reported again
			d := ast.Errorf(attr.Name.Loc, "The attribute '%s' was not used by any pass.", attr.Name.Text)
			errs = append(errs, s.hint(d, attributeTrigger, attr.Name.Text, available))
		}
		return false
	})
	errs.Sort()
	return errs
}

// hint adds to d the likeliest reason why nothing answered to a name.
func (s *Session) hint(d *ast.Diagnostic, kind triggerKind, written string, available []*Pass) *ast.Diagnostic {
	written, _ = splitModule(written)
	all := slices.Clone(s.triggers)
	for _, p := range available {
		all = append(all, p.triggers()...)
	}
	if libraries := s.librariesFor(kind, written, all[len(s.triggers):]); libraries != "" {
		return d.Notef(nowhere, "Add %s to (pps ...) in the dune file.", libraries)
	}
	var names []string
	if kind == deriverTrigger {
		names = slices.Clone(s.mode.TheirDerivers)
	}
	for i, t := range all {
		switch {
		case t.Kind != kind:
		case !answers(t.Name, written):
			names = append(names, spellings(t.Name)...)
		case i >= len(s.triggers):
			return d.Notef(nowhere, "The pass %s handles it: add -pass %[1]s.", t.Pass)
		case t.Place != "":
			return d.Notef(nowhere, "The pass %s handles %s as %s, and only if it is there when that pass runs.",
				t.Pass, t, placeWords(t.Place))
		default:
			return d.Notef(nowhere, "The pass %s handles %s, but not in this place.", t.Pass, t)
		}
	}
	return withSpelling(d, written, names)
}

// librariesFor names the libraries of ppx_graft that are not linked and would answer to a name,
// if the passes come from libraries.
func (s *Session) librariesFor(kind triggerKind, written string, available []trigger) string {
	var names []string
	for _, t := range available {
		if !s.mode.Libraries || t.Kind != kind || !answers(t.Name, written) {
			continue
		}
		if !slices.ContainsFunc(s.triggers, func(ran trigger) bool { return ran.Pass == t.Pass }) {
			names = append(names, "ppx_graft."+t.Pass)
		}
	}
	return strings.Join(slices.Compact(names), " or ")
}

func placeWords(place string) string {
	switch place {
	case "Expr":
		return "an expression"
	case "Pattern":
		return "a pattern"
	case "Type":
		return "a type"
	case "Item":
		return "an item of a structure"
	case "SigItem":
		return "an item of a signature"
	}
	return "a node of type ast." + place
}
