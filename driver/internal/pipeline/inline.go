package pipeline

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/inline"
)

// checkInline compares the blocks of [@@deriving_inline …] in u with what the chain derives.
// If any is out of date, it sets j.Corrected or returns an error, as [Pipeline.Corrects] says.
// To a chain that has no deriver, they are ordinary code.
func (p *Pipeline) checkInline(ctx context.Context, u *chain.Unit, j *files.Job) (ast.Diagnostics, error) {
	if !bytes.Contains(j.Data, []byte(inline.Attribute)) {
		return nil, nil
	}
	derivers := slices.DeleteFunc(slices.Clone(p.steps), func(s chain.Step) bool { return !chain.MayDerive(s) })
	if !slices.ContainsFunc(derivers, func(s chain.Step) bool { return !chain.IsGlue(s) }) {
		return nil, nil
	}
	source := u.Tree
	probe, errs := inline.NewProbe(source)
	if u.Session.ToolName == "merlin" || u.Session.ToolName == "ocamldep" { // they want the code as it stands
		u.Tree = inline.Dissolve(source, nil)
		return nil, nil
	}
	if probe.IsEmpty() {
		return errs, nil
	}

	// The probe shares the session, so that the attributes which derivers read count as used.
	trial := &chain.Unit{Tree: probe.Tree, Session: u.Session, Log: u.Log}
	trial.Session.Cookies = maps.Clone(u.Session.Cookies)
	if err := derivers.Run(ctx, trial); err != nil {
		return nil, err
	}
	result := p.judgeBlocks(trial, probe)
	*trial.Session.Host().Mode() = *u.Session.Host().Mode()
	trial.Session.Cookies = u.Session.Cookies
	trial.Session.Warnings = u.Session.Warnings
	u.Session = trial.Session

	if !p.Edits {
		u.Tree = inline.Dissolve(source, result.foreign)
	}
	errs = append(errs, result.errs...)
	if len(result.stale) > 0 && p.Corrects && chain.IsSource(j.Input) {
		j.Corrected = inline.Apply(j.Data, result.stale)
		return errs, nil
	}
	for _, c := range result.stale {
		stale := ast.Errorf(c.Loc(), "The code between this attribute and [@@@end] is out of date.")
		errs = append(errs, stale.Notef(ast.Loc{}, "To write it anew, run graft on the source with -in-place."))
	}
	return errs, nil
}

// A verdict sorts the blocks that are not up to date.
type verdict struct {
	stale   []*inline.Correction
	foreign []*inline.Block // have a deriver that is left to another rewriter
	errs    ast.Diagnostics
}

// judgeBlocks reads what the derivers have made of a probe.
func (p *Pipeline) judgeBlocks(trial *chain.Unit, probe *inline.Probe) (v verdict) {
	session := trial.Session.Host()
	mayServeSilently := session.Mode().Foreign && !session.Mode().KnowsDerivers
	for _, answer := range probe.Answers(trial.Tree) {
		errs := answer.Errors(trial.Errors)
		unknown := session.Leftovers(answer.Unserved, p.Reader.Passes)
		switch {
		case len(errs) > 0:
			v.errs = append(v.errs, errs...)
		case len(unknown) > 0 && (p.Last || p.Corrects):
			v.errs = append(v.errs, unknown...)
		case len(unknown) > 0 || mayServeSilently && len(answer.Unserved.Items) > 0:
			v.foreign = append(v.foreign, answer.Block)
		default:
			correction, err := answer.Correction(trial.Session.Version)
			v.errs = append(v.errs, chain.Diagnostics(err)...)
			if correction != nil {
				v.stale = append(v.stale, correction)
			}
		}
	}
	return v
}
