// Package coverage is the pass that makes a program count which of its parts run, and
// the command that reports the counts.
package coverage

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// Pass puts a counter at the start of each function, branch and statement.
var Pass = &mapper.Pass{
	Name: "coverage",
	Doc: "Makes the program count which functions, branches and statements it runs\n\n" +
		"Put it last in the chain. Each run adds to a file of counts, which the variable\n" +
		"GRAFT_COVERAGE may name. 'graft coverage' reports them. [@coverage off] leaves code out.",
	Setup: func(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		path := flags.String("counts", defaultCounts, "have the program add its counts to `FILE`")
		return func(*mapper.Context) []mapper.Rule {
			return []mapper.Rule{mapper.Traverse(func(c *mapper.Context) *mapper.Mapper {
				return &mapper.Mapper{OnFile: func(_ *mapper.Mapper, f *ast.File) *ast.File { return instrument(c, f, *path) }}
			})}
		}
	},
	Command: &mapper.Command{
		Operands: "[flags] [COUNTS…]",
		Summary:  "Report what programs with the pass coverage have run",
		Setup:    reportCommand,
	},
}

const defaultCounts = "graft.coverage"

// runtime is the template of the module that keeps a file's counts.
//
//go:embed runtime.ml
var runtime string

// instrument returns f with its counters, and gives c the module that keeps them.
func instrument(c *mapper.Context, f *ast.File, path string) *ast.File {
	if f.Interface {
		return f
	}
	in := &instrumenter{c: c, marked: map[ast.Expr]ast.Loc{}, texts: map[string][]byte{}, named: filesNamedIn(f)}
	f = in.mapper().DefaultFile(f)
	if len(in.counters) == 0 {
		return f
	}
	slices.SortStableFunc(in.counters, func(a, b counter) int {
		return cmp.Or(cmp.Compare(a.file, b.file), a.start.compare(b.start))
	})
	byFile := map[string][]point{}
	for i, k := range in.counters {
		k.number.Value.Text = strconv.Itoa(i)
		byFile[k.file] = append(byFile[k.file], point{start: k.start, end: k.end})
	}
	var records []ast.Expr
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		digest := unknownDigest
		if text := in.texts[file]; text != nil {
			digest = digestOf(text)
		}
		for rest := byFile[file]; len(rest) > 0; {
			n := min(pointsPerRecord, len(rest))
			for n < len(rest) && rest[n].start == rest[n-1].start {
				n++
			}
			points := rest[:n]
			rest = rest[n:]
			records = append(records, c.Expr("($1, $2)", heading(revision{file, digest}, points), len(points)))
		}
	}
	items := c.Items(runtime, len(in.counters), ast.NewList(c.Loc.Ghost(), records...), path, path == defaultCounts)
	c.Prelude(c.Items("module $1 = struct $2... end", in.module, items)...)
	return f
}
