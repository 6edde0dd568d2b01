// Package batch runs many short jobs in parallel, with the output that they would
// have one after another.
package batch

import (
	"bytes"
	"context"
	"io"
	"sync"
)

// A Job does the i-th piece of work, and prints only to the writers that it is given.
type Job func(ctx context.Context, i int, stdout, stderr io.Writer)

// lookahead is how many jobs for each worker may be ahead of the oldest unfinished
// one. It bounds the output that waits in memory.
const lookahead = 8

// Run does jobs 0 to n-1, at most workers at once, and writes what they print in
// that order. If stdout fails, Run cancels the jobs, waits for them, and returns
// that error.
func Run(ctx context.Context, n, workers int, stdout, stderr io.Writer, job Job) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout = watched{stdout, cancel}
	workers = min(workers, n)
	if workers > 1 {
		parallel(ctx, n, workers, stdout, stderr, job)
		return context.Cause(ctx)
	}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		job(ctx, i, stdout, stderr)
	}
	return context.Cause(ctx)
}

// A slot holds the output of one job. Slots are reused in a ring.
type slot struct {
	stdout, stderr bytes.Buffer
	done           chan struct{}
}

// keptBuffer is the capacity above which a slot gives its buffer back.
const keptBuffer = 1 << 20

func parallel(ctx context.Context, n, workers int, stdout, stderr io.Writer, job Job) {
	ring := make([]slot, min(n, workers*lookahead))
	queue := make(chan int, len(ring))
	for i := range ring {
		ring[i].done = make(chan struct{}, 1)
		queue <- i
	}
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for i := range queue {
				s := &ring[i%len(ring)]
				if ctx.Err() == nil {
					job(ctx, i, &s.stdout, &s.stderr)
				}
				s.done <- struct{}{}
			}
		})
	}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		s := &ring[i%len(ring)]
		<-s.done
		_, _ = s.stderr.WriteTo(stderr)
		_, _ = s.stdout.WriteTo(stdout) // an error cancels ctx
		if s.stdout.Cap() > keptBuffer {
			s.stdout = bytes.Buffer{}
		}
		if next := i + len(ring); next < n {
			queue <- next
		}
	}
	close(queue)
	running.Wait()
}

// A watched writer reports its errors on the side.
type watched struct {
	w      io.Writer
	failed func(error)
}

func (w watched) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	if err != nil {
		w.failed(err)
	}
	return n, err
}
