package types

import (
	"fmt"
	"slices"

	"github.com/graft/graft/ast"
)

// Signature matching follows OCaml's Includemod. For two signatures it takes two passes. The first
// pairs each expected item with the actual one of the same name, and builds a substitution from the
// one to the other. The second compares each pair under that substitution: a value's type must be at
// least as general, a type's declaration must say at least as much, and a submodule is matched
// recursively. Functors are contravariant in their parameter.
//
// The actual side is always a module's path, so its abstract types are already equal to themselves and
// need no strengthening. No coercion is computed, because the translator finds members by name.

// An InclusionError tells why a module does not have a module type.
type InclusionError struct {
	Message          string
	Actual, Expected ast.Loc // of the declarations that differ, where there are some
}

func excluded(format string, args ...any) *InclusionError {
	return &InclusionError{Message: fmt.Sprintf(format, args...)}
}

// Include checks that a module of type actual can be given the type expected.
func (w *World) Include(actual, expected ModuleType) *InclusionError {
	sig, isSig := actual.(*Signature)
	if want, ok := Scrape(expected).(*Signature); ok && isSig {
		if _, isAlias := expected.(*Alias); !isAlias {
			return w.includeItems(sig, want)
		}
	}
	return w.IncludeModule(w.NewSymbol(ModuleSymbol, "", 0, actual), expected)
}

// IncludeModule checks that the module m can be given the type expected.
func (w *World) IncludeModule(m *Symbol, expected ModuleType) *InclusionError {
	if alias, ok := expected.(*Alias); ok {
		if m.Canonical() == alias.Module.Canonical() {
			return nil
		}
		return excluded("Modules do not match: %s is not an alias of %s", m, alias.Module)
	}
	// The same named module type needs no comparison, and may be abstract.
	if have, ok := m.Canonical().ModuleType().(*NamedModuleType); ok {
		want, ok := expected.(*NamedModuleType)
		if ok && have.Sym.CanonicalModuleType() == want.Sym.CanonicalModuleType() {
			return nil
		}
	}
	switch want := Scrape(expected).(type) {
	case *Signature:
		if have := m.Members(); have != nil {
			return w.includeItems(have, want)
		}
	case *Functor:
		have, ok := Scrape(m.ModuleType()).(*Functor)
		if !ok || (have.Param == nil) != (want.Param == nil) {
			break
		}
		if want.Param == nil {
			return w.Include(have.Result, want.Result)
		}
		// The expected parameter must do as an argument. Then compare the results for that argument.
		if bad := w.IncludeModule(want.Param, have.Param.ModuleType()); bad != nil {
			bad.Message = "In the functor's parameter:\n" + bad.Message
			return bad
		}
		return w.IncludeModule(m.Apply(want.Param), want.Result)
	}
	return excluded("Modules do not match:\n  %s\nis not included in\n  %s", w.Printer().ModuleType(m.ModuleType(), 1),
		w.Printer().ModuleType(expected, 1))
}

// equivalent checks that each module type includes the other, with their items in one order.
func (w *World) equivalent(a, b ModuleType) *InclusionError {
	if bad := w.Include(a, b); bad != nil {
		return bad
	}
	if bad := w.Include(b, a); bad != nil || sameLayout(a, b) {
		return bad
	}
	return excluded("Illegal permutation of runtime components in a module type.")
}

func (w *World) includeItems(have, want *Signature) *InclusionError {
	// First pass: pair the items, so that the expected types can mention the actual ones.
	s := newSubst(nil)
	for _, item := range want.Items {
		found := have.Find(item.Key())
		// A shadowed item is not required, but later items may mention it.
		if item.Hidden() && (found == nil || item.Kind == TypeSymbol && item.Type().IsAbbreviation()) {
			found = s.Item(item)
		}
		if found != nil {
			s.Add(item, found)
		} else {
			bad := excluded("The %s %s is required but not provided", item.Kind, Quote(item.Name))
			bad.Expected = item.Loc
			return bad
		}
	}
	for _, item := range want.Items {
		if item.Hidden() {
			continue
		}
		found := have.Find(item.Key())
		found.Use()
		w.topUpFuel()
		if bad := w.IncludeItem(found, s.Item(item)); bad != nil {
			return bad
		}
	}
	return nil
}

// IncludeItem checks one item against its specification.
func (w *World) IncludeItem(have, want *Symbol) *InclusionError {
	var title, why string
	switch have.Kind {
	case ValueSymbol:
		title = "Values"
		if a, b := have.Value(), want.Value(); !w.MoreGeneral(a.Type, b.Type) {
			p := w.Printer(a.Type, b.Type)
			why = fmt.Sprintf("The type %s is not compatible with the type %s", Quote(p.Scheme(a.Type)),
				Quote(p.Scheme(b.Type)))
		} else if b.Primitive != "" && (a.Primitive != b.Primitive || a.Arity != b.Arity || a.Native != b.Native) {
			why = "The implementation is not that primitive."
		}
	case TypeSymbol:
		title, why = "Type declarations", w.DiffTypes(have, want.Type())
	case ExtensionSymbol:
		a, b := have.Extension(), want.Extension()
		title, why = "Extension declarations", w.diffConstructors(a, b)
		if a.Private && !b.Private {
			why = "A private extension constructor would be revealed."
		}
	case ClassSymbol:
		title, why = "Class declarations", w.diffClasses(have.Class(), want.Class())
	case ClassTypeSymbol:
		title, why = "Class type declarations", w.diffClassTypes(have.Class(), want.Class())
	case ModuleSymbol:
		bad := w.IncludeModule(have, want.ModuleType())
		if bad != nil {
			bad.Message = "In module " + Quote(have.Name) + ":\n" + bad.Message
		}
		return bad
	case ModuleTypeSymbol:
		title = "Module type declarations"
		if want.ModuleType() != nil {
			if bad := w.equivalent(&NamedModuleType{have}, want.ModuleType()); bad != nil {
				why = bad.Message
			}
		}
	}
	if why == "" {
		return nil
	}
	bad := excluded("%s do not match:\n  %s\nis not included in\n  %s\n%s", title, w.Printer().Item(have, 1),
		w.Printer().Item(want, 1), why)
	bad.Actual, bad.Expected = have.Loc, want.Loc
	return bad
}

// DiffTypes tells why the type have does not fit a declaration, or returns "".
func (w *World) DiffTypes(have *Symbol, b *TypeDecl) string {
	// self is the actual type applied to its own parameters, which b's manifest must equal.
	a := have.Type()
	self := w.Named(have, a.Params...)
	self.Level = Generic
	switch {
	case len(a.Params) != len(b.Params):
		return "They have different arities."
	case !w.Equal(a.Params, b.Params):
		return "Their parameters differ."
	case a.Private && !b.Private && b.Kind != ast.AbstractKind:
		return "A private type would be revealed."
	case b.Kind != ast.AbstractKind && a.Kind != b.Kind:
		return "Their kinds differ."
	case b.Kind != ast.AbstractKind && (a.Unboxed != b.Unboxed || a.Flat != b.Flat):
		return "Their internal representations differ."
	case b.Immediate && w.Shape(self) != IntShape:
		return "The first is not an immediate type."
	case b.Manifest != nil && !w.fitsManifest(a.Params, self, b):
		p := w.Printer(self, b.Manifest)
		return fmt.Sprintf("The type %s is not equal to the type %s", Quote(p.Scheme(w.Expand(self))),
			Quote(p.Scheme(b.Manifest)))
	}
	if !variancesAgree(a, b) {
		return "Their variances do not agree."
	}
	if b.Kind == ast.RecordKind {
		return w.diffFields(a, b)
	}
	// For the warning on unused constructors.
	if b.Kind == ast.VariantKind {
		a.Export(b.Private)
	}
	for i, c := range b.Constructors {
		if i == len(a.Constructors) {
			return fmt.Sprintf("A constructor, %s, is missing in the first declaration.", Quote(c.Name))
		}
		if a.Constructors[i].Name != c.Name {
			return fmt.Sprintf("Constructors have different names, %s and %s.", Quote(a.Constructors[i].Name),
				Quote(c.Name))
		}
		w.topUpFuel()
		if why := w.diffConstructors(a.Constructors[i], c); why != "" {
			return why
		}
	}
	if b.Kind == ast.VariantKind && len(a.Constructors) > len(b.Constructors) {
		return fmt.Sprintf("An extra constructor, %s, is provided in the first declaration.",
			Quote(a.Constructors[len(b.Constructors)].Name))
	}
	return ""
}

// variancesAgree reports whether a may be given the variances of b, where those do not
// follow from b's definition.
func variancesAgree(a, b *TypeDecl) bool {
	abstract := b.Kind == ast.AbstractKind && (b.Manifest == nil || b.isPrivateRow())
	if !abstract && !a.Private && a.Kind != ast.OpenKind {
		return true
	}
	for i, v := range a.Variance {
		if abstract || b.Private {
			if !v.Allows(b.Variance[i]) {
				return false
			}
		} else if b.Kind == ast.OpenKind && b.Manifest == nil && v&Invariant != b.Variance[i]&Invariant {
			return false
		}
	}
	return true
}

// fitsManifest reports whether self, which has params, is what b says that it equals.
func (w *World) fitsManifest(params []*Type, self *Type, b *TypeDecl) bool {
	if m := b.Manifest.Repr(); b.Private && m.isPrivateRow() {
		// Any row within the bounds will do.
		level, in := w.Level, w.Instantiate()
		w.Level = Generic
		bounds := in.Of(m)
		if m.Kind == Object {
			w.link(bounds.Rest(), w.Var())
		} else {
			bounds.Row = sortedRow(m.Row.Closed, bounds.Row.Tags())
		}
		general := w.Tuple(nil, append(in.All(b.Params), bounds)...)
		specific := w.Tuple(nil, append(slices.Clip(params), self)...)
		w.Level = level
		return w.MoreGeneral(general, specific)
	}
	// A private abbreviation in b may be reached through a chain of private ones.
	for !w.Equal(append(slices.Clip(params), self), append(slices.Clip(b.Params), b.Manifest)) {
		self = w.Expand(self)
		if !b.Private || b.Kind != ast.AbstractKind || self.Kind != Named || self.Sym.Type().Manifest == nil {
			return false
		}
		self = w.genericCopy(w.Manifest(self))
	}
	return true
}

func (w *World) diffConstructors(a, b *Constructor) string {
	if len(a.Args) != len(b.Args) || (a.Inline == nil) != (b.Inline == nil) {
		return fmt.Sprintf("The constructors %s have different arities.", Quote(a.Name))
	}
	if a.Inline != nil {
		if why := w.diffFields(a.Inline.Type(), b.Inline.Type()); why != "" {
			return why
		}
	}
	// Compare the parameters and the arguments as one list, so that variables must correspond.
	parts := func(c *Constructor) []*Type {
		list := slices.Clip(c.Result.Repr().Args)
		if c.Owner == nil {
			list = []*Type{c.Result}
		}
		if c.Inline == nil {
			return append(list, c.Args...)
		}
		for _, f := range c.Inline.Type().Fields {
			list = append(list, w.fieldParts(f)...)
		}
		return list
	}
	if a.Owner != nil && a.GADT != b.GADT || !w.Equal(parts(a), parts(b)) {
		return fmt.Sprintf("The constructors %s have different types.", Quote(a.Name))
	}
	return ""
}

// fieldParts lists the type of f, and the variables that it is polymorphic in, in order.
func (w *World) fieldParts(f *Field) []*Type {
	if len(f.Vars) == 0 {
		return []*Type{f.Type}
	}
	return append(slices.DeleteFunc(w.Variables(f.Type), func(v *Type) bool {
		return !slices.ContainsFunc(f.Vars, func(bound *Type) bool { return bound.Repr() == v })
	}), f.Type)
}

func (w *World) diffFields(a, b *TypeDecl) string {
	for i, f := range b.Fields {
		if i == len(a.Fields) {
			return fmt.Sprintf("A field, %s, is missing in the first declaration.", Quote(f.Name))
		}
		w.topUpFuel()
		switch g := a.Fields[i]; {
		case g.Name != f.Name:
			return fmt.Sprintf("Fields have different names, %s and %s.", Quote(g.Name), Quote(f.Name))
		case g.Mutable != f.Mutable:
			return fmt.Sprintf("The field %s is mutable in only one of them.", Quote(f.Name))
		case a.InlineIn == nil && !w.Equal(slices.Concat(a.Params, w.fieldParts(g)),
			slices.Concat(b.Params, w.fieldParts(f))):
			return fmt.Sprintf("The fields %s have different types.", Quote(f.Name))
		}
	}
	if len(a.Fields) > len(b.Fields) {
		return fmt.Sprintf("An extra field, %s, is provided in the first declaration.",
			Quote(a.Fields[len(b.Fields)].Name))
	}
	return ""
}
