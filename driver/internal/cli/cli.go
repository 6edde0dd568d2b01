// Package cli is graft's command line: the commands, their flags, help and completion.
//
// A new command is a row in commands.go. A new flag goes into a group in flags.go or
// backend.go, and fills in a field of the package that acts on it.
package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/pflag"

	"github.com/graft/graft/driver/internal/compile"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/memory"
	"github.com/graft/graft/internal/base/cmdline"
	"github.com/graft/graft/mapper"
)

// Main runs graft's command line with these passes linked in, and exits.
func Main(passes []*mapper.Pass) {
	compile.RunAttached()
	memory.TuneCollector()
	os.Exit(exit.Status(os.Stderr, dispatch(context.Background(), newOptions(passes), os.Args[1:])))
}

// dispatch parses the flags of the command that args name, and runs it.
func dispatch(ctx context.Context, o *options, args []string) error {
	all := commands(o)
	if len(args) == 0 {
		_ = all.writeHelp(o.Reader.Stderr, all.find(""))
		return exit.Reported
	}
	cmd := all.find(args[0])
	if cmd.name != "" {
		args = args[1:]
	}
	o.Reader.Command, o.Reader.Hint = cmd.name, all.hint
	flags := o.declare(cmd)
	err := cmdline.Parse(flags, args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return all.writeHelp(o.Reader.Stdout, cmd)
	case err != nil:
		return exit.Usagef(cmd.name, "%v", err)
	}
	if err := o.Writer.CheckDepfile(); err != nil {
		return exit.Usagef(cmd.name, "%v", err)
	}
	defer o.Guard.CloseServers(o.Reader.Stderr)
	if err := cmd.run(ctx, flags.Args()); err != nil {
		return err
	}
	return o.Writer.WriteDepfile(ctx)
}
