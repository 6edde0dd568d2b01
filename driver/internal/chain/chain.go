// Package chain parses a file and sends its tree through passes, in this process or in others.
//
// Package driver gives its types to users under aliases, so each exported field and method
// here is public. What only the command line needs is a function.
package chain

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/mapper"
)

// A Step is one pass of a [Chain], with its arguments. It may be given several
// units at once.
type Step interface {
	// Name is what messages call the pass.
	Name() string
	// Rewrite returns the new tree, which is u.Tree itself if nothing changed. What
	// the pass has to say about the program goes into the tree as error nodes; an
	// error means that the pass broke down.
	Rewrite(ctx context.Context, u *Unit) (*ast.File, error)
}

// A Chain is a list of passes, which run in order.
type Chain []Step

// Run sends u through the chain, and leaves the result in u.Tree. Errors that
// passes find in the program do not stop the chain: they stay in the tree, and
// u.Errors lists them. Run fails if a pass breaks down or returns a malformed
// tree, with diagnostics that name the pass, or if ctx is done. It leaves no
// process or temporary file behind. The passes' warnings are in u.Session.
func (c Chain) Run(ctx context.Context, u *Unit) error { return RunWatched(ctx, c, u, nil) }

// RunWatched is [Chain.Run], and tells watch of each step unless that is nil.
func RunWatched(ctx context.Context, c Chain, u *Unit, watch func(history.Stage)) error {
	defer func() { u.wire = wireTree{} }()
	for _, step := range c {
		before, start := u.Tree, time.Now()
		tree, err := step.Rewrite(ctx, u)
		elapsed := time.Since(start)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err == nil {
			err = u.accept(step, tree)
		}
		stage := history.Stage{Pass: step.Name(), Before: before, After: tree, Time: elapsed, Errors: u.Errors}
		if err != nil {
			stage.After, stage.Errors = nil, blame(step, before, err)
		}
		if watch != nil {
			stage.Retry = retry(step, u)
			watch(stage)
		}
		if err != nil {
			return stage.Errors
		}
	}
	return nil
}

// accept makes tree, which step has returned, the tree of u if it is well formed.
func (u *Unit) accept(step Step, tree *ast.File) error {
	if _, external := step.(*external); !external {
		u.wire = wireTree{} // the step may have changed the cookies, if not the tree
	}
	if tree == u.Tree {
		return nil
	}
	hasExtensions, err := host.Verify(step.Name(), u.Tree, tree)
	if err != nil {
		return err
	}
	var errs ast.Diagnostics
	if hasExtensions {
		errs = errorsAfter(step, u, tree)
	}
	u.Tree, u.Errors = tree, errs
	return nil
}

// blame makes err the fault of step. An error that is no diagnostic yet is the
// rest of a sentence that starts with the pass's name.
func blame(step Step, f *ast.File, err error) ast.Diagnostics {
	list := Diagnostics(err)
	if list == nil {
		list = ast.Diagnostics{ast.Errorf(ast.Loc{}, "Pass %s %v.", step.Name(), err)}
	}
	for _, d := range list {
		d.Pass = step.Name()
		if d.Loc.IsNone() {
			d.Loc = WholeFile(f.Name)
		}
	}
	return list
}

// errorsAfter lists the error nodes in tree, which step made of u.Tree. Rewriters
// written in OCaml do not sign their errors, so the new ones get the step's name.
func errorsAfter(step Step, u *Unit, tree *ast.File) ast.Diagnostics {
	errs := mapper.Errors(tree)
	if len(errs) == 0 {
		return nil
	}
	earlier := u.Errors
	if earlier == nil {
		earlier = mapper.Errors(u.Tree)
	}
	owners := make(map[string]string, len(earlier))
	for _, d := range earlier {
		owners[d.Error()] = d.Pass
	}
	for _, d := range errs {
		if owner, known := owners[d.Error()]; known {
			d.Pass = owner
		} else if d.Pass == "" {
			d.Pass = step.Name()
		}
	}
	return errs
}

// Linked returns the step that runs p in this process. It fails if p does not
// take these arguments.
func Linked(p *mapper.Pass, args ...string) (Step, error) {
	instance, err := p.Start(args)
	if err != nil {
		return nil, err
	}
	return linked{instance}, nil
}

type linked struct{ instance *mapper.Instance }

func (l linked) Name() string { return l.instance.Pass.Name }

func (l linked) Rewrite(_ context.Context, u *Unit) (*ast.File, error) {
	return l.instance.Rewrite(u.Tree, &u.Session)
}

// IsGlue reports whether step is the driver's own, and only serves the steps around it.
func IsGlue(step Step) bool {
	_, ok := step.(interface{ Glue() })
	return ok
}

// MayDerive reports whether step has a deriver, or is of a kind that does not tell.
func MayDerive(step Step) bool {
	l, inProcess := step.(linked)
	return !inProcess || len(new(mapper.Session).Host().Derivers(l.instance.Pass)) > 0
}

// retry returns the [history.Stage.Retry] of a step that has run on u.
func retry(step Step, u *Unit) func(*ast.File) *ast.File {
	if _, inProcess := step.(linked); !inProcess {
		return nil
	}
	return func(tree *ast.File) *ast.File {
		session := mapper.Session{
			ToolName: u.Session.ToolName,
			Version:  u.Session.Version,
			Cookies:  maps.Clone(u.Session.Cookies),
		}
		tree, _ = step.Rewrite(context.Background(), &Unit{Tree: tree, Session: session})
		return tree
	}
}

// WithGuest returns c with the pass of in's language first, unless it is there already.
func WithGuest(c Chain, in Input) (Chain, error) {
	if in.Guest == nil || slices.ContainsFunc(c, func(s Step) bool { return s.Name() == in.Guest.Name }) {
		return c, nil
	}
	step, err := Linked(in.Guest)
	return append(Chain{step}, c...), err
}

// Diagnostics returns those that err holds, if any.
func Diagnostics(err error) ast.Diagnostics {
	if list, ok := errors.AsType[ast.Diagnostics](err); ok {
		return list
	}
	if d, ok := errors.AsType[*ast.Diagnostic](err); ok {
		return ast.Diagnostics{d}
	}
	return nil
}
