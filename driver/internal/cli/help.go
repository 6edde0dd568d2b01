package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/catalog"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/gopass"
	"github.com/graft/graft/internal/base/cmdline"
)

// help is the command "graft help".
func (all commandList) help(stdout io.Writer, operands []string) error {
	name := strings.Join(operands, " ")
	cmd := all.find(name)
	if cmd.name != name {
		return exit.Usagef("", "there is no command called %q", name)
	}
	return all.writeHelp(stdout, cmd)
}

func (all commandList) writeHelp(w io.Writer, cmd command) error {
	synopsis := func(cmd command) string {
		return strings.Join(strings.Fields("graft "+cmd.name+" "+cmd.operands), " ")
	}
	var text strings.Builder
	if cmd.name == "" {
		text.WriteString("graft rewrites OCaml programs through a chain of passes.\n\nUsage:\n")
		for _, cmd := range all {
			fmt.Fprintf(&text, "  %-36s %s\n", synopsis(cmd), cmd.summary)
		}
		text.WriteString("\nA FILE is OCaml source, a binary tree or a tree as JSON, and - is standard input.\n")
	} else {
		fmt.Fprintf(&text, "Usage: %s\n\n%s.\n", synopsis(cmd), cmd.summary)
	}
	if flags := newOptions(nil).declare(cmd); flags.HasFlags() {
		text.WriteString("\nFlags:\n" + cmdline.Usage(flags))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// listPasses is the command "graft passes".
func listPasses(stdout io.Writer, passes catalog.Passes, names []string) error {
	var entries []string
	for _, name := range names {
		pass, err := passes.Find(name)
		if err != nil {
			return err
		}
		entries = append(entries, pass.Usage())
	}
	text := strings.Join(entries, "\n")
	if len(names) == 0 {
		width := 0
		for _, p := range passes {
			width = max(width, len(p.Name))
		}
		for _, p := range passes {
			summary, _, _ := strings.Cut(p.Doc, "\n")
			text += fmt.Sprintf("%-*s  %s\n", width, p.Name, summary)
		}
	}
	_, err := io.WriteString(stdout, text)
	return err
}

// printVersion is the command "graft version".
func printVersion(stdout io.Writer, operands []string) error {
	if len(operands) > 0 {
		return exit.Usagef("", "version takes no arguments")
	}
	_, err := fmt.Fprintf(stdout, "graft %s (OCaml %s by default; %s %s/%s)\n",
		cmp.Or(gopass.Self().Version, "(devel)"), ast.DefaultVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
