package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// A target is either the least speed-up in CPU time, or the largest ratio of
// graft's bytes to the peer's. The zero target asks for nothing.
type target struct{ speedUp, size float64 }

func (f figures) String() string {
	switch {
	case f.cpu > 0:
		return fmt.Sprintf("%.1f ms", f.cpu.Seconds()*1e3)
	case f.bytes < 1e6:
		return fmt.Sprintf("%.1f kB", float64(f.bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(f.bytes)/1e6)
}

// row returns b's line of a table.
func (b benchmark) row(graft, peer figures) string {
	var ratio, goal string
	var met bool
	if graft.cpu > 0 {
		r := float64(peer.cpu) / float64(graft.cpu)
		ratio = fmt.Sprintf("%.2f× as fast", r)
		goal = fmt.Sprintf("≥ %.3g×", b.target.speedUp)
		met = r >= b.target.speedUp
	} else {
		r := float64(graft.bytes) / float64(peer.bytes)
		ratio = fmt.Sprintf("%.2f× the size", r)
		goal = fmt.Sprintf("≤ %g×", b.target.size)
		met = r <= b.target.size
	}
	result := "**missed**"
	if b.target == (target{}) {
		goal, result = "none", ""
	} else if met {
		result = "met"
	}
	cells := []string{b.name, graft.String(), "`" + b.peer + "`", peer.String(), ratio, goal, result}
	return "| " + strings.Join(cells, " | ") + " |"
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
