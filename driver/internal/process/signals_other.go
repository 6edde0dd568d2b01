//go:build !linux

package process

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// ObeySignals lets each of the [fatalSignals] but the spared ones end the process, with
// the status that a shell gives to a program that it has killed.
func ObeySignals(spared ...syscall.Signal) {
	signals := make(chan os.Signal, 1)
	for _, sig := range fatalSignals() {
		if !slices.Contains(spared, sig) {
			signal.Notify(signals, sig)
		}
	}
	go func() { os.Exit(128 + int((<-signals).(syscall.Signal))) }()
}
