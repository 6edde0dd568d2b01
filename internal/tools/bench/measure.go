package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A command makes a new process for each run.
type command func() *exec.Cmd

// figures are what was measured of one side: a time, or else a size.
type figures struct {
	cpu   time.Duration // user and system time, of all threads and child processes
	bytes int
}

// graftCommand runs the executable under test in the workspace.
func (w *workspace) graftCommand(args ...string) command { return w.command(w.graft, args...) }

// command runs a program in the workspace.
func (w *workspace) command(path string, args ...string) command {
	return func() *exec.Cmd {
		cmd := exec.Command(path, args...)
		cmd.Dir = w.dir
		return cmd
	}
}

// execute runs cmd, and explains a failure with the end of its output.
func execute(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, out[max(0, len(out)-2000):])
	}
	return out, nil
}

// timed compares the times of two commands.
func timed(graft, peer command) measurement {
	return func(runs int) (_, _ figures, _ error) {
		times, err := timeAll(runs, graft, peer)
		if err != nil {
			return figures{}, figures{}, err
		}
		return times[0], times[1], nil
	}
}

// A fast command is timed more often than asked, until the rounds have taken
// leastTime or there are mostRuns of them. No round starts after mostTime.
const (
	leastTime = 1500 * time.Millisecond
	mostTime  = 12 * time.Second
	mostRuns  = 200
)

// timeAll returns the least CPU times of the commands: other load only ever adds to a
// time, so these vary far less than medians. The commands take turns, so that a
// change in the load falls on all. Their output goes to the null device.
func timeAll(runs int, commands ...command) ([]figures, error) {
	least := slices.Repeat([]figures{{cpu: math.MaxInt64}}, len(commands))
	begin := time.Now()
	more := func(round int) bool {
		elapsed := time.Since(begin)
		return round < runs && elapsed < mostTime || round < mostRuns && elapsed < leastTime
	}
	for round := 0; more(round); round++ {
		for i, c := range commands {
			cmd := c()
			if err := cmd.Run(); err != nil {
				_, explained := execute(c())
				return nil, cmp.Or(explained, err)
			}
			// On Unix, these include the descendants that the process has waited for.
			least[i].cpu = min(least[i].cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	return least, nil
}

// after puts off slow preparations until a row that needs them is measured.
func after(prepare func() error, m measurement) measurement {
	return func(runs int) (_, _ figures, _ error) {
		if err := prepare(); err != nil {
			return figures{}, figures{}, err
		}
		return m(runs)
	}
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// sized compares two numbers of bytes.
func sized(graft, peer func() (int, error)) func(int) (figures, figures, error) {
	return func(int) (g, p figures, err error) {
		g.bytes, err = graft()
		if err == nil {
			p.bytes, err = peer()
		}
		return g, p, err
	}
}

// peakMemory measures the largest resident set of c's process or any of its
// children. Linux counts a process's memory from before its exec, so a child of
// this program would seem at least as large as this program: GNU time, which is
// tiny, stands in between.
func (w *workspace) peakMemory(c command) func() (int, error) {
	return func() (int, error) {
		gnuTime, err := exec.LookPath("time")
		if err != nil || exec.Command(gnuTime, "--version").Run() != nil {
			return 0, absentError{errors.New("GNU time is not on PATH")}
		}
		report := w.path("memory.txt")
		peaks := make([]int, 3)
		for i := range peaks {
			cmd := c()
			cmd.Path, cmd.Args = gnuTime, append([]string{gnuTime, "-f", "%M", "-o", report}, cmd.Args...)
			if _, err := execute(cmd); err != nil {
				return 0, err
			}
			text, err := os.ReadFile(report)
			if err != nil {
				return 0, err
			}
			peaks[i], err = strconv.Atoi(strings.TrimSpace(string(text)))
			if err != nil {
				return 0, err
			}
		}
		return median(peaks) << 10, nil
	}
}

// outputSize measures the file that c writes in the workspace.
func (w *workspace) outputSize(c command, name string) func() (int, error) {
	return func() (int, error) {
		if _, err := execute(c()); err != nil {
			return 0, err
		}
		data, err := os.ReadFile(w.path(name))
		return len(data), err
	}
}
