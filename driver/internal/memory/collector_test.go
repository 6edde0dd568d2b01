package memory

import (
	"testing"
)

func TestCollectorAimsAtTheFloor(t *testing.T) {
	for live, want := range map[uint64]int{0: 100 * heapFloor / goHeapFloor, heapFloor / 4: 300, heapFloor / 2: 100, 10 * heapFloor: 100} {
		if got := percentFor(live, heapFloor); got != want {
			t.Errorf("percentFor(%d) = %d, want %d", live, got, want)
		}
	}
}
