package printer

import (
	"github.com/graft/graft/ast"
)

func (d *dumper) expr(i int, e ast.Expr) {
	d.head(i, "expression ", ast.MetaOf(e))
	i++
	switch e := e.(type) {
	case *ast.Ident:
		d.start(i, "Pexp_ident ").path(&e.Path).end()
	case *ast.Literal:
		d.line(i, "Pexp_constant")
		d.constant(i, &e.Value)
	case *ast.Let:
		d.bindings(i, "Pexp_let ", e.Rec, e.Bindings)
		d.expr(i, e.Body)
	case *ast.Function:
		d.function(i, e)
	case *ast.Apply:
		d.line(i, "Pexp_apply")
		d.expr(i, e.Fn)
		dumpList(d, i, e.Args, (*dumper).arg)
	case *ast.Match:
		d.taggedExpr(i, "Pexp_match", e.Value)
		dumpList(d, i, e.Cases, (*dumper).matchCase)
	case *ast.Try:
		d.taggedExpr(i, "Pexp_try", e.Body)
		dumpList(d, i, e.Cases, (*dumper).matchCase)
	case *ast.Tuple:
		d.line(i, "Pexp_tuple")
		dumpList(d, i, e.Parts, func(d *dumper, i int, p *ast.Part) {
			d.partLabel(i, p.Label)
			d.expr(i, p.Value)
		})
	case *ast.Construct:
		d.start(i, "Pexp_construct ").path(&e.Path).end()
		dumpOption(d, i, e.Arg, (*dumper).expr)
	case *ast.Variant:
		d.start(i, "Pexp_variant ").word(e.Tag).end()
		dumpOption(d, i, e.Arg, (*dumper).expr)
	case *ast.Record:
		d.line(i, "Pexp_record")
		dumpList(d, i, e.Fields, func(d *dumper, i int, f *ast.FieldValue) {
			d.pathLine(i, &f.Path)
			d.expr(i+1, f.Value)
		})
		dumpOption(d, i, e.Base, (*dumper).expr)
	case *ast.Field:
		d.taggedExpr(i, "Pexp_field", e.Record)
		d.pathLine(i, &e.Path)
	case *ast.SetField:
		d.taggedExpr(i, "Pexp_setfield", e.Record)
		d.pathLine(i, &e.Path)
		d.expr(i, e.Value)
	case *ast.Array:
		d.line(i, "Pexp_array")
		dumpList(d, i, e.Elems, (*dumper).expr)
	case *ast.If:
		d.taggedExpr(i, "Pexp_ifthenelse", e.Cond)
		d.expr(i, e.Then)
		dumpOption(d, i, e.Else, (*dumper).expr)
	case *ast.Sequence:
		d.taggedExpr(i, "Pexp_sequence", e.First)
		d.expr(i, e.Rest)
	case *ast.While:
		d.taggedExpr(i, "Pexp_while", e.Cond)
		d.expr(i, e.Body)
	case *ast.For:
		d.start(i, "Pexp_for ").flag(&dumpDown, e.Down).end()
		d.pattern(i, e.Var)
		d.expr(i, e.From)
		d.expr(i, e.To)
		d.expr(i, e.Body)
	case *ast.Constraint:
		d.taggedExpr(i, "Pexp_constraint", e.Value)
		d.typ(i, e.Type)
	case *ast.Coerce:
		d.taggedExpr(i, "Pexp_coerce", e.Value)
		d.coercion(i, e.From, e.Type)
	case *ast.Send:
		d.start(i, "Pexp_send ").word(e.Method.Text).end()
		d.expr(i, e.Object)
	case *ast.New:
		d.start(i, "Pexp_new ").path(&e.Path).end()
	case *ast.SetInstanceVar:
		d.start(i, "Pexp_setinstvar ").name(&e.Name).end()
		d.expr(i, e.Value)
	case *ast.Override:
		d.line(i, "Pexp_override")
		dumpList(d, i, e.Vars, func(d *dumper, i int, v *ast.InstanceValue) {
			d.start(i, "<override> ").name(&v.Name).end()
			d.expr(i+1, v.Value)
		})
	case *ast.LetModule:
		d.start(i, "Pexp_letmodule ").name(&e.Name).end()
		d.module(i, e.Module)
		d.expr(i, e.Body)
	case *ast.LetException:
		d.line(i, "Pexp_letexception")
		d.extensionConstructor(i, e.Constructor)
		d.expr(i, e.Body)
	case *ast.LetItem:
		d.line(i, "Pexp_struct_item")
		d.item(i, e.Item)
		d.expr(i, e.Body)
	case *ast.Assert:
		d.taggedExpr(i, "Pexp_assert", e.Cond)
	case *ast.Lazy:
		d.taggedExpr(i, "Pexp_lazy", e.Value)
	case *ast.Poly:
		d.taggedExpr(i, "Pexp_poly", e.Value)
		dumpOption(d, i, e.Type, (*dumper).typ)
	case *ast.Object:
		d.line(i, "Pexp_object")
		d.classBody(i, e.Body)
	case *ast.NewType:
		d.start(i, "Pexp_newtype ").word(e.Name.Text).end()
		d.expr(i, e.Body)
	case *ast.Pack:
		d.line(i, "Pexp_pack")
		d.module(i, e.Module)
		d.packageType(i, "package_type ", e.Type)
	case *ast.Open:
		d.start(i, "Pexp_open ").flag(&dumpOverride, e.Decl.Override).end()
		d.module(i, e.Decl.Module)
		d.expr(i, e.Body)
	case *ast.LetOp:
		d.line(i, "Pexp_letop")
		d.opBinding(i, e.Let)
		dumpList(d, i, e.Ands, (*dumper).opBinding)
		d.expr(i, e.Body)
	case *ast.ExtensionExpr:
		d.extension(i, "Pexp_extension ", e.Ext)
	case *ast.Unreachable:
		d.start(i, "Pexp_unreachable")
	default:
		dumpUnknown(e)
	}
}

// taggedExpr writes a constructor's tag and its first argument.
func (d *dumper) taggedExpr(i int, tag string, e ast.Expr) {
	d.line(i, tag)
	d.expr(i, e)
}

func (d *dumper) function(i int, f *ast.Function) {
	d.line(i, "Pexp_function")
	dumpList(d, i, f.Params, (*dumper).param)
	dumpOption(d, i, f.Result, func(d *dumper, i int, a *ast.Annotation) {
		if a.Coerce {
			d.line(i, "Pcoerce")
			d.coercion(i+1, a.From, a.Type)
		} else {
			d.line(i, "Pconstraint")
			d.typ(i+1, a.Type)
		}
	})
	if f.Cases == nil {
		d.line(i, "Pfunction_body")
		d.expr(i+1, f.Body)
		return
	}
	d.start(i, "Pfunction_cases ").loc(f.Cases.Loc).end()
	d.attributes(i+1, f.Cases.Attrs)
	dumpList(d, i+1, f.Cases.Cases, (*dumper).matchCase)
}

func (d *dumper) param(i int, p *ast.Param) {
	if p.TypeName != nil {
		d.start(i, "Pparam_newtype ").word(p.TypeName.Text).text(" ").loc(p.Loc).end()
		return
	}
	d.start(i, "Pparam_val ").loc(p.Loc).end()
	d.valueParam(i+1, p.Label, p.Default, p.Pattern)
}

func (d *dumper) valueParam(i int, l ast.Label, fallback ast.Expr, p ast.Pattern) {
	d.label(i, l)
	dumpOption(d, i, fallback, (*dumper).expr)
	d.pattern(i, p)
}

func (d *dumper) coercion(i int, from, to ast.Type) {
	dumpOption(d, i, from, (*dumper).typ)
	d.typ(i, to)
}

func (d *dumper) arg(i int, a *ast.Arg) {
	d.line(i, "<arg>")
	d.label(i, a.Label)
	d.expr(i+1, a.Value)
}

func (d *dumper) matchCase(i int, c *ast.Case) {
	d.line(i, "<case>")
	d.pattern(i+1, c.Pattern)
	d.guard(i+1, c.Guard)
	d.expr(i+1, c.Body)
}

func (d *dumper) guard(i int, e ast.Expr) {
	if e != nil {
		d.line(i, "<when>")
		d.expr(i+1, e)
	}
}

func (d *dumper) bindings(i int, tag string, rec bool, list []*ast.Binding) {
	d.start(i, tag).flag(&dumpRec, rec).end()
	dumpList(d, i, list, (*dumper).binding)
}

func (d *dumper) binding(i int, b *ast.Binding) {
	d.line(i, "<def>")
	i++
	d.attributes(i, b.Attrs)
	d.pattern(i, b.Pattern)
	switch a := b.Annotation; {
	case a == nil:
	case a.Coerce:
		d.line(i, "<coercion>")
		d.coercion(i, a.From, a.Type)
	default:
		d.abstractTypes(i, a.Vars)
		d.typ(i, a.Type)
	}
	d.expr(i, b.Value)
}

// abstractTypes writes the names of "type a b." Between them ocamlc leaves it to
// Format to break the line. Format takes the newlines elsewhere in the dump for
// plain text, so to it the text before the first break and after the last one
// never fits; the names in between fill lines.
func (d *dumper) abstractTypes(i int, vars []ast.Name) {
	if len(vars) == 0 {
		return
	}
	const margin = 78
	d.start(i, "<type> ").name(&vars[0])
	room := 0
	for k := 1; k < len(vars); k++ {
		gap := len(d.buf)
		d.text(" ").name(&vars[k])
		width := len(d.buf) - gap
		if width >= room || k == len(vars)-1 {
			d.buf[gap], room = '\n', margin+1
		}
		room -= width
	}
	d.text(".").end()
}

func (d *dumper) opBinding(i int, b *ast.OpBinding) {
	d.start(i, "<binding_op> ").name(&b.Op).text(" ").loc(b.Loc)
	d.pattern(i+1, b.Pattern)
	d.expr(i+1, b.Value)
}

func (d *dumper) pattern(i int, p ast.Pattern) {
	d.head(i, "pattern ", ast.MetaOf(p))
	i++
	switch p := p.(type) {
	case *ast.AnyPattern:
		d.line(i, "Ppat_any")
	case *ast.VarPattern:
		d.start(i, "Ppat_var ").name(&p.Name).end()
	case *ast.AliasPattern:
		d.start(i, "Ppat_alias ").name(&p.Name).end()
		d.pattern(i, p.Pattern)
	case *ast.LiteralPattern:
		d.line(i, "Ppat_constant")
		d.constant(i, &p.Value)
	case *ast.IntervalPattern:
		d.line(i, "Ppat_interval")
		d.constant(i, &p.Low)
		d.constant(i, &p.High)
	case *ast.TuplePattern:
		d.start(i, "Ppat_tuple")
		if p.Open {
			d.text(" Open")
		}
		d.end()
		dumpList(d, i, p.Parts, func(d *dumper, i int, p *ast.PatternPart) {
			d.partLabel(i, p.Label)
			d.pattern(i, p.Pattern)
		})
	case *ast.ConstructPattern:
		d.start(i, "Ppat_construct ").path(&p.Path).end()
		if d.some(i, p.Arg != nil) {
			dumpList(d, i+1, p.Vars, (*dumper).nameLine)
			d.pattern(i+1, p.Arg)
		}
	case *ast.VariantPattern:
		d.start(i, "Ppat_variant ").word(p.Tag).end()
		dumpOption(d, i, p.Arg, (*dumper).pattern)
	case *ast.RecordPattern:
		d.start(i, "Ppat_record ").flag(&dumpOpen, p.Open).end()
		dumpList(d, i, p.Fields, func(d *dumper, i int, f *ast.FieldPattern) {
			d.pathLine(i, &f.Path)
			d.pattern(i+1, f.Pattern)
		})
	case *ast.ArrayPattern:
		d.line(i, "Ppat_array")
		dumpList(d, i, p.Elems, (*dumper).pattern)
	case *ast.OrPattern:
		d.taggedPattern(i, "Ppat_or", p.Left)
		d.pattern(i, p.Right)
	case *ast.ConstraintPattern:
		d.taggedPattern(i, "Ppat_constraint", p.Pattern)
		d.typ(i, p.Type)
	case *ast.TagsPattern:
		d.line(i, "Ppat_type")
		d.pathLine(i, &p.Path)
	case *ast.LazyPattern:
		d.taggedPattern(i, "Ppat_lazy", p.Pattern)
	case *ast.UnpackPattern:
		d.start(i, "Ppat_unpack ").name(&p.Name).end()
		d.packageType(i, "package_type ", p.Type)
	case *ast.ExceptionPattern:
		d.taggedPattern(i, "Ppat_exception", p.Pattern)
	case *ast.EffectPattern:
		d.taggedPattern(i, "Ppat_effect", p.Effect)
		d.pattern(i, p.Continuation)
	case *ast.ExtensionPattern:
		d.extension(i, "Ppat_extension ", p.Ext)
	case *ast.OpenPattern:
		d.start(i, `Ppat_open "`).path(&p.Path).text(`"`).end()
		d.pattern(i, p.Pattern)
	default:
		dumpUnknown(p)
	}
}

func (d *dumper) taggedPattern(i int, tag string, p ast.Pattern) {
	d.line(i, tag)
	d.pattern(i, p)
}
