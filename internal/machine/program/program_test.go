package program

import (
	"bytes"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/graft/graft/internal/machine/heap"
)

func sample() *Program {
	p := &Program{Native: true, Code: []byte("odd"), Entry: 2, Static: heap.NewImage()}
	p.Static.Code, p.Static.Globals = []heap.Offset{p.Static.Word()}, []heap.Offset{p.Static.Word()}
	p.Frames.Add(1, []uint16{4, 5})
	return p
}

func expectRoundTrip(t *testing.T, p *Program) {
	t.Helper()
	back, err := Decode(p.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(p, back, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Frames{})); diff != "" {
		t.Error(diff)
	}
}

func TestRoundTrip(t *testing.T) {
	expectRoundTrip(t, sample())
	expectRoundTrip(t, &Program{Static: &heap.Image{}})
}

func TestWrongLengthsAreRefused(t *testing.T) {
	data := sample().Encode()
	for n := range data {
		if _, err := Decode(data[:n]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", n, len(data))
		}
	}
	if _, err := Decode(append(data, 0)); err == nil {
		t.Error("a byte after the end was accepted")
	}
	if _, err := Decode(bytes.Repeat([]byte{0xff}, 64)); err == nil {
		t.Error("a huge length was accepted")
	}
}

func TestFramesThatShareACacheEntry(t *testing.T) {
	const places = 3 * cacheSize
	var first, second Frames
	for place := int32(1); place <= places; place++ {
		first.Add(place, []uint16{uint16(place)})
		second.Add(places+place, []uint16{uint16(places + place)})
	}
	first.Append(&second)
	for range 2 {
		for place := int32(1); place <= 2*places; place++ {
			if got := first.At(place); !slices.Equal(got, []uint16{uint16(place)}) {
				t.Fatalf("place %d has %v", place, got)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample().Encode())
	f.Add((&Program{Static: &heap.Image{}}).Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := Decode(data); err == nil {
			expectRoundTrip(t, p)
		}
	})
}
