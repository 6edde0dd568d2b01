package chain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/graft/graft/driver/internal/process"
)

// DefaultTimeout is how long the command line gives an external pass for one file.
const DefaultTimeout = 2 * time.Minute

// maxGarbage is how much an external pass may write that does not even start like a tree.
const maxGarbage = 16 << 20

// startSize is how many bytes tell that.
const startSize = 64

// A runner runs the program of an external pass, whatever form of tree that takes.
type runner struct {
	name    string
	timeout time.Duration
	guard   *process.Guard // nil unless the command line made the step
}

func (r *runner) Name() string { return r.name }

// Supervise puts the processes and temporary files of step under guard, and lets it use
// graft's cache. It returns the words of the step's command, and false if it runs no process.
func Supervise(step Step, guard *process.Guard) (words []string, isProcess bool) {
	switch step := step.(type) {
	case *external:
		step.guard, step.remembers = guard, true
		return step.words, true
	case *filter:
		step.guard = guard
		return shellWords(step.name), true
	}
	return nil, false
}

// A treeTest reports whether a file with this start may hold a tree.
type treeTest func(start []byte) bool

// exchange writes input to a file, calls run on that and on an empty file, and
// returns what the second then holds. It ends a run that writes without bound.
func (r *runner) exchange(ctx context.Context, input []byte, isTree treeTest,
	run func(ctx context.Context, in, out string) error) (output []byte, _ error) {
	err := r.guard.InTempDir(ctx, func(ctx context.Context, dir string) (err error) {
		in, out := filepath.Join(dir, "in"), filepath.Join(dir, "out")
		if err := errors.Join(os.WriteFile(in, input, 0o600), os.WriteFile(out, nil, 0o600)); err != nil {
			return fmt.Errorf("could not be given its input: %w", err)
		}
		ctx, cancel := r.limitTime(ctx)
		defer cancel()
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		go watchOutput(ctx, out, isTree, stop)
		err = run(ctx, in, out)
		if err == nil {
			output, err = readOutput(out)
		}
		return err
	})
	return output, err
}

// limitTime returns a context that ends when the pass has had its time for one file.
func (r *runner) limitTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.timeout <= 0 {
		return context.WithCancel(ctx)
	}
	late := fmt.Errorf("did not finish within %v, and was ended (see -pass-timeout)", r.timeout)
	return context.WithTimeoutCause(ctx, r.timeout, late)
}

func errTooMuch() error {
	return fmt.Errorf("wrote more than graft's limit of %d bytes, and was ended", MaxInput)
}

func errGarbage() error {
	return fmt.Errorf("wrote more than %d MB that are not a tree, and was ended", maxGarbage>>20)
}

// watchOutput calls stop if the file at path outgrows its limits before ctx is done.
func watchOutput(ctx context.Context, path string, isTree treeTest, stop func(cause error)) {
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.Size() > MaxInput:
			stop(errTooMuch())
		case info.Size() > maxGarbage && !startsLike(path, isTree):
			stop(errGarbage())
		}
	}
}

// startsLike applies isTree to the file at path. One that cannot be read may yet be a tree.
func startsLike(path string, isTree treeTest) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = f.Close() }()
	start := make([]byte, startSize)
	_, err = io.ReadFull(f, start)
	return err != nil || isTree(start)
}

func readOutput(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, errors.New("replaced its output with something that is not a file")
	case err == nil && info.Size() > MaxInput:
		return nil, fmt.Errorf("wrote %d bytes, and graft's limit is %d", info.Size(), MaxInput)
	}
	output, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("left an output that cannot be read: %w", err)
	}
	return output, nil
}

// log returns where the messages of u's external passes go.
func (u *Unit) log() io.Writer {
	if u.Log == nil {
		return io.Discard
	}
	return u.Log
}
