package report

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := StartProgress(&terminal, 4)
		after := func(d time.Duration, want string) {
			t.Helper()
			time.Sleep(d)
			synctest.Wait()
			p.mu.Lock()
			defer p.mu.Unlock()
			if terminal.String() != want {
				t.Errorf("the terminal got %q, want %q", terminal.String(), want)
			}
			terminal.Reset()
		}
		p.Advance()
		after(patience-1, "")
		after(1, "[#####               ] 1/4 files\x1b[K\r")
		fmt.Fprint(p.Around(&terminal), "half a")
		after(refresh, "\x1b[Khalf a")
		fmt.Fprint(p.Around(&terminal), " line\n")
		p.Advance()
		after(refresh, " line\n[##########          ] 2/4 files\x1b[K\r")
		p.Stop()
		after(time.Minute, "\x1b[K")
	})
}
