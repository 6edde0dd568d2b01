package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/memory"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/base/cmdline"
	"github.com/graft/graft/internal/base/overwrite"
	"github.com/graft/graft/mapper"
)

// Main runs graft's command line with these passes linked in, and exits.
// docs/command-line.md describes it.
func Main(passes ...*mapper.Pass) {
	runAttached()
	memory.ReserveStack()
	memory.TuneCollector()
	c := &cli{passes: passes, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(c.exitStatus(c.dispatch(context.Background(), os.Args[1:])))
}

// A cli is one run of the command line.
type cli struct {
	passes         []*mapper.Pass
	stdin          *os.File
	stdout, stderr *os.File
	guard          process.Guard
	policy         overwrite.Policy // what no output may replace
	options
}

// A command is one thing that graft can be asked to do.
type command struct {
	name, operands, summary string
	flags                   []flagGroup
	run                     func(c *cli, ctx context.Context, operands []string) error
}

// commands lists the subcommands after the default command, which has no name.
func (c *cli) commands() []command {
	compiling := []flagGroup{chainFlags, inputFlags, dumpFlags, backendFlags, warningFlags, codeFlags, nativeFlags}
	return append([]command{
		{"", "[flags] FILE…", "Run the chain of passes and print the result",
			[]flagGroup{chainFlags, inputFlags, dumpFlags, resultFlags, codemodFlags, inferFlags, warningFlags}, (*cli).preprocess},
		{"run", "[flags] FILE… [-- ARG…]", "Run the chain, compile, and run the program", append(slices.Clip(compiling), traceFlags), (*cli).run},
		{"build", "[flags] FILE… -o PROG", "Run the chain, and compile to an executable",
			append(slices.Clip(compiling), buildFlags), (*cli).build},
		{"repl", "[flags]", "Evaluate phrases as they are typed, through the chain",
			[]flagGroup{chainFlags, languageFlags, treeDumpFlags, warningFlags, codeFlags}, (*cli).repl},
		{"explore", "[flags] FILE -o PAGE.html", "Write a page that shows the tree and what each pass did",
			[]flagGroup{chainFlags, inputFlags, pageFlags}, (*cli).explore},
		{"passes", "[NAME…]", "List the linked-in passes, or describe some", nil, (*cli).listPasses},
		{"new", "NAME", "Write a Go module with a new pass and its test", nil, (*cli).scaffold},
		{"completion", "bash|zsh|fish", "Print the script that makes a shell complete graft's words", nil, (*cli).completion},
		{"version", "", "Print graft's version", nil, (*cli).printVersion},
		{"help", "[COMMAND]", "Describe a command and its flags", nil, (*cli).help},
	}, c.passCommands()...)
}

// passCommands lists the subcommands that come with passes.
func (c *cli) passCommands() (list []command) {
	for _, p := range slices.Backward(c.passes) {
		if p.Command == nil {
			continue
		}
		var run func(operands []string, stdout, stderr io.Writer) error
		list = append(list, command{p.Name, p.Command.Operands, p.Command.Summary,
			[]flagGroup{func(_ *options, fs *pflag.FlagSet) { run = p.Command.Setup(fs) }},
			func(c *cli, _ context.Context, operands []string) error { return run(operands, c.stdout, c.stderr) }})
	}
	return list
}

// findCommand returns the subcommand called name, or else the default command.
func (c *cli) findCommand(name string) command {
	all := c.commands()
	for _, cmd := range all {
		if cmd.name == name {
			return cmd
		}
	}
	return all[0]
}

func (c *cli) dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		_ = c.writeHelp(c.stderr, c.findCommand(""))
		return errReported
	}
	cmd := c.findCommand(args[0])
	if cmd.name != "" {
		args = args[1:]
	}
	flags := c.declare(cmd)
	switch err := cmdline.Parse(flags, args); {
	case errors.Is(err, pflag.ErrHelp):
		return c.writeHelp(c.stdout, cmd)
	case err != nil:
		return usageErrorf(cmd.name, "%v", err)
	}
	return cmd.run(c, ctx, flags.Args())
}

// An exitCode is an error that needs no message: graft just exits with it.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

const (
	errReported = exitCode(2)        // the errors have been printed
	errPipe     = exitCode(128 + 13) // what a shell says of a death by SIGPIPE
)

// exitStatus reports err, and returns the status that it calls for.
func (c *cli) exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, syscall.EPIPE) {
		err = errPipe
	}
	code, silent := errors.AsType[exitCode](err)
	if !silent {
		code = errReported
		report.StyleOf(c.stderr).Write(c.stderr, err, Input{}.text)
	}
	return int(code)
}

// usageErrorf returns an error that points to the help of a command.
func usageErrorf(command, format string, args ...any) error {
	if command != "" {
		command = " " + command
	}
	return fmt.Errorf("%s\nRun 'graft help%s' for usage", fmt.Sprintf(format, args...), command)
}
