package printer

import "github.com/graft/graft/ast"

func (d *dumper) item(i int, item ast.Item) {
	d.start(i, "structure_item ").loc(item.Location()).end()
	i++
	switch x := item.(type) {
	case *ast.EvalItem:
		d.line(i, "Pstr_eval")
		d.attributes(i, x.Attrs)
		d.expr(i, x.Value)
	case *ast.ValueItem:
		d.bindings(i, "Pstr_value ", x.Rec, x.Bindings)
	case *ast.ExternalItem:
		d.valueDecl(i, "Pstr_primitive", x.Decl)
	case *ast.TypeItem:
		d.typeDecls(i, "Pstr_type ", x.NonRec, x.Decls)
	case *ast.TypeExtensionItem:
		d.typeExtension(i, "Pstr_typext", x.Decl)
	case *ast.ExceptionItem:
		d.exception(i, "Pstr_exception", x.Decl)
	case *ast.ModuleItem:
		d.line(i, "Pstr_module")
		d.moduleBinding(i, x.Binding)
	case *ast.RecModuleItem:
		d.line(i, "Pstr_recmodule")
		dumpList(d, i, x.Bindings, (*dumper).moduleBinding)
	case *ast.ModuleTypeItem:
		d.moduleTypeDecl(i, "Pstr_modtype ", x.Decl)
	case *ast.OpenItem:
		d.start(i, "Pstr_open ").flag(&dumpOverride, x.Decl.Override).end()
		d.module(i, x.Decl.Module)
		d.attributes(i, x.Decl.Attrs)
	case *ast.ClassItem:
		d.line(i, "Pstr_class")
		dumpList(d, i, x.Decls, (*dumper).classDecl)
	case *ast.ClassTypeItem:
		d.classTypeDecls(i, "Pstr_class_type", "class_type_declaration ", x.Decls)
	case *ast.IncludeItem:
		d.start(i, "Pstr_include")
		d.attributes(i, x.Decl.Attrs)
		d.module(i, x.Decl.Module)
	case *ast.AttributeItem:
		d.floating(i, "Pstr_attribute ", x.Attr)
	case *ast.ExtensionItem:
		d.extension(i, "Pstr_extension ", x.Ext, x.Attrs...)
	default:
		dumpUnknown(x)
	}
}

func (d *dumper) sigItem(i int, item ast.SigItem) {
	d.start(i, "signature_item ").loc(item.Location()).end()
	i++
	switch x := item.(type) {
	case *ast.ValueSigItem:
		d.valueDecl(i, "Psig_value", x.Decl)
	case *ast.TypeSigItem:
		d.typeDecls(i, "Psig_type ", x.NonRec, x.Decls)
	case *ast.TypeSubstSigItem:
		d.line(i, "Psig_typesubst")
		dumpList(d, i, x.Decls, (*dumper).typeDecl)
	case *ast.TypeExtensionSigItem:
		d.typeExtension(i, "Psig_typext", x.Decl)
	case *ast.ExceptionSigItem:
		d.exception(i, "Psig_exception", x.Decl)
	case *ast.ModuleSigItem:
		d.start(i, "Psig_module ").name(&x.Decl.Name).end()
		d.attributes(i, x.Decl.Attrs)
		d.moduleType(i, x.Decl.Type)
	case *ast.ModuleSubstSigItem:
		d.start(i, "Psig_modsubst ").name(&x.Decl.Name).text(" = ").path(&x.Decl.Path).end()
		d.attributes(i, x.Decl.Attrs)
	case *ast.RecModuleSigItem:
		d.line(i, "Psig_recmodule")
		dumpList(d, i, x.Decls, func(d *dumper, i int, m *ast.ModuleDecl) {
			d.nameLine(i, m.Name)
			d.attributes(i, m.Attrs)
			d.moduleType(i+1, m.Type)
		})
	case *ast.ModuleTypeSigItem:
		d.moduleTypeDecl(i, "Psig_modtype ", x.Decl)
	case *ast.ModuleTypeSubstSigItem:
		d.moduleTypeDecl(i, "Psig_modtypesubst ", x.Decl)
	case *ast.OpenSigItem:
		d.openPath(i, "Psig_open ", x.Decl)
		d.attributes(i, x.Decl.Attrs)
	case *ast.IncludeSigItem:
		d.line(i, "Psig_include")
		d.moduleType(i, x.Decl.Type)
		d.attributes(i, x.Decl.Attrs)
	case *ast.ClassSigItem:
		d.classTypeDecls(i, "Psig_class", "class_description ", x.Decls)
	case *ast.ClassTypeSigItem:
		d.classTypeDecls(i, "Psig_class_type", "class_type_declaration ", x.Decls)
	case *ast.AttributeSigItem:
		d.floating(i, "Psig_attribute ", x.Attr)
	case *ast.ExtensionSigItem:
		d.extension(i, "Psig_extension ", x.Ext, x.Attrs...)
	default:
		dumpUnknown(x)
	}
}

func (d *dumper) openPath(i int, tag string, o *ast.OpenPath) {
	d.start(i, tag).flag(&dumpOverride, o.Override).text(" ").path(&o.Path).end()
}

func (d *dumper) moduleBinding(i int, b *ast.ModuleBinding) {
	d.nameLine(i, b.Name)
	d.attributes(i, b.Attrs)
	d.module(i+1, b.Module)
}

func (d *dumper) moduleTypeDecl(i int, tag string, m *ast.ModuleTypeDecl) {
	d.start(i, tag).name(&m.Name).end()
	d.attributes(i, m.Attrs)
	if m.Type == nil {
		d.start(i, "#abstract")
	} else {
		d.moduleType(i+1, m.Type)
	}
}

func (d *dumper) functor(i int, tag string, p *ast.FunctorParam) {
	if p == nil {
		d.start(i, tag).text("()").end()
		return
	}
	d.start(i, tag).name(&p.Name).end()
	d.moduleType(i, p.Type)
}

func (d *dumper) module(i int, m ast.ModuleExpr) {
	d.head(i, "module_expr ", ast.MetaOf(m))
	i++
	switch m := m.(type) {
	case *ast.IdentModule:
		d.start(i, "Pmod_ident ").path(&m.Path).end()
	case *ast.StructModule:
		d.line(i, "Pmod_structure")
		dumpList(d, i, m.Items, (*dumper).item)
	case *ast.FunctorModule:
		d.functor(i, "Pmod_functor ", m.Param)
		d.module(i, m.Body)
	case *ast.ApplyModule:
		if m.Arg == nil {
			d.line(i, "Pmod_apply_unit")
			d.module(i, m.Functor)
			return
		}
		d.line(i, "Pmod_apply")
		d.module(i, m.Functor)
		d.module(i, m.Arg)
	case *ast.ConstraintModule:
		d.line(i, "Pmod_constraint")
		d.module(i, m.Module)
		d.moduleType(i, m.Type)
	case *ast.UnpackModule:
		d.taggedExpr(i, "Pmod_unpack", m.Value)
	case *ast.ExtensionModule:
		d.extension(i, "Pmod_extension ", m.Ext)
	default:
		dumpUnknown(m)
	}
}

func (d *dumper) moduleType(i int, t ast.ModuleType) {
	d.head(i, "module_type ", ast.MetaOf(t))
	i++
	switch t := t.(type) {
	case *ast.IdentModuleType:
		d.start(i, "Pmty_ident ").path(&t.Path).end()
	case *ast.AliasModuleType:
		d.start(i, "Pmty_alias ").path(&t.Path).end()
	case *ast.SigModuleType:
		d.line(i, "Pmty_signature")
		dumpList(d, i, t.SigItems, (*dumper).sigItem)
	case *ast.FunctorModuleType:
		d.functor(i, "Pmty_functor ", t.Param)
		d.moduleType(i, t.Result)
	case *ast.WithModuleType:
		d.line(i, "Pmty_with")
		d.moduleType(i, t.Type)
		dumpList(d, i, t.Constraints, (*dumper).with)
	case *ast.TypeOfModuleType:
		d.line(i, "Pmty_typeof")
		d.module(i, t.Module)
	case *ast.ExtensionModuleType:
		d.extension(i, "Pmod_extension ", t.Ext) // not Pmty_, in ocamlc
	default:
		dumpUnknown(t)
	}
}

func (d *dumper) with(i int, w ast.With) {
	d.start(i, "Pwith_")
	switch w := w.(type) {
	case *ast.TypeWith:
		d.flag(&dumpFlag{"type ", "typesubst "}, w.Subst).path(&w.Path).end()
		d.typeDecl(i+1, w.Decl)
	case *ast.ModuleWith:
		d.flag(&dumpFlag{"module ", "modsubst "}, w.Subst).path(&w.Path).text(" = ").path(&w.Module).end()
	case *ast.ModuleTypeWith:
		d.flag(&dumpFlag{"modtype ", "modtypesubst "}, w.Subst).path(&w.Path).end()
		d.moduleType(i+1, w.Type)
	default:
		dumpUnknown(w)
	}
}
