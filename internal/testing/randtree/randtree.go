// Package randtree draws random trees for property tests.
//
// The trees pass [ast.Check], but are not well typed. They combine nodes as only
// a pass would: any expression as an operand, attributes on everything, keywords
// as names, operators applied to any number of arguments.
package randtree

import (
	"reflect"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/graft/graft/ast"
)

// Options say which trees to draw.
type Options struct {
	// Version is the OCaml whose syntax and shapes the trees keep to.
	Version ast.Version
	// Loose allows trees that no source denotes exactly, or at all.
	Loose bool
}

// File returns a generator of implementations and interfaces.
func File(opts Options) *rapid.Generator[*ast.File] {
	members := categories(opts.Version.OrDefault())
	line := &ast.Line{File: "random.ml", Number: 1}
	return rapid.Custom(func(t *rapid.T) *ast.File {
		g := &generator{t: t, version: opts.Version.OrDefault(), loose: opts.Loose, members: members, line: line}
		g.depth = 2 + g.below(5)
		if g.oneIn(4) {
			return &ast.File{Name: "random.mli", Interface: true, SigItems: draw[[]ast.SigItem](g, "min=1")}
		}
		return &ast.File{Name: "random.ml", Items: draw[[]ast.Item](g, "min=1")}
	})
}

// A generator fills in nodes from their declarations, and then repairs them.
type generator struct {
	t       *rapid.T
	version ast.Version
	loose   bool
	members map[reflect.Type][]ast.Node
	line    *ast.Line
	draws   uint64
	depth   int // how many more categories may nest
}

// below returns a number less than n. Shrinking leads to zero, and the rest are
// equally likely, which rapid's own ranges are not.
func (g *generator) below(n int) int {
	x := rapid.Uint64().Draw(g.t, "")
	g.draws++
	if x > 0 {
		x = (x + g.draws) * 0x9E3779B97F4A7C15 >> 33
	}
	return int(x % uint64(n))
}

func (g *generator) oneIn(n int) bool { return g.below(n) == n-1 }

func pick[T any](g *generator, choices ...T) T { return choices[g.below(len(choices))] }

// draw returns a value for a field of type T with the tag.
func draw[T any](g *generator, tag string) (value T) {
	g.fill(reflect.ValueOf(&value).Elem(), "", tag)
	return value
}

// fill sets v, which is the field that is named as in "Apply.Args".
func (g *generator) fill(v reflect.Value, field, tag string) {
	if tag == "opt" && (g.depth <= 0 || g.oneIn(2)) || g.word(v, field) {
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(g.oneIn(3))
	case reflect.Slice:
		n, _ := strconv.Atoi(strings.TrimPrefix(tag, "min="))
		if g.depth > 0 {
			n += pick(g, 0, 0, 1, 1, 2)
		}
		for i := range n {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			g.fill(v.Index(i), field, "")
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem(), field, "")
	case reflect.Interface:
		members := g.members[v.Type()]
		g.depth--
		if g.depth < 0 {
			members = members[:1]
		}
		node := reflect.New(reflect.TypeOf(pick(g, members...)).Elem())
		g.fill(node.Elem(), field, "")
		v.Set(node)
		g.depth++
	case reflect.Struct:
		for f, value := range v.Fields() {
			g.fill(value, v.Type().Name()+"."+f.Name, f.Tag.Get("tree"))
		}
		if n, ok := v.Addr().Interface().(ast.Node); ok {
			g.repair(n)
		}
	}
}

// categories lists the nodes that can stand anywhere in each category. The first is a leaf.
func categories(version ast.Version) map[reflect.Type][]ast.Node {
	table := map[reflect.Type][]ast.Node{}
	add[ast.Expr](table, &ast.Ident{}, &ast.Literal{}, &ast.Let{}, &ast.Function{}, &ast.Apply{}, &ast.Apply{},
		&ast.Apply{}, &ast.Match{}, &ast.Try{}, &ast.Tuple{}, &ast.Construct{}, &ast.Variant{}, &ast.Record{},
		&ast.Field{}, &ast.SetField{}, &ast.Array{}, &ast.If{}, &ast.Sequence{}, &ast.While{}, &ast.For{},
		&ast.Constraint{}, &ast.Coerce{}, &ast.Send{}, &ast.New{}, &ast.SetInstanceVar{}, &ast.Override{},
		&ast.LetModule{}, &ast.LetException{}, &ast.Assert{}, &ast.Lazy{}, &ast.Object{}, &ast.NewType{},
		&ast.Pack{}, &ast.Open{}, &ast.LetOp{}, &ast.ExtensionExpr{})
	add[ast.Pattern](table, &ast.VarPattern{}, &ast.AnyPattern{}, &ast.AliasPattern{}, &ast.LiteralPattern{},
		&ast.IntervalPattern{}, &ast.TuplePattern{}, &ast.ConstructPattern{}, &ast.VariantPattern{},
		&ast.RecordPattern{}, &ast.ArrayPattern{}, &ast.OrPattern{}, &ast.ConstraintPattern{}, &ast.TagsPattern{},
		&ast.LazyPattern{}, &ast.UnpackPattern{}, &ast.ExceptionPattern{}, &ast.ExtensionPattern{},
		&ast.OpenPattern{})
	add[ast.Type](table, &ast.VarType{}, &ast.AnyType{}, &ast.ArrowType{}, &ast.TupleType{}, &ast.NamedType{},
		&ast.ObjectType{}, &ast.SubclassType{}, &ast.AliasType{}, &ast.VariantType{}, &ast.PackageType{},
		&ast.ExtensionType{})
	add[ast.Item](table, &ast.EvalItem{}, &ast.EvalItem{}, &ast.ValueItem{}, &ast.ValueItem{}, &ast.ValueItem{},
		&ast.ExternalItem{}, &ast.TypeItem{}, &ast.TypeExtensionItem{}, &ast.ExceptionItem{}, &ast.ModuleItem{},
		&ast.RecModuleItem{}, &ast.ModuleTypeItem{}, &ast.OpenItem{}, &ast.ClassItem{}, &ast.ClassTypeItem{},
		&ast.IncludeItem{}, &ast.AttributeItem{}, &ast.ExtensionItem{})
	add[ast.SigItem](table, &ast.ValueSigItem{}, &ast.TypeSigItem{}, &ast.TypeSubstSigItem{},
		&ast.TypeExtensionSigItem{}, &ast.ExceptionSigItem{}, &ast.ModuleSigItem{}, &ast.ModuleSubstSigItem{},
		&ast.RecModuleSigItem{}, &ast.ModuleTypeSigItem{}, &ast.ModuleTypeSubstSigItem{}, &ast.OpenSigItem{},
		&ast.IncludeSigItem{}, &ast.ClassSigItem{}, &ast.ClassTypeSigItem{}, &ast.AttributeSigItem{},
		&ast.ExtensionSigItem{})
	add[ast.ModuleExpr](table, &ast.IdentModule{}, &ast.StructModule{}, &ast.FunctorModule{}, &ast.ApplyModule{},
		&ast.ConstraintModule{}, &ast.UnpackModule{}, &ast.ExtensionModule{})
	add[ast.ModuleType](table, &ast.IdentModuleType{}, &ast.SigModuleType{}, &ast.FunctorModuleType{},
		&ast.WithModuleType{}, &ast.TypeOfModuleType{}, &ast.ExtensionModuleType{})
	add[ast.ClassExpr](table, &ast.NamedClass{}, &ast.ObjectClass{}, &ast.FunClass{}, &ast.ApplyClass{},
		&ast.LetClass{}, &ast.ConstraintClass{}, &ast.ExtensionClass{}, &ast.OpenClass{})
	add[ast.ClassField](table, &ast.InitializerField{}, &ast.InheritField{}, &ast.ValField{}, &ast.MethodField{},
		&ast.ConstraintField{}, &ast.AttributeField{}, &ast.ExtensionField{})
	add[ast.ClassType](table, &ast.NamedClassType{}, &ast.ObjectClassType{}, &ast.ExtensionClassType{},
		&ast.OpenClassType{})
	add[ast.ClassTypeField](table, &ast.ValTypeField{}, &ast.InheritTypeField{}, &ast.MethodTypeField{},
		&ast.ConstraintTypeField{}, &ast.AttributeTypeField{}, &ast.ExtensionTypeField{})
	add[ast.Payload](table, &ast.ItemsPayload{}, &ast.ItemsPayload{}, &ast.SigPayload{}, &ast.TypePayload{},
		&ast.PatternPayload{})
	add[ast.With](table, &ast.ModuleWith{}, &ast.TypeWith{}, &ast.ModuleTypeWith{})
	add[ast.Row](table, &ast.TagRow{}, &ast.InheritRow{})
	add[ast.ObjectField](table, &ast.MethodObjectField{}, &ast.InheritObjectField{})
	if version >= ast.OCaml502 {
		add[ast.Type](table, &ast.OpenType{})
	}
	if version >= ast.OCaml503 {
		add[ast.Pattern](table, &ast.EffectPattern{})
	}
	if version >= ast.OCaml505 {
		add[ast.Expr](table, &ast.LetItem{})
		add[ast.Type](table, &ast.FunctorType{})
	}
	return table
}

func add[N ast.Node](table map[reflect.Type][]ast.Node, members ...N) {
	category := reflect.TypeFor[N]()
	for _, n := range members {
		table[category] = append(table[category], n)
	}
}
