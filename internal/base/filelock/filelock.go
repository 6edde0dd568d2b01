// Package filelock lets several runs of graft take turns. A lock is advisory: it keeps
// out only those who ask for it. It ends when its file is closed or its process dies.
package filelock

import (
	"context"
	"os"
	"time"
)

// Lock waits until it has the only lock on f, and fails only if ctx is done before.
// On a file system that has no locks, it returns at once.
func Lock(ctx context.Context, f *os.File) error {
	const longestPause = 20 * time.Millisecond
	for pause := time.Millisecond; heldElsewhere(f); pause = min(2*pause, longestPause) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
	return nil
}

// Acquire locks the file at path, which it makes if need be, until release is called.
func Acquire(ctx context.Context, path string) (release func(), _ error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	release = func() { _ = f.Close() }
	if err := Lock(ctx, f); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
