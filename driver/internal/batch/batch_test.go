package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

func TestOutputIsInOrder(t *testing.T) {
	const n = 500
	var want strings.Builder
	for i := range n {
		fmt.Fprintln(&want, i)
	}
	for _, workers := range []int{1, 2, 7, 2 * n} {
		var stdout, stderr strings.Builder
		err := Run(t.Context(), n, workers, &stdout, &stderr, func(_ context.Context, i int, stdout, stderr io.Writer) {
			for range i % 5 {
				runtime.Gosched()
			}
			_, _ = fmt.Fprintln(io.MultiWriter(stdout, stderr), i)
		})
		if err != nil || stdout.String() != want.String() || stderr.String() != want.String() {
			t.Errorf("%d workers: error %v, or output out of order", workers, err)
		}
	}
}

func TestFailedOutputStopsTheJobs(t *testing.T) {
	for _, workers := range []int{1, 3} {
		r, w := io.Pipe()
		_ = r.Close()
		var started atomic.Int32
		err := Run(t.Context(), 1000, workers, w, io.Discard, func(_ context.Context, _ int, stdout, _ io.Writer) {
			started.Add(1)
			_, _ = io.WriteString(stdout, "x")
		})
		if !errors.Is(err, io.ErrClosedPipe) || int(started.Load()) > workers*lookahead {
			t.Errorf("%d workers: error %v after %d jobs", workers, err, started.Load())
		}
	}
}
