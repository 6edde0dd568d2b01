package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
	"github.com/graft/graft/internal/typing/warning"
)

// This file warns of the definitions that a unit neither uses nor exports.

// warnIfUnused warns at the end of the unit if none of these variables was used. Those
// that are unused beside a used one get only the strict warning.
func (c *checker) warnIfUnused(n warning.Number, vars []*types.Symbol) {
	if len(vars) == 0 || !c.warns(n) && !c.warns(warning.UnusedStrict) {
		return
	}
	settings := c.warnings
	c.delayed = append(c.delayed, func() {
		for _, v := range vars {
			if v.Used {
				n = warning.UnusedStrict
			}
		}
		for _, v := range vars {
			if !v.Used && v.Kind == types.ValueSymbol && v.Name[0] != '_' {
				c.warnWith(&settings, n, v.Loc, "unused variable %s.", v.Name)
			}
		}
	})
}

// watchUsage returns a usage, or nil if the warning n is off under attrs. At the end
// of the unit, it gives that warning with what complain makes of the usage, unless that is "".
func (c *checker) watchUsage(
	n warning.Number, loc ast.Loc, attrs []*ast.Attribute, complain func(types.Usage) string,
) *types.Usage {
	defer c.popWarnings(c.pushWarningsQuietly(attrs))
	if !c.warns(n) || c.provisional {
		return nil
	}
	usage, settings := new(types.Usage), c.warnings
	c.watching = true
	c.delayed = append(c.delayed, func() {
		if text := complain(*usage); text != "" {
			c.warnWith(&settings, n, loc, "%s", text)
		}
	})
	return usage
}

// watchName arranges a warning for a definition that is never used in any way.
func (c *checker) watchName(n warning.Number, loc ast.Loc, attrs []*ast.Attribute, kind, name string) *types.Usage {
	if !c.warns(n) && len(attrs) == 0 {
		return nil
	}
	return c.watchUsage(n, loc, attrs, func(u types.Usage) string {
		if u != 0 {
			return ""
		}
		return "unused " + kind + " " + name + "."
	})
}

// watchValues watches the values that an item of a structure defines.
func (c *checker) watchValues(list ...*types.Symbol) {
	for _, s := range list {
		if !s.Used && s.Name[0] != '_' {
			s.Usage = c.watchName(warning.UnusedValue, s.Loc, s.Attrs, "value", s.Name)
		}
	}
}

// watchType watches a type of a structure, and its constructors.
func (c *checker) watchType(s *types.Symbol, d *ast.TypeDecl) {
	if s.Name[0] == '_' {
		return
	}
	defer c.popWarnings(c.pushWarningsQuietly(d.Attrs))
	if !s.Used {
		s.Usage = c.watchName(warning.UnusedType, d.Loc, nil, "type", s.Name)
	}
	for i, k := range s.Type().Constructors {
		if !c.warns(warning.UnusedConstructor) && len(k.Attrs) == 0 || d.Manifest != nil {
			continue
		}
		k.Usage = c.watchUsage(warning.UnusedConstructor, d.Constructors[i].Loc, k.Attrs, func(u types.Usage) string {
			switch {
			case u == 0:
				return "unused constructor " + k.Name + "."
			case u&types.Built != 0 || d.Private:
				return ""
			case u&types.Mentioned != 0:
				return "constructor " + k.Name + " is never used to build values.\n" +
					"(However, this constructor appears in patterns.)"
			}
			return "constructor " + k.Name + " is never used to build values.\nIts type is exported as a private type."
		})
	}
}

// open makes the members of a module visible. Unless it is "open!", it should be needed.
func (c *checker) open(loc ast.Loc, path *ast.Path, override bool) {
	m := c.findStructure(path, path.Loc)
	c.env.open(m)
	if override || !c.warns(warning.UnusedOpen) {
		return
	}
	name := m.String()
	if root := m.Root(); root != c.w.Stdlib && c.library[root.Name] == root {
		name = "Stdlib." + name
	}
	c.env.opens[len(c.env.opens)-1].usage = c.watchName(warning.UnusedOpen, loc, nil, "open", name)
}

// export counts all that a module type shows as used.
func (c *checker) export(mt types.ModuleType) {
	if !c.watching {
		return
	}
	switch mt := mt.(type) {
	case *types.Functor:
		c.export(mt.Result)
	case *types.Signature:
		for _, item := range mt.Items {
			c.w.Refuel()
			item.Use()
			switch item.Kind {
			case types.TypeSymbol:
				item.Type().Export(false)
			case types.ModuleSymbol, types.ModuleTypeSymbol:
				c.export(item.ModuleType())
			}
		}
	}
}

// checkRecFlag warns if no value of a "let rec", which starts with first, has used its variables.
func (c *checker) checkRecFlag(first *ast.Binding, vars []*types.Symbol) {
	if !slices.ContainsFunc(vars, func(v *types.Symbol) bool { return v.Used }) {
		defer c.popWarnings(c.pushWarningsQuietly(first.Attrs))
		c.warn(warning.UnusedRec, first.Pattern.Location(), "unused rec flag.")
	}
}
