package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/driver/internal/gopass"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/mapper"
)

// A stepMaker turns one flag into a step, once all the flags are known.
type stepMaker func(context.Context, *cli) (Step, error)

// chain returns the chain that the flags describe.
func (c *cli) chain(ctx context.Context) (Chain, error) {
	var chain Chain
	for _, maker := range c.steps {
		step, err := maker(ctx, c)
		if err != nil {
			return nil, err
		}
		switch step := step.(type) {
		case *external:
			step.guard, step.remembers = &c.guard, true
			c.protectCommand(step.words)
		case *filter:
			step.guard = &c.guard
			c.protectCommand(shellWords(step.name))
		}
		if _, inProcess := step.(linked); !inProcess {
			c.guard.Prepare()
		}
		chain = append(chain, step)
	}
	return chain, nil
}

func (c *cli) ppxStep(_ context.Context, command string) (Step, error) {
	return Shell(c.timeout, command), nil
}

func (c *cli) jsonStep(_ context.Context, command string) (Step, error) {
	return JSONFilter(c.timeout, command), nil
}

func (c *cli) passStep(ctx context.Context, text string) (Step, error) {
	words, err := shellquote.Split(text)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("the quotes in -pass %q do not match", text)
	}
	name, args := words[0], words[1:]
	if filepath.Base(name) == name && name != "." {
		pass, err := c.findPass(name)
		if err != nil {
			return nil, err
		}
		return Linked(pass, args...)
	}
	if gopass.IsSource(name) {
		built, err := gopass.Build(ctx, &c.guard, name)
		if err != nil {
			return nil, fmt.Errorf("pass %s cannot be built: %w", name, err)
		}
		if dir, err := os.Getwd(); err == nil && name == "." {
			name = filepath.Base(dir) // for messages
		}
		for _, path := range built.Files {
			c.policy.Read(path, "a pass is built from")
		}
		return executable(name, c.timeout, built.Executable, args), nil
	}
	if _, err := exec.LookPath(name); err != nil {
		err = fmt.Errorf("pass %s cannot be run: %w", name, rootCause(err))
		if name != text && exists(text) {
			err = fmt.Errorf("%w\nThe value of -pass is split into words, so quote the path inside it: -pass \"%s\"", err, shellquote.Join(text))
		}
		return nil, err
	}
	return Executable(c.timeout, name, args...), nil
}

// findPass returns the linked-in pass called name. Of two, the later one wins, so
// that a custom driver can replace a built-in pass.
func (c *cli) findPass(name string) (found *mapper.Pass, _ error) {
	names := make([]string, len(c.passes))
	for i, p := range c.passes {
		names[i] = p.Name
		if p.Name == name {
			found = p
		}
	}
	if found != nil {
		return found, nil
	}
	hint := spell.Hint(name, names)
	if exists(name) {
		hint = "To run the file or folder of that name, write -pass ./" + name
	} else if path, err := exec.LookPath(name); err == nil && hint == "" {
		hint = "To run the program of that name, write -pass " + path
	}
	return nil, fmt.Errorf("there is no pass called %q\n%s", name, cmp.Or(hint, "Run 'graft passes' for the list"))
}
