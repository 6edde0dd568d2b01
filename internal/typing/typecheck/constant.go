package typecheck

import (
	"math"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/format"
	"github.com/graft/graft/internal/typing/typed"
	"github.com/graft/graft/internal/typing/types"
)

// constant returns a literal's value and type.
func (c *checker) constant(loc ast.Loc, k *ast.Constant) (typed.Constant, *types.Type) {
	switch k.Kind {
	case ast.CharConstant:
		return typed.Constant{Shape: types.IntShape, Int: int64(k.Text[0])}, c.w.Named(c.w.Char)
	case ast.StringConstant:
		return typed.Constant{Shape: types.StringShape, Text: k.Text}, c.w.Named(c.w.String)
	case ast.FloatConstant:
		if f, ok := parseFloat(k.Text); ok && k.Suffix == 0 {
			return typed.Constant{Shape: types.FloatShape, Float: f}, c.w.Named(c.w.Float)
		}
	default:
		if s, shape, bits := c.integerType(k.Suffix); s != nil {
			n, ok := parseInt(k.Text, bits)
			if !ok {
				fail(loc, "Integer literal exceeds the range of representable integers of type %s", quote(s.Name))
			}
			return typed.Constant{Shape: shape, Int: n}, c.w.Named(s)
		}
	}
	fail(loc, "Unknown modifier '%c' for literal %s%c", k.Suffix, k.Text, k.Suffix)
	return typed.Constant{}, nil
}

// integerType returns the type of an integer literal with that suffix, or nil.
func (c *checker) integerType(suffix byte) (s *types.Symbol, shape types.Shape, bits int) {
	switch suffix {
	case 0:
		return c.w.Int, types.IntShape, 63
	case 'l':
		return c.w.Int32, types.Int32Shape, 32
	case 'L':
		return c.w.Int64, types.Int64Shape, 64
	case 'n':
		return c.w.Nativeint, types.NativeShape, 64
	}
	return nil, types.AnyShape, 0
}

// parseInt reads an integer of some bits. One that is not decimal may use the sign bit.
func parseInt(text string, bits int) (int64, bool) {
	digits, negative := strings.CutPrefix(strings.ReplaceAll(text, "_", ""), "-")
	base, limit := 10, uint64(1)<<(bits-1)
	if len(digits) > 2 && digits[0] == '0' {
		if i := strings.IndexByte("xob", digits[1]|' '); i >= 0 {
			base = [...]int{16, 8, 2}[i]
			digits = digits[2:]
			limit = math.MaxUint64 >> (64 - bits)
		}
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil || n > limit {
		return 0, false
	}
	if negative {
		n = -n
	}
	return int64(n) << (64 - bits) >> (64 - bits), true
}

func parseFloat(text string) (float64, bool) {
	text = strings.ToLower(strings.ReplaceAll(text, "_", ""))
	if strings.Contains(text, "x") && !strings.Contains(text, "p") {
		text += "p0"
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil || math.IsInf(f, 0)
}

// literal checks a constant. A string is a format where one is expected.
func (c *checker) literal(e *ast.Literal, want *types.Type) typed.Expr {
	if e.Value.Kind == ast.StringConstant {
		if t := c.w.Expand(want); t.Kind == types.Named && t.Sym.Parent != nil && t.Sym.Parent == c.library[formats] &&
			t.Sym.Name == "format6" {
			directives, err := format.Parse(e.Value.Text)
			if err != nil {
				fail(e.Loc, "%v", err)
			}
			got := c.formatType(t.Sym, format.Args(directives), c.w.Vars(4), map[*format.Arg]*types.Type{})
			return &typed.Format{Node: c.expectType(e, got, want), Value: format.Value(e.Value.Text, directives)}
		}
	}
	value, t := c.constant(e.Loc, &e.Value)
	return &typed.Literal{Node: c.expectType(e, t, want), Value: value}
}

// formatType returns ('a, 'b, 'c, 'd, 'e, 'f) format6, given 'b, 'c, 'e and 'f. The format
// in %(…%) is typed twice, and shared has what its arguments were the first time.
func (c *checker) formatType(
	format6 *types.Symbol, args []format.Arg, given []*types.Type, shared map[*format.Arg]*types.Type,
) *types.Type {
	w := c.w
	channel := given[0]
	printed := given[1]
	d := given[2]
	a := given[3]
	arrow := func(param, result *types.Type) *types.Type { return w.Arrow(ast.Label{}, param, result) }
	// Build 'a and 'd from the inside out, starting from 'f and 'e: each directive, last first, adds
	// its parameters in front.
	for i := len(args) - 1; i >= 0; i-- {
		arg := &args[i]
		x := shared[arg]
		switch {
		case x != nil:
		case arg.Kind == format.SummaryArg, arg.Kind == format.SubstituteArg:
			x = c.formatType(format6, arg.Inner, w.Vars(4), shared)
			shared[arg] = x
		case arg.Kind == format.PrinterArg, arg.Kind == format.ReaderArg, arg.Kind == format.SkippedReaderArg:
			x = w.Var()
			shared[arg] = x
		}
		switch arg.Kind {
		case format.PrinterArg:
			a = arrow(arrow(channel, arrow(x, printed)), arrow(x, a))
		case format.ActionArg:
			a = arrow(arrow(channel, printed), a)
		case format.ReaderArg:
			a, d = arrow(x, a), arrow(arrow(channel, x), d)
		case format.SkippedReaderArg:
			d = arrow(arrow(channel, x), d)
		case format.SummaryArg:
			a = arrow(x, a)
		case format.SubstituteArg:
			inner := c.formatType(format6, arg.Inner, []*types.Type{channel, printed, d, a}, shared)
			a, d = arrow(x, inner.Args[0]), inner.Args[3]
		default:
			a = arrow(w.Named(c.conversionType(arg.Kind)), a)
		}
	}
	return w.Named(format6, a, channel, printed, d, given[2], given[3])
}

// conversionType returns the type that a conversion such as %d or %s takes.
func (c *checker) conversionType(kind format.ArgKind) *types.Symbol {
	return [...]*types.Symbol{
		format.Int:       c.w.Int,
		format.Int32:     c.w.Int32,
		format.Nativeint: c.w.Nativeint,
		format.Int64:     c.w.Int64,
		format.Float:     c.w.Float,
		format.String:    c.w.String,
		format.Char:      c.w.Char,
		format.Bool:      c.w.Bool,
	}[kind]
}
