package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
	"github.com/graft/graft/passes/lang/jack"
	"github.com/graft/graft/passes/lang/lox"
	"github.com/graft/graft/passes/lang/microc"
	"github.com/graft/graft/passes/lang/plus"
)

// guests holds the front ends to their budgets: 2 MB of source a second, and a second
// to start a program of 10,000 lines. The budget takes the place of a peer.
func guests(w *workspace) (list []benchmark, _ error) {
	for _, g := range []struct {
		pass    *mapper.Pass
		program func(lines int) string
	}{{plus.Pass, plusProgram}, {jack.Pass, jackProgram}, {microc.Pass, microCProgram}, {lox.Pass, loxProgram}} {
		list = append(list, parseRate(g.pass, g.program), w.startUp(g.pass, g.program))
	}
	return list, nil
}

// parseRate times a language's parser, in this process, on a program of 50,000 lines.
func parseRate(p *mapper.Pass, program func(lines int) string) benchmark {
	const bytesPerSecond = 2e6
	return benchmark{"parse " + p.Name, "2 MB/s", target{speedUp: 1}, func(runs int) (graft, budget figures, _ error) {
		text := program(50_000) + ")" // the parser reads all the rest, and then no tree is written
		times := make([]time.Duration, runs)
		for i := range times {
			start := ownCPUTime()
			err := p.Language.Syntax.WriteTree(io.Discard, grammar.Text("large", text), "lisp")
			times[i] = ownCPUTime() - start
			if last := fmt.Sprintf("line %d,", strings.Count(text, "\n")+1); err == nil || !strings.Contains(err.Error(), last) {
				return graft, budget, errors.Join(errors.New("the parser did not stop at the last line"), err)
			}
		}
		limit := time.Duration(float64(len(text)) / bytesPerSecond * float64(time.Second))
		return figures{cpu: median(times)}, figures{cpu: limit}, nil
	}}
}

// startUp times graft run on a program of 10,000 lines that does little.
func (w *workspace) startUp(p *mapper.Pass, program func(lines int) string) benchmark {
	return benchmark{"start 10,000 lines of " + p.Name, "1 s", target{speedUp: 1}, func(runs int) (graft, budget figures, _ error) {
		name := "large" + p.Language.Suffix
		if err := os.WriteFile(w.path(name), []byte(program(10_000)), 0o644); err != nil {
			return graft, budget, err
		}
		times, err := timeAll(runs, w.graftCommand("run", name))
		if err != nil {
			return graft, budget, err
		}
		return times[0], figures{cpu: time.Second}, nil
	}}
}

func plusProgram(lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintf(&b, "(+ (+ %d 1) (+ 250 %d))\n", i, 7*i)
	}
	return b.String()
}

// jackProgram returns functions that each call the one before, so that none is dead code.
func jackProgram(lines int) string {
	const function = `    /** Sums a part of the table. */
    function int step%d(Array table, int count) {
        var int index, total;
        while (index < count) {
            if ((table[index] > %[1]d) & ~(total = 0)) {
                let total = total + (table[index] * 3);
            } else {
                let table[index] = Math.max(total - index, 7);
            }
            let index = index + 1;
        }
        return total + Main.step%[2]d(table, count);
    }
`
	var b strings.Builder
	b.WriteString("class Main {\n    function int step0(Array table, int count) { return count; }\n")
	n := lines / strings.Count(function, "\n")
	for i := range n {
		fmt.Fprintf(&b, function, i+1, i)
	}
	fmt.Fprintf(&b, "    function void main() { do Output.printInt(Main.step%d(Array.new(4), 4)); return; }\n}\n", n)
	return b.String()
}
