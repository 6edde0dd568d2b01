package libm

import "math"

// Expm1 returns e^x - 1.
func Expm1(x float64) float64 { return math.Expm1(x) }

// Log1p returns ln(1 + x).
func Log1p(x float64) float64 {
	if !(x >= -1) {
		return invalid(x)
	}
	return math.Log1p(x)
}

// Past lopsided, e^-x is lost beside e^x.
const lopsided = 22

// halfExp returns e^x / 2, even if e^x overflows.
func halfExp(x float64) float64 {
	if e := Exp(x); e <= math.MaxFloat64 {
		return e / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	a := math.Abs(x)
	if a < tiny {
		return x
	} else if !(a < lopsided) {
		return math.Copysign(halfExp(a), x)
	}
	t := Expm1(a)
	if a < 1 {
		return math.Copysign(2*t-t*t/(t+1), x) / 2
	}
	return math.Copysign(t+t/(t+1), x) / 2
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < math.Ln2/2:
		t := Expm1(a)
		return 1 + t*t/(2*(1+t))
	case a < lopsided:
		e := Exp(a)
		return e/2 + 0.5/e
	case x != x:
		return x
	default:
		return halfExp(a)
	}
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 1:
		t := Expm1(-2 * a)
		return math.Copysign(t/(t+2), x)
	case a < lopsided:
		return math.Copysign(1-2/(Expm1(2*a)+2), x)
	case x != x:
		return x
	}
	return math.Copysign(1, x)
}

// Asinh returns the inverse hyperbolic sine.
func Asinh(x float64) float64 {
	a := math.Abs(x)
	square := float64(a * a)
	switch {
	case !(a >= tiny):
		return x
	case a > 1/tiny:
		return math.Copysign(Log(a)+math.Ln2, x)
	case a > 2:
		return math.Copysign(Log(2*a+1/(math.Sqrt(square+1)+a)), x)
	}
	return math.Copysign(Log1p(a+square/(1+math.Sqrt(1+square))), x)
}

// Acosh returns the inverse hyperbolic cosine.
func Acosh(x float64) float64 {
	switch {
	case !(x >= 1):
		return invalid(x)
	case x >= 1/tiny:
		return Log(x) + math.Ln2
	case x > 2:
		return Log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	t := x - 1
	return Log1p(t + math.Sqrt(2*t+float64(t*t)))
}

// Atanh returns the inverse hyperbolic tangent.
func Atanh(x float64) float64 {
	switch a := math.Abs(x); {
	case !(a <= 1):
		return invalid(x)
	case a < tiny:
		return x
	case a < 0.5:
		return math.Copysign(Log1p(2*a+2*a*a/(1-a)), x) / 2
	default:
		return math.Copysign(Log1p(2*a/(1-a)), x) / 2
	}
}
