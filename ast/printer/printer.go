package printer

import (
	"cmp"
	"io"

	"github.com/graft/graft/ast"
)

// OneLine is the least [Options.Width] that puts everything on one line, as a
// message needs it. Only a quoted string keeps its line breaks then.
const OneLine = 10_000

// Options tell [Fprint] how to write source.
type Options struct {
	// Version is the compiler that is to read the source. A construct that it
	// lacks is written as one with the same meaning, or else is an error.
	Version ast.Version
	// Width is the number of columns to fill; zero means 80. See also [OneLine].
	Width int
}

// Fprint writes n to w as OCaml source. The node is an [ast.File], which ends
// with a newline unless it is empty, or any part of one that makes sense alone.
//
// If n fails [ast.Check] or no source has its meaning, Fprint writes nothing,
// and errors.As finds an [ast.Diagnostic] in the error.
func Fprint(w io.Writer, n ast.Node, opts Options) error {
	text, err := source(n, opts, false)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// String returns n as source, with the default options. It is meant for people:
// it writes the constructs of any version, and where [Fprint] fails for another
// reason, it returns the error as a comment.
func String(n ast.Node) string {
	text, err := source(n, Options{}, true)
	if err != nil {
		return "(* " + err.Error() + " *)"
	}
	return string(text)
}

func source(n ast.Node, opts Options, anyVersion bool) ([]byte, error) {
	if n == nil {
		return nil, ast.Errorf(ast.Loc{}, "There is no node to print.")
	}
	if err := ast.Check(n).Err(); err != nil {
		return nil, err
	}
	p := printer{layout: newLayout(cmp.Or(opts.Width, 80)), version: opts.Version.OrDefault(), near: n.Location()}
	p.comments, p.anyVersion = !p.flat, anyVersion
	p.node(n)
	if p.err != nil {
		return nil, p.err
	}
	text := p.finish()
	if _, ok := n.(*ast.File); ok && len(text) > 0 {
		text = append(text, '\n')
	}
	return text, nil
}

// A printer is the state of one call of Fprint.
type printer struct {
	layout
	version    ast.Version
	anyVersion bool            // what version lacks is written as later ones write it
	comments   bool            // documentation may be written as comments
	ext        *ast.Name       // the extension that the next keyword carries, as in let%ext
	near       ast.Loc         // of the item being printed
	err        *ast.Diagnostic // the first one
}

// fail reports that the node at loc cannot be written.
func (p *printer) fail(loc ast.Loc, format string, args ...any) {
	if loc.IsNone() {
		loc = p.near
	}
	if p.err == nil {
		p.err = ast.Errorf(loc, format, args...)
	}
}

// require reports that OCaml has no syntax for what unless ok holds.
func (p *printer) require(ok bool, loc ast.Loc, what string) {
	if !ok {
		p.fail(loc, "OCaml has no syntax for %s.", what)
	}
}

// need reports an error unless the source is for the version that added what, or later.
func (p *printer) need(version ast.Version, loc ast.Loc, what string) {
	if p.version < version && !p.anyVersion {
		p.fail(loc, "%s needs -ocaml-version %s or later: this is written as OCaml %s.", what, version, p.version)
	}
}

func (p *printer) unknown(n ast.Node) { p.fail(n.Location(), "A %T cannot be printed on its own.", n) }

func (p *printer) node(n ast.Node) {
	switch n := n.(type) {
	case *ast.File:
		p.structure(n.Items, 0)
		p.signature(n.SigItems, 0)
	case ast.Expr:
		p.body(n)
	case ast.Pattern:
		p.pattern(n, patAlias)
	case ast.Type:
		p.polyType(n)
	case ast.Item:
		p.item(n)
	case ast.SigItem:
		p.sigItem(n)
	case ast.ModuleExpr:
		p.module(n, modFunctor)
	case ast.ModuleType:
		p.moduleType(n, modFunctor)
	case ast.ClassExpr:
		p.class(n, classOpen)
	case ast.ClassType:
		p.classType(n)
	case ast.ClassField:
		p.classField(n)
	case ast.ClassTypeField:
		p.classTypeField(n)
	default:
		p.part(n)
	}
}

// part prints a node of no category. A declaration gets its keyword.
func (p *printer) part(n ast.Node) {
	switch n := n.(type) {
	case *ast.Binding:
		p.item(&ast.ValueItem{Bindings: []*ast.Binding{n}})
	case *ast.TypeDecl:
		p.item(&ast.TypeItem{Decls: []*ast.TypeDecl{n}})
	case *ast.ValueDecl:
		p.valueDecl(n)
	case *ast.TypeExtension:
		p.typeExtension(n)
	case *ast.ExceptionDecl:
		p.exception(n)
	case *ast.ModuleBinding:
		p.item(&ast.ModuleItem{Binding: n})
	case *ast.ModuleDecl:
		p.moduleDecl(n)
	case *ast.ModuleTypeDecl:
		p.moduleTypeDecl(n, " =")
	case *ast.ClassDecl:
		p.classDecls([]*ast.ClassDecl{n})
	case *ast.ConstructorDecl:
		p.constructorDecl(n)
	case *ast.ExtensionConstructor:
		p.extensionConstructor(n, n.Attrs)
	case *ast.FieldDecl:
		p.fieldDecl(n, n.Attrs)
	case *ast.TypeParam:
		p.typeParam(n)
	case *ast.Case:
		p.arm(n)
	case *ast.Arg:
		p.arg(n)
	case *ast.Param:
		p.param(n)
	case *ast.Attribute:
		p.bracket("[@", &n.Name, n.Payload)
	case *ast.Extension:
		p.extension("%", n)
	case *ast.ItemsPayload:
		p.structure(n.Items, 0)
	case *ast.SigPayload:
		p.signature(n.SigItems, 0)
	case *ast.TypePayload:
		p.typ(n.Type, typeAlias)
	case *ast.PatternPayload:
		p.guarded(n.Pattern, n.Guard)
	case ast.Row:
		p.row(n)
	case ast.With:
		p.with(n)
	default:
		p.unknown(n)
	}
}
