package driver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/gopass"
	"github.com/graft/graft/internal/base/cmdline"
)

// help is the command "graft help".
func (c *cli) help(_ context.Context, operands []string) error {
	name := strings.Join(operands, " ")
	cmd := c.findCommand(name)
	if cmd.name != name {
		return usageErrorf("", "there is no command called %q", name)
	}
	return c.writeHelp(c.stdout, cmd)
}

func (c *cli) writeHelp(w io.Writer, cmd command) error {
	synopsis := func(cmd command) string { return strings.Join(strings.Fields("graft "+cmd.name+" "+cmd.operands), " ") }
	var text strings.Builder
	if cmd.name == "" {
		text.WriteString("graft rewrites OCaml programs through a chain of passes.\n\nUsage:\n")
		for _, cmd := range c.commands() {
			fmt.Fprintf(&text, "  %-36s %s\n", synopsis(cmd), cmd.summary)
		}
		text.WriteString("\nA FILE is OCaml source, a binary tree or a tree as JSON, and - is standard input.\n")
	} else {
		fmt.Fprintf(&text, "Usage: %s\n\n%s.\n", synopsis(cmd), cmd.summary)
	}
	if flags := new(options).declare(cmd); flags.HasFlags() {
		text.WriteString("\nFlags:\n" + cmdline.Usage(flags))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// listPasses is the command "graft passes".
func (c *cli) listPasses(_ context.Context, names []string) error {
	var entries []string
	for _, name := range names {
		pass, err := c.findPass(name)
		if err != nil {
			return err
		}
		entries = append(entries, pass.Usage())
	}
	text := strings.Join(entries, "\n")
	if len(names) == 0 {
		width := 0
		for _, p := range c.passes {
			width = max(width, len(p.Name))
		}
		for _, p := range c.passes {
			summary, _, _ := strings.Cut(p.Doc, "\n")
			text += fmt.Sprintf("%-*s  %s\n", width, p.Name, summary)
		}
	}
	_, err := io.WriteString(c.stdout, text)
	return err
}

// printVersion is the command "graft version".
func (c *cli) printVersion(_ context.Context, operands []string) error {
	if len(operands) > 0 {
		return usageErrorf("", "version takes no arguments")
	}
	_, err := fmt.Fprintf(c.stdout, "graft %s (OCaml %s by default; %s %s/%s)\n",
		cmp.Or(gopass.Self().Version, "(devel)"), ast.DefaultVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
