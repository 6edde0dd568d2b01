package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// A target is either the least speed-up in wall time, or the largest ratio of
// graft's bytes to the peer's. The zero target asks for nothing.
type target struct{ speedUp, size float64 }

func (f figures) String() string {
	switch {
	case f.wall > 0:
		return fmt.Sprintf("%.1f ms (CPU %.1f)", f.wall.Seconds()*1e3, f.cpu.Seconds()*1e3)
	case f.bytes < 1e6:
		return fmt.Sprintf("%.1f kB", float64(f.bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(f.bytes)/1e6)
}

// waited reports whether even the best run spent much of its time waiting for a
// processor. On so busy a machine, wall times tell only of the scheduler.
func (f figures) waited() bool { return f.cpu > 0 && f.wall > f.cpu*5/4 }

func (b benchmark) row(graft, peer figures) string {
	var ratio, goal string
	var met bool
	if graft.wall > 0 {
		r, clock := float64(peer.wall)/float64(graft.wall), ""
		if peer.waited() {
			r, clock = float64(peer.cpu)/float64(graft.cpu), " (CPU)"
		}
		ratio, goal, met = fmt.Sprintf("%.2f× as fast%s", r, clock), fmt.Sprintf("≥ %.3g×", b.target.speedUp), r >= b.target.speedUp
	} else {
		r := float64(graft.bytes) / float64(peer.bytes)
		ratio, goal, met = fmt.Sprintf("%.2f× the size", r), fmt.Sprintf("≤ %g×", b.target.size), r <= b.target.size
	}
	result := "**missed**"
	if b.target == (target{}) {
		goal, result = "none", ""
	} else if met {
		result = "met"
	}
	return "| " + strings.Join([]string{b.name, graft.String(), "`" + b.peer + "`", peer.String(), ratio, goal, result}, " | ") + " |"
}

func printTable(out io.Writer, title string, rows []string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "### %s\n\n", title)
	fmt.Fprintln(out, "| Benchmark | graft | Peer | Peer's figure | Ratio | Target | Result |")
	fmt.Fprintln(out, "|---|--:|---|--:|--:|--:|---|")
	fmt.Fprintf(out, "%s\n\n", strings.Join(rows, "\n"))
}

func machine() string {
	s := fmt.Sprintf("%d cores, %s/%s, %s", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		s = string(model[1]) + ", " + s
	}
	return s
}
