// Package cmdline reads flags as OCaml's tools do, on top of pflag: a long flag
// takes one dash or two.
package cmdline

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/internal/base/spell"
)

// NewFlagSet returns an empty set that leaves the reporting of errors to its caller.
func NewFlagSet(name string) *pflag.FlagSet {
	fs := pflag.NewFlagSet(name, pflag.ContinueOnError)
	fs.SetOutput(io.Discard)
	fs.SortFlags = false
	return fs
}

// Parse parses args into fs. It returns [pflag.ErrHelp] for -help or -h, unless
// fs declares them. Its errors spell flags with one dash.
func Parse(fs *pflag.FlagSet, args []string) error {
	long := make([]string, 0, len(args))
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			long = append(long, args[i:]...)
			break
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			long = append(long, arg)
			continue
		}
		arg = strings.TrimPrefix(arg[1:], "-")
		name, _, hasValue := strings.Cut(arg, "=")
		flag := fs.Lookup(name)
		switch {
		case flag == nil && (name == "help" || name == "h"):
			return pflag.ErrHelp
		case flag == nil && isFile(args[i]):
			return fmt.Errorf("unknown flag -%s (for the file, write ./%s)", name, args[i])
		case flag == nil:
			return unknown(fs, name)
		case hasValue || flag.NoOptDefVal != "":
			long = append(long, "--"+arg)
		case i+1 == len(args):
			return fmt.Errorf("flag -%s needs a value", name)
		default:
			i++
			long = append(long, "--"+arg, args[i])
		}
	}
	err := fs.Parse(long)
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("invalid value %q for flag -%s: %w",
			invalid.GetValue(), invalid.GetFlag().Name, invalid.Unwrap())
	}
	return err
}

func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func unknown(fs *pflag.FlagSet, name string) error {
	var names []string
	fs.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if near := spell.Nearest(name, names); near != "" {
		return fmt.Errorf("unknown flag -%s (did you mean -%s?)", name, near)
	}
	return fmt.Errorf("unknown flag -%s", name)
}

// Usage lists the flags of fs, one to a line, each with one dash.
func Usage(fs *pflag.FlagSet) string {
	// Flags, and the lines that continue them, both move five columns left.
	return strings.NewReplacer("\n      --", "\n  -", "\n       ", "\n  ").Replace("\n" + fs.FlagUsagesWrapped(104))[1:]
}
