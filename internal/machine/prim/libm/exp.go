package libm

import (
	"math"
	"sync"
)

// ln 2, split so that a product of ln2High and an 18-bit integer is exact.
const (
	ln2High = 0x1.62e42fefcp-1
	ln2Low  = math.Ln2 - ln2High
)

const (
	ln2Float   = 0x1.62e42fefa39efp-1
	log2EFloat = 0x1.71547652b82fep0
	expSteps   = 128 // for each doubling
	logSteps   = 256 // for each unit
	firstStep  = logSteps * 3 / 4
)

func ln2() wide { return wide{ln2Float, math.Ln2 - ln2Float} }

// The tables are made on first use, in a few microseconds.
var (
	expOnce, logOnce sync.Once
	// powers[i] is 2^(i/expSteps).
	powers [expSteps]wide
	// logs[i] has about the inverse of (firstStep+i)/logSteps, and minus its exact logarithm.
	logs [firstStep + 1]struct {
		inverse float64
		log     wide
	}
)

func makePowers() {
	step := wide{2, 0}
	for n := expSteps; n > 1; n /= 2 {
		step = step.sqrt()
	}
	powers[0] = wide{1, 0}
	for i := 1; i < expSteps; i++ {
		powers[i] = powers[i-1].mul(step)
	}
}

// makeLogs goes outwards from 1, as the ratio of two neighbours has a short series.
func makeLogs() {
	const one = logSteps - firstStep
	logs[one].inverse = 1
	follow := func(i, known int) {
		a, b := logs[known].inverse, logSteps/float64(firstStep+i)
		// ln(a/b) = 2 (s + s³/3 + s⁵/5 + …)
		s := wide{a - b, 0}.div(sum(a, b))
		z := s.hi * s.hi
		half := s.add(s.mul(s).mul(s).div(wide{3, 0})).add(wide{s.hi * z * z * (1.0/5 + z*(1.0/7+z/9)), 0})
		logs[i].inverse, logs[i].log = b, logs[known].log.add(wide{2 * half.hi, 2 * half.lo})
	}
	for i := one + 1; i < len(logs); i++ {
		follow(i, i-1)
	}
	for i := one - 1; i >= 0; i-- {
		follow(i, i+1)
	}
}

// expParts returns e^x as a number near 1 to 2, and the power of two to multiply that by.
func expParts(x wide) (wide, int) {
	expOnce.Do(makePowers)
	k, n := nearest(x.hi * (expSteps / math.Ln2))
	high, low := x.hi-k*(ln2High/expSteps), x.lo-k*(ln2Low/expSteps)
	r := high + low
	z := r * r
	low += z * (1.0/2 + r*(1.0/6) + z*(1.0/24+r*(1.0/120)+z*(1.0/720)))
	t := powers[n&(expSteps-1)]
	return wide{t.hi, math.FMA(t.hi, high, t.lo+t.lo*r+t.hi*low)}, n >> 7
}

func exp(x wide) float64 {
	switch {
	case math.Abs(x.hi) < 708:
		y, n := expParts(x)
		return y.rounded() * powerOfTwo(n)
	case x.hi < -746:
		return 0
	case !(x.hi < 710):
		return x.hi * math.MaxFloat64
	}
	y, n := expParts(x)
	if n > 0 {
		return y.rounded() * powerOfTwo(n-2) * 4
	}
	y = y.mul(wide{powerOfTwo(n + 1022), 0})
	if y.hi < 1 {
		// Adding 1 rounds, once only, at the last bit that a subnormal number has.
		y.hi = y.add(wide{1, 0}).hi - 1
	}
	return y.hi * 0x1p-1022
}

// Exp returns e^x.
func Exp(x float64) float64 { return exp(wide{x, 0}) }

// Exp2 returns 2^x.
func Exp2(x float64) float64 {
	if x <= -1075 {
		return 0
	}
	p := product(x, ln2Float)
	return exp(wide{p.hi, p.lo + x*ln2().lo})
}

// log returns the logarithm of a positive and finite x.
func log(x float64) wide {
	logOnce.Do(makeLogs)
	// x = 2^n z, where z is from 3/4 to 3/2.
	const threeQuarters = 0x3fe8 << 48
	word := int64(math.Float64bits(x))
	if x < 0x1p-1022 {
		word = int64(math.Float64bits(x*0x1p54)) - 54<<52
	}
	n := (word - threeQuarters) >> 52
	z := math.Float64frombits(uint64(word - n<<52))
	entry := &logs[int(z*logSteps+0.5)-firstStep]

	// What remains is ln(1 + r + p.lo), where r is less than 1/384.
	p := product(z, entry.inverse)
	r := p.hi - 1
	square := product(r, r)
	q := square.hi
	a := orderedSum(float64(n)*ln2High, entry.log.hi)
	b := sum(a.hi, r)
	c := orderedSum(b.hi, -q/2)
	series := q * r * (1.0/3 - r*(1.0/4) + q*(1.0/5-r*(1.0/6)+q*(1.0/7-r*(1.0/8))))
	rest := float64(n)*ln2Low + entry.log.lo + a.lo + (p.lo*(1-r+q) - square.lo/2)
	return orderedSum(c.hi, rest+b.lo+c.lo+series)
}

func positiveFinite(x float64) bool { return math.Float64bits(x)-1 < 0x7ff<<52-1 }

// logOfSpecial returns the logarithm, in any base, of what is not positive and finite.
func logOfSpecial(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	}
	return x
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if !positiveFinite(x) {
		return logOfSpecial(x)
	}
	return log(x).hi
}

// Log2 returns the binary logarithm.
func Log2(x float64) float64 {
	if !positiveFinite(x) {
		return logOfSpecial(x)
	}
	return log(x).mul(wide{log2EFloat, math.Log2E - log2EFloat}).hi
}

// Log10 returns the decimal logarithm, which is exact for a power of ten.
func Log10(x float64) float64 {
	if !positiveFinite(x) {
		return logOfSpecial(x)
	}
	const high = 0x1.34413509f6p-2 // of log10(2)
	fraction, n := math.Frexp(x)
	if n > 0 {
		fraction, n = 2*fraction, n-1
	}
	return float64(float64(n)*(math.Ln2/math.Ln10-high)) + float64(math.Log10E*log(fraction).hi) + float64(n)*high
}

// Pow returns x^y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case positiveFinite(x) && math.Abs(y) < 0x1p900:
		l := log(x)
		p := product(l.hi, y)
		return exp(wide{p.hi, p.lo + l.lo*y})
	case y == 0 || x == 1:
		return 1
	case x != x || y != y:
		return x + y
	case !positiveFinite(-x) || math.Abs(y) >= 0x1p900:
		return math.Pow(x, y) // 0, 1 or an infinity
	case y != math.Trunc(y):
		return invalid(x)
	case y/2 != math.Trunc(y/2):
		return -Pow(-x, y)
	}
	return Pow(-x, y)
}
