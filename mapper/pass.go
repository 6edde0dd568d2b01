package mapper

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/cmdline"
)

// A Pass rewrites trees. It knows nothing of its driver, and behaves the same in
// and out of process. Files may be rewritten in parallel, so state belongs in
// the closures of Setup.
type Pass struct {
	Name string // for -pass and for messages
	Doc  string // the first line is a summary

	// Rules apply to every file.
	Rules []Rule

	// Setup is for a pass with arguments or state. It runs once for each -pass
	// and declares the flags. Its result runs once for each file, after the flags
	// are parsed, and returns rules that follow Rules.
	Setup func(*pflag.FlagSet) func(*Context) []Rule

	// Operands names the arguments that are not flags, as in "OLD NEW", for the
	// usage message. Without it the pass takes none.
	Operands string

	// Validate, if set, checks the parsed flags and operands before any file is read.
	Validate func(*pflag.FlagSet) error

	// Language, if set, makes files with its suffix inputs to this pass.
	Language *Language

	// Command, if set, is a subcommand of the driver that has the pass's name.
	Command *Command
}

// An Instance is a [Pass] together with its arguments.
type Instance struct {
	Pass    *Pass
	perFile func(*Context) []Rule
}

// setUp returns an instance whose flags are yet to be parsed.
func (p *Pass) setUp() (*Instance, *pflag.FlagSet) {
	in, flags := &Instance{Pass: p}, cmdline.NewFlagSet(p.Name)
	if p.Setup != nil {
		in.perFile = p.Setup(flags)
	}
	return in, flags
}

// Start parses the pass's arguments.
func (p *Pass) Start(args []string) (in *Instance, err error) {
	defer p.recoverAs(&err, ast.Loc{})
	in, flags := p.setUp()
	err = cmdline.Parse(flags, args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return nil, errors.New(p.Usage())
	case err != nil:
	case p.Operands == "" && flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case p.Validate != nil:
		err = p.Validate(flags)
	}
	if err != nil {
		// Only the text: a diagnostic inside err would be shown without the words around it.
		return nil, fmt.Errorf("pass %s: %s", p.Name, err.Error())
	}
	return in, nil
}

// Usage describes the pass and its arguments.
func (p *Pass) Usage() string {
	_, flags := p.setUp()
	synopsis, details := p.Name, ""
	if flags.HasFlags() {
		synopsis, details = synopsis+" [flags]", "\nFlags:\n"+cmdline.Usage(flags)
	}
	if p.Operands != "" {
		synopsis += " " + p.Operands
	}
	return synopsis + "\n\n" + p.Doc + "\n" + details
}

// Rewrite runs the pass on one file, and returns f itself if nothing changed.
// What the pass reports stays in the tree as error nodes, which [Errors] lists;
// an error is returned only if the pass broke down. It is safe to rewrite several
// files at once, each with a session of its own.
func (in *Instance) Rewrite(f *ast.File, s *Session) (result *ast.File, err error) {
	defer in.Pass.recoverAs(&err, ast.Loc{})
	c, rules := in.begin(f, s)
	for len(rules) > 0 {
		var m *Mapper
		m, rules = nextPhase(c, f, rules)
		if m != nil {
			f = m.File(f)
		}
		if c.tooDeep {
			return nil, depthError(f)
		}
	}
	return c.finish(f), nil
}

func (in *Instance) rules(c *Context) []Rule {
	rules := in.Pass.Rules
	if in.perFile != nil {
		rules = append(slices.Clip(rules), in.perFile(c)...)
	}
	return rules
}
