package printer

import (
	"reflect"

	"github.com/graft/graft/ast"
)

// begin starts a declaration, the index-th of those that "and" joins: it writes
// the comments before it, opens its group, and writes its keyword.
func (p *printer) begin(index int, keyword string, attrs []*ast.Attribute, style docStyle) trailer {
	t := p.docs(index, attrs, style)
	p.open()
	p.open()
	p.keyword(firstOrAnd(index, keyword), nil)
	return t
}

// end closes the declaration that begin started.
func (p *printer) end(t trailer) {
	p.close()
	p.itemAttributes(t.attrs)
	p.close()
	if t.doc != "" {
		p.nest() // so that the gap after the comment sees several lines, and is blank
		p.line(0)
		p.comment(t.doc)
		p.close()
	}
}

// items writes the items of a structure, a signature or a class, each on its own
// lines. Short ones of one kind are not set apart.
func items[N ast.Node](p *printer, list []N, offset int8, write func(*printer, N)) {
	near := p.near
	apart := false
	for i, item := range list {
		if loc := item.Location(); !loc.IsNone() {
			p.near = loc
		}
		text := p.floatingText(item)
		if i > 0 {
			if apart || text != "" || reflect.TypeOf(item) != reflect.TypeOf(list[i-1]) {
				p.split(markBlank, offset)
			} else {
				p.split(markGap, offset)
			}
		}
		apart = text != ""
		if apart {
			p.comment(text)
			continue
		}
		_, isExpr := ast.Node(item).(*ast.EvalItem)
		p.wordIf(isExpr && i > 0, ";; ")
		p.open()
		write(p, item)
		p.close()
	}
	p.near = near
}

// floatingText returns the text of an item that can be a comment between blank lines, else "".
func (p *printer) floatingText(item ast.Node) string {
	attr := ast.Floating(item)
	if attr == nil {
		return ""
	}
	return p.commentText(attr, textAttribute)
}

// block writes items and the keyword end, indented under the enclosing group.
func block[N ast.Node](p *printer, list []N, write func(*printer, N)) {
	p.nest()
	if len(list) > 0 {
		p.space(2)
		items(p, list, 2, write)
	}
	p.space(0)
	p.word("end")
	p.close()
}

func (p *printer) structure(list []ast.Item, offset int8) { items(p, list, offset, (*printer).item) }

func (p *printer) signature(list []ast.SigItem, offset int8) {
	items(p, list, offset, (*printer).sigItem)
}

func (p *printer) item(item ast.Item) {
	switch item := item.(type) {
	case *ast.EvalItem:
		p.body(item.Value)
		p.itemAttributes(item.Attrs)
	case *ast.ValueItem:
		for i, b := range item.Bindings {
			t := p.docs(i, b.Attrs, docBefore)
			p.open()
			p.open()
			t.attrs = p.bindingHead(i, item.Rec, t.attrs)
			p.binding(b.Pattern, b.Annotation, b.Value)
			p.end(t)
		}
	case *ast.ExternalItem:
		p.valueDecl(item.Decl)
	case *ast.TypeItem:
		p.typeDecls(item.Decls, item.NonRec, " =")
	case *ast.TypeExtensionItem:
		p.typeExtension(item.Decl)
	case *ast.ExceptionItem:
		p.exception(item.Decl)
	case *ast.ModuleItem:
		p.moduleBindings(false, item.Binding)
	case *ast.RecModuleItem:
		p.moduleBindings(true, item.Bindings...)
	case *ast.ModuleTypeItem:
		p.moduleTypeDecl(item.Decl, " =")
	case *ast.OpenItem:
		p.moduleStatement(withOverride("open!", item.Decl.Override), item.Decl.Module, item.Decl.Attrs)
	case *ast.ClassItem:
		p.classDecls(item.Decls)
	case *ast.ClassTypeItem:
		p.classTypeDecls(item.Decls, true)
	case *ast.IncludeItem:
		p.moduleStatement("include", item.Decl.Module, item.Decl.Attrs)
	case *ast.AttributeItem:
		p.floatingAttribute(item.Attr)
	case *ast.ExtensionItem:
		if payload, ok := item.Ext.Payload.(*ast.ItemsPayload); ok && carries(item.Ext, item.Attrs, payload.Items) {
			p.ext = &item.Ext.Name
			p.item(payload.Items[0])
		} else {
			p.extensionItem(item.Ext, item.Attrs)
		}
	default:
		p.unknown(item)
	}
}

func (p *printer) sigItem(item ast.SigItem) {
	switch item := item.(type) {
	case *ast.ValueSigItem:
		p.valueDecl(item.Decl)
	case *ast.TypeSigItem:
		p.typeDecls(item.Decls, item.NonRec, " =")
	case *ast.TypeSubstSigItem:
		p.typeDecls(item.Decls, false, " :=")
	case *ast.TypeExtensionSigItem:
		p.declaresOnly(item.Decl.Constructors...)
		p.typeExtension(item.Decl)
	case *ast.ExceptionSigItem:
		p.declaresOnly(item.Decl.Constructor)
		p.exception(item.Decl)
	case *ast.ModuleSigItem:
		p.moduleDecl(item.Decl)
	case *ast.ModuleSubstSigItem:
		t := p.begin(0, "module", item.Decl.Attrs, docBefore)
		p.char(' ')
		p.name(&item.Decl.Name, upperName)
		p.word(" := ")
		p.longPath(&item.Decl.Path, upperName)
		p.end(t)
	case *ast.RecModuleSigItem:
		p.recModuleDecls(item.Decls)
	case *ast.ModuleTypeSigItem:
		p.moduleTypeDecl(item.Decl, " =")
	case *ast.ModuleTypeSubstSigItem:
		p.moduleTypeDecl(item.Decl, " :=")
	case *ast.OpenSigItem:
		t := p.begin(0, withOverride("open!", item.Decl.Override), item.Decl.Attrs, docBefore)
		p.char(' ')
		p.longPath(&item.Decl.Path, upperName)
		p.end(t)
	case *ast.IncludeSigItem:
		t := p.begin(0, "include", item.Decl.Attrs, docBefore)
		p.char(' ')
		p.moduleType(item.Decl.Type, modFunctor)
		p.end(t)
	case *ast.ClassSigItem:
		p.classTypeDecls(item.Decls, false)
	case *ast.ClassTypeSigItem:
		p.classTypeDecls(item.Decls, true)
	case *ast.AttributeSigItem:
		p.floatingAttribute(item.Attr)
	case *ast.ExtensionSigItem:
		if payload, ok := item.Ext.Payload.(*ast.SigPayload); ok && carries(item.Ext, item.Attrs, payload.SigItems) {
			p.ext = &item.Ext.Name
			p.sigItem(payload.SigItems[0])
		} else {
			p.extensionItem(item.Ext, item.Attrs)
		}
	default:
		p.unknown(item)
	}
}

// carries reports whether an extension item is to be written after the keyword of its payload.
func carries[N ast.Node](ext *ast.Extension, attrs []*ast.Attribute, payload []N) bool {
	if len(attrs) > 0 || len(payload) != 1 {
		return false
	}
	switch ast.Node(payload[0]).(type) {
	case *ast.EvalItem, *ast.AttributeItem, *ast.ExtensionItem, *ast.AttributeSigItem, *ast.ExtensionSigItem:
		return false
	}
	return followsKeyword(ext, payload[0])
}

func (p *printer) extensionItem(ext *ast.Extension, attrs []*ast.Attribute) {
	t := p.begin(0, "", attrs, docBefore)
	p.extension("%%", ext)
	p.end(t)
}

func (p *printer) floatingAttribute(a *ast.Attribute) { p.bracket("[@@@", &a.Name, a.Payload) }

func (p *printer) valueDecl(d *ast.ValueDecl) {
	keyword := "val"
	if len(d.Primitives) > 0 {
		keyword = "external"
	}
	t := p.begin(0, keyword, d.Attrs, docAfter)
	p.char(' ')
	p.name(&d.Name, valueName)
	if isPoly(d.Type) {
		p.need(ast.OCaml414, d.Loc, "A value declaration that binds type variables")
	}
	p.polyAnnotation(d.Type, 2)
	for i, primitive := range d.Primitives {
		p.fill(2)
		p.wordIf(i == 0, "= ")
		p.escaped(primitive, '"')
	}
	p.end(t)
}
