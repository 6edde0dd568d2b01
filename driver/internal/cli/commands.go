package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/catalog"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/ppxdriver"
	"github.com/graft/graft/driver/internal/repl"
	"github.com/graft/graft/internal/base/spell"
)

// A command is one thing that graft can be asked to do.
type command struct {
	name, operands, summary string
	flags                   []flagGroup
	run                     func(ctx context.Context, operands []string) error
}

// A commandList has the default command, whose name is empty, and then the subcommands.
type commandList []command

// commands lists all the commands. Each takes what it needs from o, once the flags are parsed.
func commands(o *options) commandList {
	passes, stdout := o.Reader.Passes, o.Reader.Stdout
	compiling := []flagGroup{chainFlags, inputFlags, dumpFlags, backendFlags, warningFlags, codeFlags, nativeFlags}
	return append(commandList{
		{
			name: "", operands: "[flags] FILE…",
			summary: "Run the chain of passes and print the result",
			flags: []flagGroup{
				chainFlags, inputFlags, dumpFlags, resultFlags, depfileFlags, codemodFlags, inferFlags, warningFlags,
			},
			run: func(ctx context.Context, operands []string) error {
				return preprocessor{&o.Config, o.result, o.flags}.run(ctx, operands)
			},
		},
		{
			name: "run", operands: "[flags] FILE… [-- ARG…]",
			summary: "Run the chain, compile, and run the program",
			flags:   append(slices.Clip(compiling), traceFlags),
			run: func(ctx context.Context, operands []string) error {
				return runProgram(ctx, &o.Config, o.compile, o.flags, operands)
			},
		},
		{
			name: "build", operands: "[flags] FILE… -o PROG",
			summary: "Run the chain, and compile to an executable",
			flags:   append(slices.Clip(compiling), buildFlags, depfileFlags),
			run: func(ctx context.Context, operands []string) error {
				return buildProgram(ctx, &o.Config, o.compile, o.flags, operands)
			},
		},
		{
			name: "repl", operands: "[flags]",
			summary: "Evaluate phrases as they are typed, through the chain",
			flags:   []flagGroup{chainFlags, languageFlags, treeDumpFlags, warningFlags, codeFlags},
			run: func(ctx context.Context, operands []string) error {
				if len(operands) > 0 {
					return exit.Usagef("repl", "repl takes no file; type #use %q;; to load one", operands[0])
				}
				return repl.Run(ctx, &o.Config, o.compile)
			},
		},
		{
			name: "explore", operands: "[flags] FILE -o PAGE.html",
			summary: "Write a page that shows the tree and what each pass did",
			flags:   []flagGroup{chainFlags, inputFlags, pageFlags},
			run: func(ctx context.Context, operands []string) error {
				return writePage(ctx, &o.Config, operands)
			},
		},
		{
			name: "ppx-driver", operands: "[flags] -- ARG…",
			summary: "Take a ppxlib driver's arguments; the OCaml package ppx_graft runs this for dune",
			flags:   []flagGroup{driverFlags},
			run: func(ctx context.Context, operands []string) error {
				declare := func(fs *pflag.FlagSet) {
					chainFlags(o, fs)
					treeDumpFlags(o, fs)
					warningFlags(o, fs)
				}
				return ppxdriver.Run(ctx, &o.Config, o.driver, declare, operands)
			},
		},
		{
			name: "passes", operands: "[NAME…]",
			summary: "List the linked-in passes, or describe some",
			run: func(_ context.Context, operands []string) error {
				return listPasses(stdout, passes, operands)
			},
		},
		{
			name: "new", operands: "NAME",
			summary: "Write a Go module with a new pass and its test",
			run: func(ctx context.Context, operands []string) error {
				return scaffold(ctx, o.Guard, stdout, operands)
			},
		},
		{
			name: "completion", operands: "bash|zsh|fish",
			summary: "Print the script that makes a shell complete graft's words",
			run: func(_ context.Context, operands []string) error {
				shell, words := cutAtDashes(o.flags, operands)
				return completer{commands(o), passes}.run(stdout, strings.Join(shell, " "), words)
			},
		},
		{
			name: "version", operands: "",
			summary: "Print graft's version",
			run: func(_ context.Context, operands []string) error {
				return printVersion(stdout, operands)
			},
		},
		{
			name: "help", operands: "[COMMAND]",
			summary: "Describe a command and its flags",
			run: func(_ context.Context, operands []string) error {
				return commands(o).help(stdout, operands)
			},
		},
	}, passCommands(passes, stdout, o.Reader.Stderr)...)
}

// passCommands lists the subcommands that come with passes.
func passCommands(passes catalog.Passes, stdout, stderr io.Writer) (list commandList) {
	for _, p := range slices.Backward(passes) {
		if p.Command == nil {
			continue
		}
		var run func(operands []string, stdout, stderr io.Writer) error
		list = append(list, command{
			name: p.Name, operands: p.Command.Operands,
			summary: p.Command.Summary,
			flags:   []flagGroup{func(_ *options, fs *pflag.FlagSet) { run = p.Command.Setup(fs) }},
			run:     func(_ context.Context, operands []string) error { return run(operands, stdout, stderr) },
		})
	}
	return list
}

// find returns the subcommand called name, or else the default command.
func (all commandList) find(name string) command {
	for _, cmd := range all {
		if cmd.name == name {
			return cmd
		}
	}
	return all[0]
}

// hint returns advice for a missing file whose name is, or is close to, that of a command.
func (all commandList) hint(path string) string {
	var names []string
	for _, cmd := range all[1:] {
		if cmd.name == path {
			return fmt.Sprintf("The command goes before the flags: graft %s %s", cmd.name, cmd.operands)
		}
		names = append(names, cmd.name)
	}
	if near := spell.Nearest(path, names); near != "" {
		return fmt.Sprintf("Did you mean the command 'graft %s'?", near)
	}
	return ""
}
