//go:build unix

package prim

import (
	"os/exec"
	"syscall"
	"time"
)

const (
	osType        = "Unix"
	onlyDirectory = syscall.O_DIRECTORY
)

func processTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// renameFile, unlike os.Rename, lets a folder replace an empty one.
func renameFile(from, to string) error { return syscall.Rename(from, to) }

func shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }
