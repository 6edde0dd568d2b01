package optcomp

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// prefix may come before the name of any directive.
const prefix = "optcomp."

func directiveNames() []string {
	return []string{
		prefix + "if", prefix + "ifdef", prefix + "ifndef", prefix + "elif", prefix + "else", prefix + "endif",
		prefix + "define", prefix + "undef", prefix + "error", prefix + "warning", prefix + "import",
	}
}

// directiveOf returns the directive that n is, or nil.
func directiveOf(n ast.Node) *ast.Extension {
	ext := mapper.ExtensionOf(n)
	switch {
	case ext == nil || !slices.Contains(directiveNames(), prefix+keyword(ext)):
		return nil
	case ext.Name.Text == "error": // the compiler's own, which does the same
		return nil
	case ext.Name.Text == "import" && ast.PayloadExpr(ext.Payload) == nil: // ppx_import's
		return nil
	}
	return ext
}

func keyword(directive *ast.Extension) string { return strings.TrimPrefix(directive.Name.Text, prefix) }

// block returns the hook for a list of items, which is the scope of its definitions.
func block[N interface {
	comparable
	ast.Node
}](p *processor, each func(*mapper.Mapper, N) N) func(*mapper.Mapper, []N) []N {
	return func(m *mapper.Mapper, items []N) []N {
		// What the top of a file defines stays, for the next phrase of a REPL.
		p.depth++
		if p.depth > 1 {
			defer p.env.restore(p.env.mark())
		}
		defer func() { p.depth-- }()
		var open conditionals
		rest := items
		kept := filterMap(items, func(item N) (N, bool) {
			rest = rest[1:]
			if directive := directiveOf(item); directive != nil {
				p.obey(&open, directive, first(rest))
			} else if open.active() {
				return each(m, item), true
			}
			return item, false
		})
		p.finish(open)
		return kept
	}
}

// first returns the directive that items start with, or nil.
func first[N ast.Node](items []N) *ast.Extension {
	if len(items) == 0 {
		return nil
	}
	return directiveOf(items[0])
}

// A conditional is an [%%if] or an #if whose end has not come yet.
type conditional struct {
	start   ast.Name
	active  bool // the current branch is kept
	settled bool // no later branch will be
	last    bool // the current branch is the else
}

// conditionals lists the open ones, innermost last.
type conditionals []conditional

func (open conditionals) active() bool { return len(open) == 0 || open[len(open)-1].active }

func (p *processor) finish(open conditionals) {
	for _, k := range open {
		p.c.Report(ast.Errorf(k.start.Loc, "This [%%%%%s] has no [%%%%endif].", k.start.Text))
	}
}

// obey follows one directive. Next is the one straight after it, or nil.
func (p *processor) obey(open *conditionals, directive, next *ast.Extension) {
	c := p.c.AtLoc(directive.Name.Loc)
	condition := func() (bool, error) { return p.condition(directive, next) }
	switch keyword(directive) {
	case "if", "ifdef", "ifndef":
		*open = append(*open, conditional{start: directive.Name, settled: !open.active()})
		c.Report((*open)[len(*open)-1].enter(false, condition))
	case "elif", "else", "endif":
		if len(*open) == 0 {
			c.Report(c.Errorf("This [%%%%%s] has no [%%%%if].", directive.Name.Text))
			return
		}
		k := &(*open)[len(*open)-1]
		if keyword(directive) != "elif" {
			_, err := mapper.Empty.Decode(directive.Name, directive.Payload)
			c.Report(err)
		}
		switch {
		case keyword(directive) == "endif":
			*open = (*open)[:len(*open)-1]
		case k.last:
			c.Report(c.Errorf("[%%%%%s] cannot follow [%%%%else].", directive.Name.Text))
		default:
			c.Report(k.enter(keyword(directive) == "else", condition))
		}
	default:
		if open.active() {
			c.Report(p.perform(c, directive))
		}
	}
}

// enter starts a branch of k. After an error no branch is kept.
func (k *conditional) enter(isElse bool, condition func() (bool, error)) (err error) {
	k.active, k.last = false, isElse
	if !k.settled {
		k.active, err = condition()
		k.settled = k.active || err != nil
	}
	return err
}

func (p *processor) condition(directive, next *ast.Extension) (bool, error) {
	switch keyword(directive) {
	case "else":
		return true, nil
	case "if", "elif":
		e, err := mapper.Expr.Decode(directive.Name, directive.Payload)
		if err != nil {
			return false, err
		}
		return p.env.holds(e)
	}
	name, err := mapper.Ident.Decode(directive.Name, directive.Payload)
	if err != nil {
		return false, err
	}
	negated := keyword(directive) == "ifndef"
	defined, err := p.env.defined(name)
	if err != nil && negated && next != nil && keyword(next) == "define" {
		if guard, _, ok := definitionIn(ast.PayloadExpr(next.Payload)); ok && guard == name.String() {
			return true, nil // an include guard, or a default
		}
	}
	return err == nil && defined != negated, err
}

// perform follows a directive that is no part of a conditional.
func (p *processor) perform(c *mapper.Context, directive *ast.Extension) error {
	switch keyword(directive) {
	case "define":
		name, e, ok := definitionIn(ast.PayloadExpr(directive.Payload))
		if !ok {
			return c.Errorf("Write [%%%%define NAME] or [%%%%define NAME VALUE], with a compound value in parentheses.")
		}
		v, err := p.env.evaluate(e)
		if err == nil {
			p.env.set(name, v)
		}
		return err
	case "undef":
		name, err := mapper.Ident.Decode(directive.Name, directive.Payload)
		if err == nil {
			p.env.set(name.String(), nil)
		}
		return err
	}
	argument, err := mapper.String.Decode(directive.Name, directive.Payload)
	switch {
	case err != nil:
		return err
	case keyword(directive) == "error":
		return c.Errorf("%s", argument)
	case keyword(directive) == "warning":
		c.Warn(argument)
		return nil
	}
	return p.include(c, argument, false)
}

// definitionIn reads NAME or NAME VALUE. The value that is left out is ().
func definitionIn(e ast.Expr) (name string, value ast.Expr, ok bool) {
	unit := ast.NewTuple(ast.Loc{})
	switch e := e.(type) {
	case *ast.Ident:
		return e.Path.String(), unit, true
	case *ast.Construct:
		if e.Arg == nil {
			return e.Path.String(), unit, true
		}
		return e.Path.String(), e.Arg, true
	case *ast.Apply:
		if fn, ok := e.Fn.(*ast.Ident); ok && len(e.Args) == 1 {
			return fn.Path.String(), e.Args[0].Value, true
		}
	}
	return "", nil, false
}
