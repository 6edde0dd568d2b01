package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	patience = time.Second // before progress first shows
	refresh  = 100 * time.Millisecond
	barWidth = 20

	eraseLine = "\x1b[K"
)

// A Progress shows, on one line of a terminal, how many files are done. It stays
// silent for the first second, and leaves no trace.
type Progress struct {
	done  atomic.Int64
	total int

	mu       sync.Mutex
	terminal io.Writer // nil once stopped
	timer    *time.Timer
	shown    bool
	midLine  bool // other output has left a line unfinished
}

// StartProgress starts the clock. Until [Progress.Stop], all other output to the
// terminal must go through [Progress.Around].
func StartProgress(terminal io.Writer, total int) *Progress {
	p := &Progress{terminal: terminal, total: total}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(patience, p.draw)
	return p
}

// Advance counts one more file as done.
func (p *Progress) Advance() { p.done.Add(1) }

// Stop takes the line away for good.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.timer.Stop()
	p.terminal = nil
}

// draw leaves the cursor at the start of the line, for whatever comes next.
func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal == nil {
		return
	}
	if done := int(p.done.Load()); !p.midLine {
		fmt.Fprintf(p.terminal, "[%-*s] %d/%d files%s\r", barWidth,
			strings.Repeat("#", barWidth*done/p.total), done, p.total, eraseLine)
		p.shown = true
	}
	p.timer.Reset(refresh)
}

func (p *Progress) erase() {
	if p.shown {
		fmt.Fprint(p.terminal, eraseLine)
		p.shown = false
	}
}

// Around returns a writer to w that first takes the line out of the way.
func (p *Progress) Around(w io.Writer) io.Writer { return around{p, w} }

type around struct {
	p *Progress
	w io.Writer
}

func (a around) Write(data []byte) (int, error) {
	a.p.mu.Lock()
	defer a.p.mu.Unlock()
	if len(data) > 0 {
		a.p.erase()
		a.p.midLine = data[len(data)-1] != '\n'
	}
	return a.w.Write(data)
}
