package mapper

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// A Deriver is the rule for one name in [@@deriving …]. What it generates follows
// the types, wrapped so that editors, documentation and the warning about unused
// values pass over it. The name is then taken out of the attribute; names that
// the pass does not serve stay for later passes.
type Deriver struct {
	Name string

	// Options are what may follow the name, as { a = 1; b } or ~a:1 ~b.
	// Each is an [*Option].
	Options []AnyOption

	// Attributes are those that the deriver reads in the declarations, so that a
	// near miss there is reported. Each is an [*Attribute].
	Attributes []Rule

	// Needs lists derivers that run before this one, each once, whether or not the user
	// names them. They get those of its options that they know. A deriver that has
	// nothing else stands for them.
	Needs []*Deriver

	// Items generates code in a structure, and SigItems in a signature.
	// Nil generates nothing.
	Items    func(*Context, *Derivation) ([]ast.Item, error)
	SigItems func(*Context, *Derivation) ([]ast.SigItem, error)

	// Repeats says that the deriver runs again for a request with other options, as in
	// [@@deriving convert ~from:V1.t, convert ~from:V2.t]. Otherwise only the first counts.
	Repeats bool

	// Extensions says that the deriver also takes exceptions and type extensions.
	Extensions bool

	// Warnings are turned off, as by "-4-27" or "-a", in all that the pass generates
	// for a group of types. Warning 32, for an unused value, always is.
	Warnings string
}

// A Derivation is one request to a [Deriver].
type Derivation struct {
	// Decls is the whole group of types, whichever of them bears the attribute.
	Decls  []*ast.TypeDecl
	NonRec bool

	// Extension stands in place of Decls for a type extension. An exception is
	// given as an extension of exn.
	Extension *ast.TypeExtension

	options []*ast.FieldValue
}

// An Option declares an option of a [Deriver].
type Option[T any] struct {
	Name    string
	Shape   Shape[T]
	Default T
}

// AnyOption is an [*Option] of any type.
type AnyOption interface {
	name() string
	check(*ast.FieldValue) error
}

// NewOption declares an option, and the value that it has if it is not given.
// An option that is given with no value means true.
func NewOption[T any](name string, shape Shape[T], byDefault T) *Option[T] {
	return &Option[T]{name, shape, byDefault}
}

// Get returns the option's value in d.
func (o *Option[T]) Get(d *Derivation) T {
	for _, f := range d.options {
		if f.Path.Is(o.Name) {
			if value, err := o.decode(f); err == nil {
				return value
			}
		}
	}
	return o.Default
}

func (o *Option[T]) decode(f *ast.FieldValue) (T, error) {
	name := ast.Name{Text: o.Name, Loc: f.Path.Loc}
	value, err := o.Shape.Decode(name, ast.NewPayload(f.Value))
	if pun, ok := f.Value.(*ast.Ident); ok && err != nil && pun.Path.Is(o.Name) {
		if value, ok := o.Shape.decodeExpr(ast.NewConstruct(nowhere, "true", nil)); ok {
			return value, nil
		}
	}
	return value, err
}

func (o *Option[T]) name() string { return o.Name }

func (o *Option[T]) check(f *ast.FieldValue) error {
	_, err := o.decode(f)
	return err
}

func (d *Deriver) install(x *expander) { x.derivers = append(x.derivers, d) }

func (d *Deriver) triggers() []trigger {
	list := []trigger{{Kind: deriverTrigger, Name: d.Name}}
	for _, attr := range d.Attributes {
		list = append(list, attr.triggers()...)
	}
	for _, needed := range d.Needs {
		list = append(list, needed.triggers()[1:]...)
	}
	return list
}

// optionalOption lets a file ask for a deriver that may not be there.
const optionalOption = "optional"

// allOptions returns the options of d and of all that it needs.
func (d *Deriver) allOptions() []AnyOption {
	options := slices.Clip(d.Options)
	for _, needed := range d.Needs {
		options = append(options, needed.allOptions()...)
	}
	return options
}

// checkOptions returns what is wrong with the options of a request.
func (d *Deriver) checkOptions(r request) error {
	if r.stray != nil {
		return ast.Errorf(r.stray.Location(), "The options of '%s' must be a record or labelled arguments.", d.Name)
	}
	var names []string
	options := d.allOptions()
	for _, o := range options {
		names = append(names, o.name())
	}
	for _, f := range r.options {
		if i := slices.Index(names, f.Path.String()); i >= 0 {
			if err := options[i].check(f); err != nil {
				return err
			}
		} else if !f.Path.Is(optionalOption) {
			err := ast.Errorf(f.Path.Loc, "The deriver '%s' has no option '%s'.", d.Name, f.Path)
			return withSpelling(err, f.Path.String(), names)
		}
	}
	return nil
}

// A request is one element of a deriving attribute.
type request struct {
	whole   ast.Expr
	name    ast.Name // empty if the element is malformed
	options []*ast.FieldValue
	stray   ast.Expr // an argument that is no option
}

// DeriverNames returns the derivers that a group of types asks for, whichever pass serves them.
// Those of [@@deriving_inline …] are among them.
func DeriverNames(decls []*ast.TypeDecl) (names []string) {
	for _, d := range decls {
		for _, attr := range d.Attrs {
			if !host.IsDeriving(attr) && attr.Name.Text != host.DerivingInline && attr.Name.Text != host.Derived {
				continue
			}
			for _, r := range requests(attr) {
				if r.name.Text != "" && !slices.Contains(names, r.name.Text) {
					names = append(names, r.name.Text)
				}
			}
		}
	}
	return names
}

// requests takes [@@deriving a, b { options }] apart.
func requests(attr *ast.Attribute) (list []request) {
	for _, e := range host.Requests(attr) {
		r := request{whole: e}
		if call, ok := e.(*ast.Apply); ok {
			e = call.Fn
			for _, arg := range call.Args {
				if arg.Label.Kind == ast.Labelled {
					label := ast.NewPath(arg.Value.Location(), arg.Label.Name)
					r.options = append(r.options, &ast.FieldValue{Path: label, Value: arg.Value})
				} else if record, ok := arg.Value.(*ast.Record); ok && record.Base == nil {
					r.options = append(r.options, record.Fields...)
				} else {
					r.stray = arg.Value
				}
			}
		}
		if id, ok := e.(*ast.Ident); ok {
			r.name = ast.Name{Text: id.Path.String(), Loc: id.Loc}
		}
		list = append(list, r)
	}
	return list
}
