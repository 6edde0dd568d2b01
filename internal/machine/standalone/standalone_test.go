package standalone

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/program"
)

func sample() *program.Program { return &program.Program{Code: []byte("code"), Static: &heap.Image{}} }

// built returns an executable with the sample, and the end of it that is not a copy.
func built(t testing.TB) (whole, attached []byte) {
	var out bytes.Buffer
	if err := Write(&out, sample()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), out.Bytes()[out.Len()-len(sample().Encode())-footerSize:]
}

func readAll(data []byte) (*program.Program, error) {
	return read(bytes.NewReader(data), int64(len(data)))
}

func TestOnlyTheCopyHasAProgram(t *testing.T) {
	if p, err := Attached(); p != nil || err != nil {
		t.Errorf("the test's own executable has %v, %v", p, err)
	}
	whole, _ := built(t)
	if p, err := readAll(whole); err != nil || !bytes.Equal(p.Encode(), sample().Encode()) {
		t.Errorf("the copy has %v, %v", p, err)
	}
	if marks && bytes.Contains(whole, mark[:]) {
		t.Error("the copy is still marked as a compiler")
	}
}

func TestMarkIsFoundAcrossChunks(t *testing.T) {
	for at := chunkSize - 2*len(mark); at <= chunkSize; at++ {
		file := make([]byte, 3*chunkSize)
		copy(file[at:], mark[:])
		in, out := bytes.NewReader(file), &bytes.Buffer{}
		err := copyThroughMark(out, in)
		_, _ = in.WriteTo(out)
		file[at+len(mark)-1] = 'P'
		if err != nil || !bytes.Equal(out.Bytes(), file) {
			t.Errorf("a mark at %d gives a wrong copy, or the error %v", at, err)
		}
	}
	if copyThroughMark(&bytes.Buffer{}, bytes.NewReader(make([]byte, 2*chunkSize))) == nil {
		t.Error("a file with no mark was accepted")
	}
}

func TestDamageIsFound(t *testing.T) {
	_, attached := built(t)
	for i := range attached {
		if _, err := readAll(attached[:i]); !errors.Is(err, errNoProgram) {
			t.Errorf("the first %d bytes give %v", i, err)
		}
		changed := slices.Clone(attached)
		changed[i] ^= 0x80
		if _, err := readAll(changed); err == nil {
			t.Errorf("a change in byte %d was accepted", i)
		}
	}
}

func FuzzRead(f *testing.F) {
	_, attached := built(f)
	f.Add(attached)
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := readAll(data); (p == nil) == (err == nil) {
			t.Errorf("got %v and %v", p, err)
		}
	})
}
