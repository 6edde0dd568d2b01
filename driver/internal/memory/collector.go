// Package memory suits Go's heap and collector to a process as short as graft's.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const (
	// heapFloor is the size below which the heap is not worth collecting.
	heapFloor = 48 << 20
	// goHeapFloor is the runtime's own floor at GOGC=100. It scales with GOGC.
	goHeapFloor = 4 << 20
)

// largeFloor is a floor to suit a large input, once there has been one.
var largeFloor atomic.Uint64

// TuneCollector suits Go's collector to a short process whose trees stay alive to
// the end: it does not run until the heap has reached heapFloor, and beyond that
// it runs as usual. That saves a third of the CPU time of compiling 1,000 lines, or
// of parsing 750 kB. Setting GOGC turns this off.
func TuneCollector() {
	if os.Getenv("GOGC") == "" {
		retune(percentFor(0, heapFloor))
	}
}

// retune sets the collector's pace until its next cycle ends.
func retune(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		var stats runtime.MemStats // not runtime/metrics, whose init every run would pay for
		runtime.ReadMemStats(&stats)
		retune(percentFor(stats.NextGC*100/uint64(100+percent), max(heapFloor, largeFloor.Load())))
	}, struct{}{})
}

// percentFor returns the growth that takes a heap of live bytes to the floor, or
// the usual doubling if that is more.
func percentFor(live, floor uint64) int {
	return min(max(int(100*floor/max(live, goHeapFloor/2))-100, 100), int(100*floor/goHeapFloor))
}

const (
	// largeInput is the size from which Expect gains anything.
	largeInput = 1 << 20
	// heapPerByte is about how much heap a byte of source takes on its way through a chain.
	heapPerByte = 96
	maxExpected = 256 << 20
)

var expected sync.Once

// Expect prepares the heap for an input of that many bytes. Collecting among the trees of a
// large one frees little, so it raises the floor: that saves a sixth of the CPU time for 7 MB.
func Expect(size int64) {
	if size >= largeInput {
		expected.Do(func() {
			heap := min(size*heapPerByte, maxExpected)
			largeFloor.Store(uint64(heap))
			useHugePages(int(heap))
		})
	}
}
