package prim

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/graft/graft/internal/machine/heap"
)

// A disk takes bytes until it is full.
type disk struct {
	strings.Builder
	room int
}

func (d *disk) Write(p []byte) (int, error) {
	n, _ := d.Builder.Write(p[:min(len(p), d.room-d.Len())])
	if n < len(p) {
		return n, &os.PathError{Op: "write", Path: "disk", Err: syscall.ENOSPC}
	}
	return n, nil
}

func TestFullDiskLosesNothing(t *testing.T) {
	out := &disk{room: 2}
	m := stressed(t, System{Stdout: out})
	m.replay(t, `
		ml_open_descriptor_out 1 => 0
		ml_output 0 "hello" 0 5 => 0
		ml_flush 0 => !"Sys_error(\x22No\x20space\x20left\x20on\x20device\x22)"`)
	if err := m.Flush(); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("Flush gave %v", err)
	}
	out.room = 9
	check(t, m.Close())
	if out.String() != "hello" {
		t.Errorf("wrote %q", out.String())
	}
}

func TestClosedPipe(t *testing.T) {
	if osType != "Unix" {
		t.Skip("the error is Unix's")
	}
	r, w, err := os.Pipe()
	check(t, errors.Join(err, r.Close()))
	stressed(t, System{Stdout: w}).replay(t, `
		ml_open_descriptor_out 1 => 0
		ml_output_char 0 65 => 0
		ml_flush 0 => !"Sys_error(\x22Broken\x20pipe\x22)"
		ml_flush 0 => 0
		ml_seek_out 0 0 => !"Sys_error(\x22Illegal\x20seek\x22)"`)
	check(t, w.Close())
}

func TestOutputWaitsForAFullBuffer(t *testing.T) {
	var out strings.Builder
	m := stressed(t, System{Stdout: &out, Stderr: &out})
	m.replay(t, `
		ml_open_descriptor_in 0 => 0
		ml_open_descriptor_out 1 => 1
		ml_open_descriptor_out 2 => 2
		ml_out_channels_list 0 => (0 (0 0 1 ) (0 (0 0 2 ) 0 ) )
		ml_output_char 1 62 => 0
		ml_output_char 2 33 => 0
		ml_flush 2 => 0
		ml_close_channel 2 => 0
		ml_out_channels_list 0 => (0 (0 0 1 ) 0 )`)
	long := strings.Repeat("0123456789", bufferSize/4)
	m.call(t, "ml_output", heap.Int(1), m.String(long), heap.Int(0), heap.Int(len(long)))
	if out.Len() != 1+2*bufferSize {
		t.Errorf("%d bytes were written early", out.Len())
	}
	check(t, m.Close())
	if out.String() != "!>"+long {
		t.Error("the output is damaged")
	}
}

func TestLongLinesFromASlowReader(t *testing.T) {
	text := "ab\n" + strings.Repeat("x", bufferSize+5) + "\nend"
	m := stressed(t, System{Stdin: iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(text)))})
	in := m.call(t, "ml_open_descriptor_in", heap.Int(0))
	var got strings.Builder
	for _, want := range []int{3, -bufferSize, 6, -3, 0} {
		if n := m.call(t, "ml_input_scan_line", in).Int(); n != want {
			t.Fatalf("a line has %d bytes, not %d", n, want)
		}
		size := max(want, -want)
		m.call(t, "ml_input", in, m.Alloc(heap.StringTag, size), heap.Int(0), heap.Int(size))
		got.WriteString(m.Args[1].Text())
	}
	if got.String() != text {
		t.Error("the input is damaged")
	}
	m.replay(t, `ml_input_char 0 => !"End_of_file"`)
}

func TestProcess(t *testing.T) {
	var out strings.Builder
	m := stressed(t, System{Args: []string{"p", "-v"}, Executable: "/p", Stdout: &out})
	m.replay(t, `
		sys_argv 0 => (0 "p" "-v" )
		sys_executable_name 0 => "/p"
		sys_system_command "echo\x20hello" => 0`)
	if strings.TrimSpace(out.String()) != "hello" {
		t.Errorf("the command wrote %q", out.String())
	}
	if first := show(m.call(t, "sys_random_seed", heap.Unit)); first == show(m.call(t, "sys_random_seed", heap.Unit)) {
		t.Errorf("the seed is always %s", first)
	}
	t.Chdir(t.TempDir())
	here, err := os.Stat(".")
	check(t, err)
	if cwd, err := os.Stat(m.call(t, "sys_getcwd", heap.Unit).Text()); err != nil || !os.SameFile(cwd, here) {
		t.Errorf("getcwd is elsewhere: %v", err)
	}
	defer func() {
		if r := recover(); r != Exit(3) {
			t.Errorf("exit panicked with %v", r)
		}
	}()
	m.call(t, "sys_exit", heap.Int(3))
}

func TestGcCounters(t *testing.T) {
	m := newMachine(t, heap.Options{}, System{})
	m.Push(m.Block(0, heap.Unit, heap.Unit))
	m.Float(0)
	m.call(t, "gc_minor", heap.Unit)
	m.call(t, "gc_major", heap.Unit)
	for counter, want := range []int{5, 3, 3, 2, 1, 3} {
		if got := m.call(t, "gc_counter", heap.Int(counter)).Int(); got != want {
			t.Errorf("counter %d is %d, not %d", counter, got, want)
		}
	}
}
