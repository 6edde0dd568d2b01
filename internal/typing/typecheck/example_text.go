package typecheck

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// This file prints the example of a value that a match misses.

// showPattern returns the text of p. At level 1 it is left of ::, and at 2 an argument.
func (c *checker) showPattern(p *typed.Pattern, level int) string {
	all := func(separator string) string {
		var parts []string
		for _, arg := range p.Args {
			parts = append(parts, c.showPattern(arg, 0))
		}
		return strings.Join(parts, separator)
	}
	parenthesize := func(needed bool, text string) string {
		if needed {
			return "(" + text + ")"
		}
		return text
	}
	name := "`" + p.Tag
	switch p.Kind {
	case typed.AnyPattern:
		return cmp.Or(p.Tag, "_")
	case typed.OrPattern:
		if len(p.Args) == 1 {
			return c.showPattern(p.Args[0], level)
		}
		return "(" + all("|") + ")"
	case typed.ConstantPattern:
		return c.showConstant(p)
	case typed.TuplePattern:
		return "(" + all(", ") + ")"
	case typed.ArrayPattern:
		return "[| " + all(" ; ") + " |]"
	case typed.RecordPattern:
		var fields []string
		for i, arg := range p.Args {
			if arg.Kind != typed.AnyPattern {
				fields = append(fields, p.Record.Fields[i].Name+"="+c.showPattern(arg, 0))
			}
		}
		if len(fields) < len(p.Args) {
			fields = append(fields, "_ ")
		}
		return "{" + strings.Join(fields, "; ") + "}"
	case typed.LazyPattern:
		name = "lazy"
	case typed.ConstructPattern:
		name = p.Constructor.Name
	}
	switch {
	case name == "::" && len(p.Args) == 2:
		var heads []string
		for ; p.Kind == typed.ConstructPattern && p.Constructor.Name == "::" && len(p.Args) == 2; p = p.Args[1] {
			heads = append(heads, c.showPattern(p.Args[0], 1))
		}
		return parenthesize(level > 0, strings.Join(append(heads, c.showPattern(p, 0)), "::"))
	case len(p.Args) == 1:
		return parenthesize(level > 1, name+" "+c.showPattern(p.Args[0], 2))
	case len(p.Args) > 1:
		return parenthesize(level > 1, name+" ("+all(", ")+")")
	}
	return name
}

func (c *checker) showConstant(p *typed.Pattern) string {
	switch k := p.Constant; {
	case k.Shape == types.StringShape:
		return fmt.Sprintf("%q", k.Text)
	case k.Shape == types.FloatShape:
		text := fmt.Sprint(k.Float)
		if !strings.ContainsAny(text, ".e") {
			text += "."
		}
		return text
	case c.w.ExpandPrivate(p.Type).Is(c.w.Char):
		return fmt.Sprintf("%q", rune(k.Int))
	default:
		suffixes := map[types.Shape]string{types.Int32Shape: "l", types.Int64Shape: "L", types.NativeShape: "n"}
		return fmt.Sprint(k.Int, suffixes[k.Shape])
	}
}
