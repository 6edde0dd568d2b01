package types

import "math"

// MaxSteps bounds the work on types for one node of a program. A short program can
// have types of exponential size, and recursive modules can hide a cycle.
const MaxSteps = 1_000_000

// MaxDepth bounds how deep a type is, since operations on types recurse.
const MaxDepth = 120_000

// TooLarge is the panic of an operation that has used up its steps.
type TooLarge struct{}

// Refuel allows [MaxSteps] more steps. There is no limit until it is called.
func (w *World) Refuel() { w.fuel = MaxSteps }

// Unlimit lifts the limit that [World.Refuel] set.
func (w *World) Unlimit() { w.fuel, w.depth = math.MaxInt64, 0 }

func (w *World) spend(steps int) {
	w.fuel -= int64(steps)
	if w.fuel < 0 {
		w.Unlimit()
		panic(TooLarge{})
	}
}

// renew gives a new allowance to the next part of a long job, if there is a limit.
func (w *World) renew() { w.fuel = max(w.fuel, MaxSteps) }

// descend enters a part of a type. The caller decrements depth when it is done.
func (w *World) descend() {
	w.depth++
	if w.depth > MaxDepth && w.fuel < math.MaxInt32 {
		w.spend(math.MaxInt32)
	}
}
