package printer

import "github.com/graft/graft/ast"

// classInfo writes what all kinds of class declaration start with.
func (d *dumper) classInfo(i int, virtual bool, params []*ast.TypeParam, name *ast.Name) {
	d.start(i, "pci_virt = ").flag(&dumpVirtual, virtual).end()
	d.typeParams(i, "pci_params =", params)
	d.start(i, "pci_name = ").name(name).end()
	d.line(i, "pci_expr =")
}

func (d *dumper) classDecl(i int, c *ast.ClassDecl) {
	d.head(i, "class_declaration ", &c.Meta)
	d.classInfo(i+1, c.Virtual, c.Params, &c.Name)
	d.class(i+2, c.Class)
}

func (d *dumper) classTypeDecls(i int, tag, category string, decls []*ast.ClassTypeDecl) {
	d.line(i, tag)
	dumpList(d, i, decls, func(d *dumper, i int, c *ast.ClassTypeDecl) {
		d.head(i, category, &c.Meta)
		d.classInfo(i+1, c.Virtual, c.Params, &c.Name)
		d.classType(i+2, c.Type)
	})
}

func (d *dumper) class(i int, c ast.ClassExpr) {
	d.head(i, "class_expr ", ast.MetaOf(c))
	i++
	switch c := c.(type) {
	case *ast.NamedClass:
		d.applied(i, "Pcl_constr ", &c.Path, c.Args)
	case *ast.ObjectClass:
		d.line(i, "Pcl_structure")
		d.classBody(i, c.Body)
	case *ast.FunClass:
		d.line(i, "Pcl_fun")
		d.valueParam(i, c.Label, c.Default, c.Pattern)
		d.class(i, c.Body)
	case *ast.ApplyClass:
		d.line(i, "Pcl_apply")
		d.class(i, c.Class)
		dumpList(d, i, c.Args, (*dumper).arg)
	case *ast.LetClass:
		d.bindings(i, "Pcl_let ", c.Rec, c.Bindings)
		d.class(i, c.Body)
	case *ast.ConstraintClass:
		d.line(i, "Pcl_constraint")
		d.class(i, c.Class)
		d.classType(i, c.Type)
	case *ast.ExtensionClass:
		d.extension(i, "Pcl_extension ", c.Ext)
	case *ast.OpenClass:
		d.openPath(i, "Pcl_open ", c.Decl)
		d.class(i, c.Body)
	default:
		dumpUnknown(c)
	}
}

func (d *dumper) classBody(i int, b *ast.ClassBody) {
	d.line(i, "class_structure")
	d.pattern(i+1, b.Self)
	dumpList(d, i+1, b.Fields, (*dumper).classField)
}

func (d *dumper) classField(i int, f ast.ClassField) {
	d.start(i, "class_field ").loc(f.Location()).end()
	i++
	d.attributes(i, f.Attributes())
	switch f := f.(type) {
	case *ast.InheritField:
		d.start(i, "Pcf_inherit ").flag(&dumpOverride, f.Override).end()
		d.class(i+1, f.Class)
		if d.some(i+1, f.Alias != nil) {
			d.nameLine(i+2, *f.Alias)
		}
	case *ast.ValField:
		d.start(i, "Pcf_val ").flag(&dumpMutable, f.Mutable).end()
		d.member(i+1, &f.Name, f.Override, f.Type, f.Value)
	case *ast.MethodField:
		d.start(i, "Pcf_method ").flag(&dumpPrivate, f.Private).end()
		d.member(i+1, &f.Name, f.Override, f.Type, f.Value)
	case *ast.ConstraintField:
		d.start(i, "Pcf_constraint").equation(i, f.Left, f.Right)
	case *ast.InitializerField:
		d.line(i, "Pcf_initializer")
		d.expr(i+1, f.Value)
	case *ast.AttributeField:
		d.floating(i, "Pcf_attribute ", f.Attr)
	case *ast.ExtensionField:
		d.extension(i, "Pcf_extension ", f.Ext)
	default:
		dumpUnknown(f)
	}
}

// member writes the name and the definition of a method or an instance variable.
func (d *dumper) member(i int, name *ast.Name, override bool, t ast.Type, value ast.Expr) {
	d.nameLine(i, *name)
	if value == nil {
		d.line(i, "Virtual")
		d.typ(i, t)
		return
	}
	d.start(i, "Concrete ").flag(&dumpOverride, override).end()
	d.expr(i, value)
}

func (d *dumper) classType(i int, t ast.ClassType) {
	d.head(i, "class_type ", ast.MetaOf(t))
	i++
	switch t := t.(type) {
	case *ast.NamedClassType:
		d.applied(i, "Pcty_constr ", &t.Path, t.Args)
	case *ast.ObjectClassType:
		d.line(i, "Pcty_signature")
		d.line(i, "class_signature")
		d.typ(i+1, t.Self)
		dumpList(d, i+1, t.Fields, (*dumper).classTypeField)
	case *ast.ArrowClassType:
		d.line(i, "Pcty_arrow")
		d.label(i, t.Label)
		d.typ(i, t.Param)
		d.classType(i, t.Result)
	case *ast.ExtensionClassType:
		d.extension(i, "Pcty_extension ", t.Ext)
	case *ast.OpenClassType:
		d.openPath(i, "Pcty_open ", t.Decl)
		d.classType(i, t.Body)
	default:
		dumpUnknown(t)
	}
}

func (d *dumper) classTypeField(i int, f ast.ClassTypeField) {
	d.start(i, "class_type_field ").loc(f.Location()).end()
	i++
	d.attributes(i, f.Attributes())
	switch f := f.(type) {
	case *ast.InheritTypeField:
		d.line(i, "Pctf_inherit")
		d.classType(i, f.Type)
	case *ast.ValTypeField:
		d.start(i, "Pctf_val ").word(f.Name.Text).text(" ").flag(&dumpMutable, f.Mutable)
		d.memberType(i, f.Virtual, f.Type)
	case *ast.MethodTypeField:
		d.start(i, "Pctf_method ").word(f.Name.Text).text(" ").flag(&dumpPrivate, f.Private)
		d.memberType(i, f.Virtual, f.Type)
	case *ast.ConstraintTypeField:
		d.start(i, "Pctf_constraint").equation(i, f.Left, f.Right)
	case *ast.AttributeTypeField:
		d.floating(i, "Pctf_attribute ", f.Attr)
	case *ast.ExtensionTypeField:
		d.extension(i, "Pctf_extension ", f.Ext)
	default:
		dumpUnknown(f)
	}
}

// memberType ends the line that declares a member, and writes its type.
func (d *dumper) memberType(i int, virtual bool, t ast.Type) {
	d.text(" ").flag(&dumpVirtual, virtual).end()
	d.typ(i+1, t)
}
