package optcomp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// include follows the directives of another file, which holds nothing else.
func (p *processor) include(c *mapper.Context, path string) error {
	path = c.Resolve(path)
	if slices.Contains(p.importing, path) {
		return c.Errorf("%s imports itself.", path)
	}
	data, err := c.ReadFile(path)
	if err != nil {
		return c.Errorf("Cannot import the file: %v.", err)
	}
	if filepath.Ext(path) == ".h" {
		data = fromHeader(string(data))
	}
	file, err := parse.Implementation(path, data, parse.Options{Version: c.Version()})
	if err != nil {
		return err
	}
	p.importing = append(p.importing, path)
	var open conditionals
	for i, item := range file.Items {
		directive := directiveOf(item)
		_, isComment := item.(*ast.AttributeItem)
		switch ext := mapper.ExtensionOf(item); {
		case directive != nil:
			p.obey(&open, directive, first(file.Items[i+1:]))
		case isComment:
		case ext == nil || ext.Name.Text != "error":
			c.Report(c.At(item).Errorf("An imported file can hold only directives, such as [%%%%define]."))
		case open.active():
			c.Report(mapper.Errors(item).Err())
		}
	}
	p.finish(open)
	p.importing = p.importing[:len(p.importing)-1]
	return nil
}

// fromHeader rewrites the lines of a C header as directives, line for line.
func fromHeader(header string) []byte {
	var out []byte
	for line := range strings.Lines(withoutComments(header)) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "#"); ok {
			word, rest := cutWord(rest)
			if name, value := cutWord(rest); word == "define" && value != "" {
				rest = name + " ( " + value + " )"
			} else if word == "include" {
				word = "import"
			}
			line = "[%%" + word + " " + rest + "]\n"
		}
		out = append(out, line...)
	}
	return out
}

func cutWord(s string) (word, rest string) {
	s = strings.TrimSpace(s)
	end := strings.IndexAny(s+" ", " \t")
	return s[:end], strings.TrimSpace(s[end:])
}

// withoutComments removes C's comments but for the line breaks in them.
func withoutComments(source string) string {
	var out strings.Builder
	for inString := false; source != ""; {
		n := 1
		switch {
		case inString && source[0] == '\\':
			n = min(2, len(source))
		case source[0] == '"':
			inString = !inString
		case source[0] == '\n':
			inString = false
		case !inString && strings.HasPrefix(source, "/*"):
			var comment string
			comment, source, _ = strings.Cut(source[2:], "*/")
			out.WriteString(" " + strings.Repeat("\n", strings.Count(comment, "\n")))
			continue
		case !inString && strings.HasPrefix(source, "//"):
			_, source, _ = strings.Cut(source, "\n")
			out.WriteByte('\n')
			continue
		}
		out.WriteString(source[:n])
		source = source[n:]
	}
	return out.String()
}
