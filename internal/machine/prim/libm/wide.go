// Package libm has the elementary functions that OCaml takes from C. Go's own
// differ from glibc's in the last bit for many inputs, which shows when a program
// prints its results.
//
// Where glibc rounds almost correctly, so do these, by working with some 65 bits.
// Where it uses a textbook formula, so do these. A nan has the sign that it has on
// x86-64, as that gets printed too.
package libm

import "math"

// A wide number is the sum hi + lo, in which lo is the far smaller.
//
// In this package, float64(x*y) stops the compiler from fusing that product with a sum.
type wide struct{ hi, lo float64 }

// sum returns a + b exactly.
func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum is sum for an a that is zero or at least as large as b.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// product returns a * b exactly.
func product(a, b float64) wide {
	p := float64(a * b)
	return wide{p, math.FMA(a, b, -p)}
}

func (a wide) rounded() float64 { return a.hi + a.lo }
func (a wide) neg() wide        { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return orderedSum(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return orderedSum(q, (math.FMA(-q, b.hi, a.hi)+a.lo-q*b.lo)/b.hi)
}

func (a wide) sqrt() wide {
	r := math.Sqrt(a.hi)
	return wide{r, (math.FMA(-r, r, a.hi) + a.lo) / (2 * r)}
}

// nearest rounds x, which is less than 2^51 in size, to an integer.
func nearest(x float64) (float64, int) {
	const shift = 0x1.8p52
	x += shift
	return x - shift, int(int32(math.Float64bits(x)))
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// invalid returns the result of a function outside its domain, given its argument.
func invalid(x float64) float64 {
	if x != x {
		return x
	}
	return math.Float64frombits(0xfff8 << 48)
}

// Mod returns the remainder of x / y, with the sign of x.
func Mod(x, y float64) float64 {
	a, b := math.Abs(x), math.Abs(y)
	switch q := a / b; {
	case y != y:
		return x + y
	case q < 1:
		return x
	case q < 1<<52:
		// The quotient may have been rounded up to the next integer.
		r := math.FMA(-math.Trunc(q), b, a)
		if r < 0 {
			r += b
		}
		return math.Copysign(r, x)
	case b == 0 || !(a <= math.MaxFloat64):
		return invalid(x)
	}
	return math.Mod(x, y)
}

// Nextafter returns the float after x in the direction of y.
func Nextafter(x, y float64) float64 {
	switch {
	case x == y:
		return y
	case x != x || y != y:
		return x + y
	}
	return math.Nextafter(x, y)
}

// Hypot returns the square root of x² + y².
func Hypot(x, y float64) float64 {
	x, y = math.Abs(x), math.Abs(y)
	large, scale := max(x, y), 1.0
	switch {
	case !(large <= math.MaxFloat64) || large == 0:
		return math.Hypot(x, y)
	case large > 0x1p400:
		scale = 0x1p-600
	case large < 0x1p-400:
		scale = 0x1p600
	}
	x, y = x*scale, y*scale
	return product(x, x).add(product(y, y)).sqrt().rounded() / scale
}
