package printer

import (
	"strconv"

	"github.com/graft/graft/ast"
)

func (d *dumper) typ(i int, t ast.Type) {
	d.head(i, "core_type ", ast.MetaOf(t))
	i++
	switch t := t.(type) {
	case *ast.AnyType:
		d.line(i, "Ptyp_any")
	case *ast.VarType:
		d.start(i, "Ptyp_var ").text(t.Name).end()
	case *ast.ArrowType:
		d.line(i, "Ptyp_arrow")
		d.label(i, t.Label)
		d.typ(i, t.Param)
		d.typ(i, t.Result)
	case *ast.TupleType:
		d.line(i, "Ptyp_tuple")
		dumpList(d, i, t.Parts, func(d *dumper, i int, p *ast.TypePart) {
			d.partLabel(i, p.Label)
			d.typ(i, p.Type)
		})
	case *ast.NamedType:
		d.applied(i, "Ptyp_constr ", &t.Path, t.Args)
	case *ast.ObjectType:
		d.start(i, "Ptyp_object ").flag(&dumpOpen, t.Open).end()
		for _, f := range t.Fields {
			d.objectField(i+1, f)
		}
	case *ast.SubclassType:
		d.applied(i, "Ptyp_class ", &t.Path, t.Args)
	case *ast.AliasType:
		d.start(i, "Ptyp_alias ").word(t.Name.Text).end()
		d.typ(i, t.Type)
	case *ast.VariantType:
		d.start(i, "Ptyp_variant closed=").flag(&dumpOpen, t.Open).end()
		dumpList(d, i, t.Rows, (*dumper).row)
		if d.some(i, t.AtMost) {
			dumpList(d, i+1, t.Present, (*dumper).wordLine)
		}
	case *ast.PolyType:
		d.start(i, "Ptyp_poly").typeVars(t.Vars).end()
		d.typ(i, t.Type)
	case *ast.PackageType:
		d.packageType(i, "Ptyp_package ", t.Package)
	case *ast.OpenType:
		d.start(i, `Ptyp_open "`).path(&t.Path).text(`"`).end()
		d.typ(i, t.Type)
	case *ast.ExtensionType:
		d.extension(i, "Ptyp_extension ", t.Ext)
	case *ast.FunctorType:
		d.start(i, "Ptyp_functor ").name(&t.Name).end()
		d.label(i, t.Label)
		d.packageType(i, "package_type ", t.Package)
		d.typ(i, t.Result)
	default:
		dumpUnknown(t)
	}
}

// applied writes the name of a type or a class, and its arguments.
func (d *dumper) applied(i int, tag string, p *ast.Path, args []ast.Type) {
	d.start(i, tag).path(p).end()
	dumpList(d, i, args, (*dumper).typ)
}

// packageType writes p, unless it is nil.
func (d *dumper) packageType(i int, tag string, p *ast.Package) {
	if p == nil {
		return
	}
	d.start(i, tag).path(&p.Path).end()
	d.attributes(i, p.Attrs)
	dumpList(d, i, p.Types, func(d *dumper, i int, c *ast.PackageConstraint) {
		d.start(i, "with type ").path(&c.Path).end()
		d.typ(i, c.Type)
	})
}

func (d *dumper) objectField(i int, f ast.ObjectField) {
	switch f := f.(type) {
	case *ast.MethodObjectField:
		d.start(i, "method ").text(f.Name.Text).end()
		d.attributes(i, f.Attrs)
		d.typ(i+1, f.Type)
	case *ast.InheritObjectField:
		d.line(i, "Oinherit")
		d.typ(i+1, f.Type)
	default:
		dumpUnknown(f)
	}
}

func (d *dumper) row(i int, r ast.Row) {
	switch r := r.(type) {
	case *ast.TagRow:
		d.start(i, "Rtag ").word(r.Tag.Text).text(" ").text(strconv.FormatBool(r.Constant)).end()
		d.attributes(i+1, r.Attrs)
		dumpList(d, i+1, r.Args, (*dumper).typ)
	case *ast.InheritRow:
		d.line(i, "Rinherit")
		d.typ(i+1, r.Type)
	default:
		dumpUnknown(r)
	}
}

func (d *dumper) valueDecl(i int, tag string, v *ast.ValueDecl) {
	d.line(i, tag)
	d.start(i, "value_description ").name(&v.Name).text(" ").loc(v.Loc).end()
	d.attributes(i, v.Attrs)
	d.typ(i+1, v.Type)
	dumpList(d, i+1, v.Primitives, (*dumper).wordLine)
}

func (d *dumper) typeParams(i int, field string, params []*ast.TypeParam) {
	d.line(i, field)
	dumpList(d, i+1, params, func(d *dumper, i int, p *ast.TypeParam) { d.typ(i, p.Type) })
}

func (d *dumper) typeDecls(i int, tag string, nonRec bool, decls []*ast.TypeDecl) {
	d.start(i, tag).flag(&dumpRec, !nonRec).end()
	dumpList(d, i, decls, (*dumper).typeDecl)
}

func (d *dumper) typeDecl(i int, t *ast.TypeDecl) {
	d.start(i, "type_declaration ").name(&t.Name).text(" ").loc(t.Loc).end()
	d.attributes(i, t.Attrs)
	i++
	d.typeParams(i, "ptype_params =", t.Params)
	d.line(i, "ptype_cstrs =")
	dumpList(d, i+1, t.Constraints, func(d *dumper, i int, c *ast.TypeConstraint) {
		d.start(i, "<constraint> ").loc(c.Loc)
		d.equation(i, c.Left, c.Right)
	})
	d.line(i, "ptype_kind =")
	switch t.Kind {
	case ast.AbstractKind:
		d.line(i+1, "Ptype_abstract")
	case ast.VariantKind:
		d.line(i+1, "Ptype_variant")
		dumpList(d, i+2, t.Constructors, (*dumper).constructorDecl)
	case ast.RecordKind:
		d.line(i+1, "Ptype_record")
		dumpList(d, i+2, t.Fields, (*dumper).fieldDecl)
	case ast.OpenKind:
		d.line(i+1, "Ptype_open")
	case ast.ExternalKind:
		d.start(i+1, "Ptype_external ").escaped(t.External).end()
	}
	d.start(i, "ptype_private = ").flag(&dumpPrivate, t.Private).end()
	d.line(i, "ptype_manifest =")
	dumpOption(d, i+1, t.Manifest, (*dumper).typ)
}

// equation ends the line, and writes the two sides of a constraint.
func (d *dumper) equation(i int, left, right ast.Type) {
	d.end()
	d.typ(i+1, left)
	d.typ(i+1, right)
}

func (d *dumper) fieldDecl(i int, f *ast.FieldDecl) {
	d.head(i, "", &f.Meta)
	d.start(i+1, "").flag(&dumpMutable, f.Mutable).end()
	d.start(i+1, "").name(&f.Name)
	d.typ(i+1, f.Type)
}

func (d *dumper) constructorDecl(i int, c *ast.ConstructorDecl) {
	d.start(i, "").loc(c.Loc).end()
	d.nameLine(i+1, c.Name)
	if len(c.Vars) > 0 {
		d.start(i+1, "pcd_vars =").typeVars(c.Vars).end()
	}
	d.attributes(i, c.Attrs)
	d.constructorType(i+1, c.Args, c.Fields, c.Result)
}

func (d *dumper) constructorType(i int, args []ast.Type, fields []*ast.FieldDecl, result ast.Type) {
	if len(fields) > 0 {
		dumpList(d, i, fields, (*dumper).fieldDecl)
	} else {
		dumpList(d, i, args, (*dumper).typ)
	}
	dumpOption(d, i, result, (*dumper).typ)
}

func (d *dumper) typeExtension(i int, tag string, x *ast.TypeExtension) {
	d.line(i, tag)
	d.line(i, "type_extension")
	d.attributes(i, x.Attrs)
	i++
	d.start(i, "ptyext_path = ").path(&x.Path).end()
	d.typeParams(i, "ptyext_params =", x.Params)
	d.line(i, "ptyext_constructors =")
	dumpList(d, i+1, x.Constructors, (*dumper).extensionConstructor)
	d.start(i, "ptyext_private = ").flag(&dumpPrivate, x.Private).end()
}

func (d *dumper) exception(i int, tag string, x *ast.ExceptionDecl) {
	d.line(i, tag)
	d.line(i, "type_exception")
	d.attributes(i, x.Attrs)
	d.line(i+1, "ptyext_constructor =")
	d.extensionConstructor(i+2, x.Constructor)
}

func (d *dumper) extensionConstructor(i int, c *ast.ExtensionConstructor) {
	d.head(i, "extension_constructor ", &c.Meta)
	d.start(i+1, "pext_name = ").word(c.Name.Text).end()
	d.line(i+1, "pext_kind =")
	if c.Rebind != nil {
		d.line(i+2, "Pext_rebind")
		d.pathLine(i+3, c.Rebind)
		return
	}
	d.line(i+2, "Pext_decl")
	if len(c.Vars) > 0 {
		d.start(i+3, "vars").typeVars(c.Vars).end()
	}
	d.constructorType(i+3, c.Args, c.Fields, c.Result)
}
