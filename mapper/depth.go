package mapper

import "github.com/graft/graft/ast"

// A rule may make a deep tree of a shallow one, and its result is scanned before anything
// has checked it. So the scan counts levels, and stops where Go's stack is no longer safe.

// descend maps the children of n, unless it lies deeper than a tree may be.
func descend[N ast.Node](x *expander, m *Mapper, children func(*Mapper, N) N, n N) N {
	if x.level > ast.MaxDepth {
		x.c.tooDeep = true
	}
	if x.c.tooDeep {
		return n
	}
	x.level++
	n = children(m, n)
	x.level--
	return n
}

// limitDepth makes the categories that have no rules count too.
func (x *expander) limitDepth() {
	m := &x.m
	countLevels(x, &m.OnExpr, (*Mapper).DefaultExpr)
	countLevels(x, &m.OnPattern, (*Mapper).DefaultPattern)
	countLevels(x, &m.OnType, (*Mapper).DefaultType)
	countLevels(x, &m.OnModuleExpr, (*Mapper).DefaultModuleExpr)
	countLevels(x, &m.OnModuleType, (*Mapper).DefaultModuleType)
	countLevels(x, &m.OnClassExpr, (*Mapper).DefaultClassExpr)
	countLevels(x, &m.OnClassType, (*Mapper).DefaultClassType)
}

func countLevels[N ast.Node](x *expander, hook *func(*Mapper, N) N, children func(*Mapper, N) N) {
	if *hook == nil {
		*hook = func(m *Mapper, n N) N { return descend(x, m, children, n) }
	}
}

// depthError returns the error for a scan that went too deep, and gave f. A later rule may
// have dropped the deep part, but what followed it has not been expanded.
func depthError(f *ast.File) error {
	if err := ast.CheckDepth(f); err != nil {
		return err
	}
	return ast.Errorf(ast.Loc{}, "An expansion is more than %d levels deep, which is graft's limit.", ast.MaxDepth)
}
