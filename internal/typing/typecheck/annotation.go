package typecheck

import (
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/types"
)

// This file has the scope of the names that "as 'a" gives to types. A named type variable
// belongs to the whole item, so it cannot stand for a type that mentions a universal variable
// or a local type. An alias can: it starts as a variable of its annotation only, and joins
// the item's variable of that name afterwards, if its type can live that long.

// A typeAlias is a name that an annotation gives to a type.
type typeAlias struct {
	*ast.AliasType
	local *types.Type
	outer *types.Type // the item's variable of that name, or nil
}

// annotation returns the type that t denotes, under some universal variables.
func (c *checker) annotation(t ast.Type, universal []*types.Type) *types.Type {
	enclosing := len(c.aliasNames)
	var aliases []typeAlias
	var locals map[*types.Type]bool
	for alias := range ast.All[*ast.AliasType](t) {
		c.aliasNames = append(c.aliasNames, alias.Name.Text)
		outer := c.typeVars[alias.Name.Text]
		if locals[outer] || slices.Contains(universal, outer) {
			continue
		}
		if locals == nil {
			locals = map[*types.Type]bool{}
		}
		local := c.w.Var()
		local.Level = max(local.Level, c.varLevel)
		locals[local] = true
		c.nameVar(alias.Name.Text, local)
		aliases = append(aliases, typeAlias{alias, local, outer})
	}
	result := c.innerType(t)
	c.aliasNames = c.aliasNames[:enclosing]
	for _, alias := range aliases {
		c.exportAlias(alias, universal)
	}
	return result
}

// exportAlias ends the local scope of an alias.
func (c *checker) exportAlias(alias typeAlias, universal []*types.Type) {
	name := alias.Name.Text
	delete(c.typeVars, name)
	if alias.outer != nil {
		c.nameVar(name, alias.outer)
	}
	variables := c.w.Variables(alias.local)
	if slices.ContainsFunc(universal, func(v *types.Type) bool { return slices.Contains(variables, v.Repr()) }) {
		return
	}
	exported := c.w.Var()
	exported.Level = c.varLevel
	switch {
	case !c.w.Unifiable(exported, alias.local):
	case alias.outer == nil:
		c.nameVar(name, exported)
	default:
		c.unify(alias.Loc, anAlias, exported, alias.outer)
	}
}

var anAlias = phrasing{has: "This alias is bound to type", wanted: "but is used as an instance of type"}

func (c *checker) aliasType(t *ast.AliasType) *types.Type {
	body := c.innerType(t.Type)
	v := c.typeVars[t.Name.Text]
	isNew := v.Repr().Name == "" // as in OCaml, the name of a universal variable does not pass to a row
	c.unify(t.Loc, anAlias, body, v)
	if r := body.Identity(); isNew && r.IsVariable() && r.Name == "" {
		r.Name = t.Name.Text
	}
	return body
}
