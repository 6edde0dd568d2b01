package inlinetest

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// A file of corrections has lines of OCaml literals:
//
//	"source"                       the tests of the source start, and earlier lines about it lapse
//	"source" START END "output"    the block between these offsets saw this output

// A block is the offsets of the two ends of an expectation.
type block struct{ start, end int }

// readCorrections returns what each block of a source has seen.
func readCorrections(path, text, source string) (map[block][]string, error) {
	outputs, number := map[block][]string{}, 0
	for line := range strings.Lines(text) {
		number++
		e, err := parse.Expr(path, line, parse.Options{})
		var file, output string
		var b block
		starts := err == nil && mapper.Match(e, "$1", &file)
		if !starts && (err != nil || !mapper.Match(e, "$1 $2 $3 $4", &file, &b.start, &b.end, &output)) {
			return nil, ast.Errorf(ast.AtLine(path, number), "This is not a correction that a test has written.")
		}
		if same := absolute(file) == absolute(source); same && starts {
			clear(outputs)
		} else if same {
			outputs[b] = append(outputs[b], output)
		}
	}
	return outputs, nil
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// promote returns the mapper that writes the corrections in a file into their blocks.
func promote(c *mapper.Context, path string) *mapper.Mapper {
	text, err := c.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("There is no file %s. Run the tests with -pass 'test -run -corrections %[1]s' first.", path)
	}
	var outputs map[block][]string
	if err == nil {
		outputs, err = readCorrections(path, string(text), c.FileName())
	}
	if c.Report(err); len(outputs) == 0 {
		return nil
	}
	return &mapper.Mapper{
		OnFile: func(m *mapper.Mapper, f *ast.File) *ast.File {
			if f = m.DefaultFile(f); len(outputs) > 0 {
				c.Report(c.Errorf("This file has changed since its tests wrote to %s. Run them again.", path))
			}
			return f
		},
		OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr {
			old, ok := e.(*ast.ExtensionExpr)
			b := block{e.Location().Start().Offset(), e.Location().End().Offset()}
			seen, failed := outputs[b]
			if !ok || !failed || !slices.Contains([]string{"expect", "expect_exact"}, old.Ext.Name.Text) {
				return m.DefaultExpr(e)
			}
			delete(outputs, b)
			for i := 0; i < len(seen) && old.Ext.Name.Text == "expect"; i++ {
				seen[i] = layOut(seen[i], old.Loc.Start().Column()+2)
			}
			if seen = slices.Compact(seen); len(seen) > 1 {
				c.Report(c.At(e).Errorf("This expectation is reached several times, with different output, so no text would be right."))
				return e
			}
			return &ast.ExtensionExpr{Meta: old.Meta, Ext: &ast.Extension{Name: old.Ext.Name, Payload: ast.NewPayload(quoted(old.Loc.Ghost(), seen[0]))}}
		},
	}
}

// layOut returns output as an [%expect] holds it: one line between spaces, or else
// several that start in a column. The runner ignores just what this changes.
func layOut(output string, column int) string {
	const space = " \t\r\f"
	lines, margin := strings.Split(output, "\n"), len(output)
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, space); lines[i] != "" {
			margin = min(margin, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	indent := strings.Repeat(" ", column)
	for i, line := range lines {
		if line != "" {
			lines[i] = indent + line[margin:]
		}
	}
	text := strings.Trim(strings.Join(lines, "\n"), "\n")
	switch {
	case text == "":
		return " "
	case !strings.Contains(text, "\n"):
		return " " + text[column:] + " "
	}
	return "\n" + text + "\n" + indent
}

// quoted returns the literal {|text|}, or one with escapes if text has control characters.
func quoted(loc ast.Loc, text string) *ast.Literal {
	lit := ast.NewString(loc, text)
	if lit.Value.Quoted = !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }); lit.Value.Quoted {
		for strings.Contains(text+"|", "|"+lit.Value.Delim+"}") {
			lit.Value.Delim += "x"
		}
	}
	return lit
}
