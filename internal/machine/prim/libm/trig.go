package libm

import (
	"math"
	"sync"
)

// A turn is divided into steps. The step is the sum of three floats.
const (
	turn  = 256
	step1 = 0x1.921fb54442d18p1 / (turn / 2)
	step2 = 0x1.1a62633145c07p-53 / (turn / 2)
	step3 = math.Pi/(turn/2) - step1 - step2
	// Beyond maxAngle those are too few.
	maxAngle = 0x1p44
)

var (
	sinesOnce sync.Once
	sines     [turn]wide // of each step
)

func makeSines() {
	// Halving a right angle gives the step's cosine and sine.
	cos, sin := wide{}, wide{1, 0}
	for n := turn / 4; n > 1; n /= 2 {
		cos = cos.add(wide{1, 0}).mul(wide{0.5, 0}).sqrt()
		sin = sin.div(cos.add(cos))
	}
	c, s := wide{1, 0}, wide{}
	for i := range turn/8 + 1 {
		sines[i], sines[turn/4-i] = s, c
		c, s = c.mul(cos).add(s.mul(sin).neg()), s.mul(cos).add(c.mul(sin))
	}
	for i := range turn / 4 {
		sines[turn/2-i] = sines[i]
	}
	for i := 1; i < turn/2; i++ {
		sines[turn/2+i] = sines[i].neg()
	}
}

// An angle is some steps and a rest, with cos(rest) - 1 and sin(rest) - rest.hi.
type angle struct {
	steps          uint8
	rest, cos, sin float64
}

func reduce(x float64) angle {
	sinesOnce.Do(makeSines)
	k, n := nearest(x * (turn / 2 / math.Pi))
	p := product(k, step2)
	r := sum(math.FMA(-k, step1, x), -p.hi)
	r.lo -= p.lo + k*step3
	z := r.hi * r.hi
	return angle{
		steps: uint8(n),
		rest:  r.hi,
		cos:   z*(-1.0/2+z*(1.0/24-z*(1.0/720))) - r.hi*r.lo,
		sin:   r.lo + r.hi*z*(-1.0/6+z*(1.0/120-z*(1.0/5040))),
	}
}

// sine returns the sine of a, advanced by some steps.
func (a angle) sine(ahead uint8) wide {
	s, c := sines[a.steps+ahead], sines[a.steps+ahead+turn/4]
	p := product(c.hi, a.rest)
	h := orderedSum(s.hi, p.hi)
	return orderedSum(h.hi, h.lo+p.lo+s.lo+c.lo*a.rest+c.hi*a.sin+s.hi*a.cos)
}

// ofLarge applies one of Go's functions to an angle that reduce does not take.
func ofLarge(f func(float64) float64, x float64) float64 {
	if x-x != 0 {
		return invalid(x)
	}
	return f(x)
}

// Below tiny, an odd function whose slope is 1 rounds to its argument.
const tiny = 0x1p-28

// Sin returns the sine.
func Sin(x float64) float64 {
	if math.Abs(x) < tiny {
		return x
	} else if math.Abs(x) < maxAngle {
		return reduce(x).sine(0).hi
	}
	return ofLarge(math.Sin, x)
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	if math.Abs(x) < maxAngle {
		return reduce(x).sine(turn / 4).hi
	}
	return ofLarge(math.Cos, x)
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	if math.Abs(x) < tiny {
		return x
	} else if math.Abs(x) < maxAngle {
		a := reduce(x)
		return a.sine(0).div(a.sine(turn / 4)).hi
	}
	return ofLarge(math.Tan, x)
}

const slopeSteps = 64

var (
	slopesOnce  sync.Once
	slopeAngles [slopeSteps + 1]wide // the arctangent of i/slopeSteps
)

// makeSlopeAngles turns each slope back by Go's answer. The angle that is left is
// so small that it equals its tangent.
func makeSlopeAngles() {
	for i := range slopeAngles {
		slope := float64(i) / slopeSteps
		guess := math.Atan(slope)
		a := reduce(guess)
		sin, cos := a.sine(0), a.sine(turn/4)
		slopeAngles[i] = wide{guess, cos.mul(wide{slope, 0}).add(sin.neg()).hi / (cos.hi + slope*sin.hi)}
	}
}

func (a wide) abs() wide {
	if a.hi < 0 {
		return a.neg()
	}
	return a
}

// direction returns the angle of the point (x, y), which is not the origin.
func direction(y, x wide) float64 {
	slopesOnce.Do(makeSlopeAngles)
	// Reflect the point into the first octant: the result is base + sign * angle.
	rise := y.abs()
	run := x.abs()
	base := 0.0
	sign := 1.0
	if rise.hi > run.hi {
		rise, run = run, rise
		base, sign = turn/4, -1
	}
	if x.hi < 0 {
		base, sign = turn/2-base, -sign
	}
	// Turning it back by the nearest slope in the table leaves a small slope t.
	k, i := nearest(rise.hi / run.hi * slopeSteps)
	k /= slopeSteps
	p, q := product(k, run.hi), product(k, rise.hi)
	up, along := sum(rise.hi-p.hi, rise.lo-p.lo-k*run.lo), orderedSum(run.hi, q.hi)
	along.lo += run.lo + q.lo + k*rise.lo
	t := up.div(along)
	z := t.hi * t.hi
	a := orderedSum(slopeAngles[i].hi, t.hi)
	a.lo += slopeAngles[i].lo + t.lo + t.hi*z*(-1.0/3+z*(1.0/5-z*(1.0/7-z*(1.0/9))))
	total := orderedSum(base*step1, sign*a.hi)
	return math.Copysign(total.hi+(total.lo+base*step2+sign*a.lo), y.hi)
}

func moderate(x float64) bool { return 0x1p-400 < math.Abs(x) && math.Abs(x) < 0x1p400 }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	switch {
	case moderate(x) && moderate(y):
		return direction(wide{y, 0}, wide{x, 0})
	case x != x || y != y:
		return x + y
	case moderate(y / x):
		_, n := math.Frexp(x)
		return direction(wide{math.Ldexp(y, -n), 0}, wide{math.Ldexp(x, -n), 0})
	}
	return math.Copysign(math.Atan2(math.Abs(y), x), y)
}

// Atan returns the arctangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherSide returns the square root of 1 - x².
func otherSide(x float64) wide {
	if math.Abs(x) == 1 {
		return wide{}
	}
	return product(x, -x).add(wide{1, 0}).sqrt()
}

// Asin returns the arcsine.
func Asin(x float64) float64 {
	if math.Abs(x) > 1 {
		return math.NaN()
	} else if !(math.Abs(x) >= tiny) {
		return x
	}
	return direction(wide{x, 0}, otherSide(x))
}

// Acos returns the arccosine.
func Acos(x float64) float64 {
	if math.Abs(x) > 1 {
		return math.NaN()
	} else if x != x {
		return x
	}
	return direction(otherSide(x), wide{x, 0})
}
