package mapper

import (
	"reflect"

	"github.com/graft/graft/ast"
)

// This file ties the rules for each type of node to a hook of the Mapper.

// A place holds the rules for the nodes of one category or type.
type place[N ast.Node] struct {
	extensions []extensionRule[N]
	attributes []attributeRule[N]
	rewrites   []func(*Context, N) N
	derive     func(N) []N
}

// anyPlace is a *place of any type of node.
type anyPlace interface{ hook(*expander) }

func placeOf[N ast.Node](x *expander) *place[N] {
	for _, p := range x.places {
		if p, ok := p.(*place[N]); ok {
			return p
		}
	}
	p := &place[N]{}
	x.places = append(x.places, p)
	return p
}

// placeName returns the name of N in package ast, such as "Expr" or "Binding".
func placeName[N ast.Node]() string {
	t := reflect.TypeFor[N]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Name()
}

func (p *place[N]) hook(x *expander) {
	m := &x.m
	switch p := anyPlace(p).(type) {
	case *place[ast.Item]:
		m.OnItems = p.list(x, (*Mapper).DefaultItem)
		m.OnItem = func(m *Mapper, item ast.Item) ast.Item { return localItem(item, m.Items([]ast.Item{item})) }
	case *place[ast.SigItem]:
		m.OnSigItems = p.list(x, (*Mapper).DefaultSigItem)
	case *place[ast.Expr]:
		m.OnExpr = p.single(x, (*Mapper).DefaultExpr)
	case *place[ast.Pattern]:
		m.OnPattern = p.single(x, (*Mapper).DefaultPattern)
	case *place[ast.Type]:
		m.OnType = p.single(x, (*Mapper).DefaultType)
	case *place[ast.ModuleExpr]:
		m.OnModuleExpr = p.single(x, (*Mapper).DefaultModuleExpr)
	case *place[ast.ModuleType]:
		m.OnModuleType = p.single(x, (*Mapper).DefaultModuleType)
	case *place[ast.ClassExpr]:
		m.OnClassExpr = p.single(x, (*Mapper).DefaultClassExpr)
	case *place[ast.ClassType]:
		m.OnClassType = p.single(x, (*Mapper).DefaultClassType)
	case *place[ast.ClassField]:
		m.OnClassFields = p.list(x, (*Mapper).DefaultClassField)
	case *place[ast.ClassTypeField]:
		m.OnClassTypeFields = p.list(x, (*Mapper).DefaultClassTypeField)
	case *place[*ast.Binding]:
		m.OnBindings = p.list(x, (*Mapper).DefaultBinding)
	case *place[*ast.TypeDecl]:
		m.OnTypeDecl = p.single(x, (*Mapper).DefaultTypeDecl)
	case *place[*ast.FieldDecl]:
		m.OnFieldDecls = p.list(x, (*Mapper).DefaultFieldDecl)
	case *place[*ast.ConstructorDecl]:
		m.OnConstructorDecls = p.list(x, (*Mapper).DefaultConstructorDecl)
	case *place[*ast.ValueDecl]:
		m.OnValueDecl = p.single(x, (*Mapper).DefaultValueDecl)
	case *place[*ast.ModuleBinding]:
		m.OnModuleBinding = p.single(x, (*Mapper).DefaultModuleBinding)
	default:
		panic("rules cannot apply to " + placeName[N]() + "; use Traverse")
	}
}

// localItem returns items as one, for a let that held item.
func localItem(item ast.Item, items []ast.Item) ast.Item {
	if len(items) == 1 {
		return items[0]
	}
	meta := ast.Meta{Loc: item.Location().Ghost()}
	module := &ast.StructModule{Meta: meta, Items: items}
	return &ast.OpenItem{Loc: meta.Loc, Decl: &ast.OpenDecl{Meta: meta, Module: module}}
}

// single returns the hook for a place where a node becomes one node.
func (p *place[N]) single(x *expander, children func(*Mapper, N) N) func(*Mapper, N) N {
	var hook func(*Mapper, N) N
	hook = func(m *Mapper, n N) N {
		if out, ok := p.expand(x, n); ok {
			x.depth++
			n = hook(m, out[0])
			x.leave()
			return n
		}
		return p.rewrite(x, descend(x, m, children, n))
	}
	return hook
}

// list returns the hook for a place where a node may become any number of them.
func (p *place[N]) list(x *expander, children func(*Mapper, N) N) func(*Mapper, []N) []N {
	var hook func(*Mapper, []N) []N
	hook = func(m *Mapper, list []N) []N {
		var out []N // nil while nothing has changed
		for i, n := range list {
			expansion, expanded := p.expand(x, n)
			if expanded {
				x.depth++
				expansion = hook(m, expansion)
				x.leave()
			} else {
				n = p.rewrite(x, descend(x, m, children, n))
				if out == nil && any(n) == any(list[i]) {
					continue
				}
			}
			if out == nil {
				out = append(make([]N, 0, len(list)), list[:i]...)
			}
			if expanded {
				out = append(out, expansion...)
			} else {
				out = append(out, n)
			}
		}
		if out == nil {
			return list
		}
		return out
	}
	return hook
}
