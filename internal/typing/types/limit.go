package types

import "math"

// MaxSteps bounds the work on types for one node of a program. A short program can
// have types of exponential size, and recursive modules can hide a cycle.
const MaxSteps = 1_000_000

// MaxDepth bounds how deep a type is, since operations on types recurse.
const MaxDepth = 120_000

// The occurs check takes time in proportion to the type, so building a type one level at a time is
// quadratic in its depth. A unit may have MaxDeepChecks such checks that go deeper than DeepType.
const (
	DeepType      = 10_000
	MaxDeepChecks = 1_000
)

// TooDeep is the panic of the occurs check that exceeds [MaxDeepChecks].
type TooDeep struct{}

// TooLarge is the panic of an operation that has used up its steps.
type TooLarge struct{}

// Refuel allows [MaxSteps] more steps. There is no limit until it is called.
func (w *World) Refuel() { w.fuel = MaxSteps }

// Unlimit lifts the limit that [World.Refuel] set.
func (w *World) Unlimit() {
	w.fuel = math.MaxInt64
	w.depth, w.deepChecks = 0, 0
}

// spend uses up steps, and panics with [TooLarge] when none are left.
func (w *World) spend(steps int) {
	w.fuel -= int64(steps)
	if w.fuel < 0 {
		w.Unlimit()
		panic(TooLarge{})
	}
}

// topUpFuel gives a new allowance to the next part of a long job, if there is a limit.
func (w *World) topUpFuel() { w.fuel = max(w.fuel, MaxSteps) }

// descend enters a part of a type. The caller decrements depth when it is done.
func (w *World) descend() {
	w.depth++
	if w.depth > MaxDepth && w.isLimited() {
		w.spend(math.MaxInt32)
	}
}

// isLimited reports whether [World.Refuel] was called since the last [World.Unlimit].
func (w *World) isLimited() bool { return w.fuel < math.MaxInt32 }

// countDeepCheck counts the current occurs check, once, as one that reached [DeepType].
func (w *World) countDeepCheck() {
	if w.lastDeepCheck == w.walks || !w.isLimited() {
		return
	}
	w.lastDeepCheck = w.walks
	w.deepChecks++
	if w.deepChecks > MaxDeepChecks {
		panic(TooDeep{})
	}
}
