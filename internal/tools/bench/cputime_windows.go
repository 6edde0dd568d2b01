package main

import (
	"syscall"
	"time"
)

// ownCPUTime returns the user and system time that this process has taken so far.
func ownCPUTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess()                               // a constant
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user) // fails only on a bad handle
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(ticks(kernel)+ticks(user)) * 100 * time.Nanosecond
}
