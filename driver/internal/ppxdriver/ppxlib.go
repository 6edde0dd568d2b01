package ppxdriver

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/process"
)

// This file shares a tree with ppxlib's rewriters. They run once, before the late passes. So
// they get their extensions as the user wrote them, a type that ppx_import has filled in is
// there for our derivers, and what they generate may use our syntax. They see each
// [@@deriving] whole, since some look at the other names in it, and are told to pass over ours.

const ppxlibName = "ppxlib"

// A ppxlibStep runs the driver as ppxlib's: the copy that it has left waiting, or else a new process.
type ppxlibStep struct{ *run }

func (ppxlibStep) Name() string { return ppxlibName }

func (s ppxlibStep) Rewrite(ctx context.Context, u *chain.Unit) (*ast.File, error) {
	args := slices.Concat(
		[]string{"-as-ppx", "-graft-derivers", strings.Join(s.otherDerivers(u), ",")},
		s.forPpxlib,
		s.maskFlag("-apply", s.apply),
		s.maskFlag("-dont-apply", s.dontApply),
		[]string{"-no-check"}, // it would report the syntax of the late passes
	)
	driver := process.Command{Path: s.Path, Args: args, Standby: s.standby}
	step := chain.NamedExecutable(ppxlibName, s.config.Timeout, driver)
	chain.Supervise(step, s.config.Guard)
	mode := u.Session.Host().Mode()
	mode.KnowsDerivers = !mode.Foreign // unless the user has named another rewriter with -pass
	tree, err := step.Rewrite(ctx, u)
	if err != nil {
		return nil, err
	}
	return renameExtensions(tree, func(name string) string { return strings.TrimPrefix(name, hiddenPrefix) }), nil
}

// adoptStandby takes charge of the driver's waiting copy, if it has left one.
func (d *Driver) adoptStandby() (*process.Standby, error) {
	if d.Standby == nil {
		return nil, nil
	}
	if len(d.Standby) != 3 {
		return nil, fmt.Errorf("-standby takes three numbers, but got %d", len(d.Standby))
	}
	standby, err := process.Adopt(d.Standby[0], d.Standby[1], d.Standby[2])
	if err != nil {
		return nil, fmt.Errorf("the process of -standby cannot be used: %w", err)
	}
	return standby, nil
}

// maskFlag returns -apply or -dont-apply with those of names that are not of our passes.
func (r *run) maskFlag(flag string, names []string) []string {
	if names == nil {
		return nil
	}
	theirs := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(slices.Concat(r.early, r.late), func(p *linkedPass) bool { return p.isCalled(name) })
	})
	return []string{flag, strings.Join(theirs, ",")}
}

// otherDerivers lists the derivers that ppxlib must not complain of: ours, which its rewriters
// may ask for in what they generate, and any in the file, for which our error has better hints.
func (r *run) otherDerivers(u *chain.Unit) []string {
	var names []string
	for _, p := range r.late {
		names = append(names, u.Session.Host().Derivers(p.Pass)...)
	}
	for attr := range ast.All[*ast.Attribute](u.Tree) {
		for _, request := range requests(attr) {
			name := deriverName(request)
			names = append(names, name, strings.ReplaceAll(name, ".", "_")) // as ppx_deriving spells a path
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hiddenPrefix goes before the name of an extension that ppxlib's rewriters must not see.
const hiddenPrefix = "graft.hidden."

// prepareForPpxlib is the step before theirs. It asks for places, and hides each
// [%derive.NAME: t] that is not theirs, since ppx_deriving claims them all.
func (r *run) prepareForPpxlib(u *chain.Unit) *ast.File {
	return renameExtensions(askForPlaces(u.Tree, r.Derivers), func(name string) string {
		deriver, ok := strings.CutPrefix(name, "derive.")
		if ok && !slices.Contains(r.Derivers, deriver) {
			return hiddenPrefix + name
		}
		return name
	})
}

func renameExtensions(f *ast.File, rename func(name string) string) *ast.File {
	m := &ast.Mapper{OnExtension: func(m *ast.Mapper, ext *ast.Extension) *ast.Extension {
		if name := rename(ext.Name.Text); name != ext.Name.Text {
			ext = ast.Clone(ext)
			ext.Name.Text = name
		}
		return m.DefaultExtension(ext)
	}}
	return m.File(f)
}
