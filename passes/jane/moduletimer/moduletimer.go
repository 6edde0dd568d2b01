// Package moduletimer is the pass that times the start-up of modules, as ppx_module_timer does.
package moduletimer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/internal/enclose"
)

// Pass puts each implementation between two calls of Ppx_module_timer_runtime.
var Pass = &mapper.Pass{
	Name:  "module_timer",
	Doc:   "a program shows how long each module took to start, if PPX_MODULE_TIMER is set",
	Rules: []mapper.Rule{mapper.Traverse(timer)},
}

var eachDefinition = mapper.NewAttribute("ppx_module_timer.pay_overhead_to_time_individual_definitions", mapper.Empty)

func timer(c *mapper.Context) *mapper.Mapper {
	// A toplevel shows the value of a phrase only if the phrase is alone.
	if suffix := strings.ToLower(filepath.Ext(c.FileName())); suffix != ".ml" && suffix != ".mll" {
		return nil
	}
	return &mapper.Mapper{OnFile: func(_ *mapper.Mapper, f *ast.File) *ast.File {
		asks := func(item ast.Item) bool {
			attr := ast.Floating(item)
			return attr != nil && eachDefinition.Has(c, &ast.EvalItem{Meta: ast.Meta{Attrs: []*ast.Attribute{attr}}})
		}
		if slices.ContainsFunc(f.Items, asks) {
			attributes, body := enclose.Split(f)
			f = ast.Clone(f)
			f.Items = slices.Concat(attributes, timeDefinitions(c, body))
		}
		return enclose.File(f,
			c.Items("let () = Ppx_module_timer_runtime.record_start Ppx_module_timer_runtime.__MODULE__"),
			c.Items("let () = Ppx_module_timer_runtime.record_until Ppx_module_timer_runtime.__MODULE__"))
	}}
}

// timeDefinitions times each item, or the items in it if it only defines structures.
func timeDefinitions(c *mapper.Context, items []ast.Item) (timed []ast.Item) {
	inner := mapper.Mapper{
		OnItems:     func(_ *mapper.Mapper, items []ast.Item) []ast.Item { return timeDefinitions(c, items) },
		OnAttribute: func(_ *mapper.Mapper, attr *ast.Attribute) *ast.Attribute { return attr },
	}
	for _, item := range items {
		if definesStructures(item) {
			timed = append(timed, inner.Item(item))
			continue
		}
		at := c.At(item)
		start, line := at.Loc.Start(), at.Loc.Start().Line()
		name := fmt.Sprintf(`File "%s", line %d, characters %d-%d`,
			line.File, line.Number, start.Column(), at.Loc.End().Offset()-line.Start)
		timed = append(timed, at.Items("let () = Ppx_module_timer_runtime.record_definition_start $1", name)...)
		timed = append(timed, item)
		timed = append(timed, at.Items("let () = Ppx_module_timer_runtime.record_definition_until $1", name)...)
	}
	return timed
}

func definesStructures(item ast.Item) bool {
	switch item := item.(type) {
	case *ast.ModuleItem:
		return isStructure(item.Binding.Module)
	case *ast.RecModuleItem:
		return !slices.ContainsFunc(item.Bindings, func(b *ast.ModuleBinding) bool { return !isStructure(b.Module) })
	}
	return false
}

func isStructure(m ast.ModuleExpr) bool {
	if constraint, ok := m.(*ast.ConstraintModule); ok {
		return isStructure(constraint.Module)
	}
	_, ok := m.(*ast.StructModule)
	return ok
}
