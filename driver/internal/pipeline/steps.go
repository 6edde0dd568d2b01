package pipeline

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/gopass"
	"github.com/graft/graft/driver/internal/process"
)

// A StepFlag is a flag that adds a step to the chain.
type StepFlag struct {
	Kind StepKind
	Text string

	Ready chain.Step // if set, the step itself, which a command has made
}

// A StepKind tells those flags apart.
type StepKind uint8

// The kinds of step.
const (
	PassStep StepKind = iota // -pass
	PPXStep                  // -ppx
	JSONStep                 // -pass-json
)

// makeChain returns the chain that the flags describe.
func (c *Config) makeChain(ctx context.Context) (chain.Chain, error) {
	var steps chain.Chain
	for _, flag := range c.Steps {
		step, err := c.makeStep(ctx, flag)
		if err != nil {
			return nil, err
		}
		words, isProcess := chain.Supervise(step, c.Guard)
		if isProcess {
			c.Writer.ProtectCommand(words)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (c *Config) makeStep(ctx context.Context, flag StepFlag) (chain.Step, error) {
	if flag.Ready != nil {
		return flag.Ready, nil
	}
	switch flag.Kind {
	case PPXStep:
		return chain.Shell(c.Timeout, flag.Text), nil
	case JSONStep:
		return chain.JSONFilter(c.Timeout, flag.Text), nil
	default:
		return c.passStep(ctx, flag.Text)
	}
}

// IsPath reports whether the first word of a -pass is a path, and not the name of a linked-in pass.
func IsPath(name string) bool { return filepath.Base(name) != name || name == "." }

// passStep returns the step for a value of -pass: a linked-in pass, Go source or an executable.
func (c *Config) passStep(ctx context.Context, text string) (chain.Step, error) {
	words, err := shellquote.Split(text)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("the quotes in -pass %q do not match", text)
	}
	name, args := words[0], words[1:]
	if !IsPath(name) {
		pass, err := c.Reader.Passes.Find(name)
		if err != nil {
			return nil, err
		}
		return chain.Linked(pass, args...)
	}
	if gopass.IsSource(name) {
		built, err := gopass.Build(ctx, c.Guard, name)
		if err != nil {
			return nil, fmt.Errorf("pass %s cannot be built: %w", name, err)
		}
		if dir, err := os.Getwd(); err == nil && name == "." {
			name = filepath.Base(dir) // for messages
		}
		c.Writer.ProtectSources(built.Files)
		return chain.NamedExecutable(name, c.Timeout, process.Command{Path: built.Executable, Args: args}), nil
	}
	if _, err := exec.LookPath(name); err != nil {
		err = fmt.Errorf("pass %s cannot be run: %w", name, files.RootCause(err))
		if name != text && files.Exists(text) {
			err = fmt.Errorf("%w\nThe value of -pass is split into words, so quote the path inside it: -pass \"%s\"",
				err, shellquote.Join(text))
		}
		return nil, err
	}
	return chain.Executable(c.Timeout, name, args...), nil
}
