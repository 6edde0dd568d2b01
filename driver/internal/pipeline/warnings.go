package pipeline

import (
	"errors"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/typing/warning"
)

// WarningSettings returns the settings that -w and -warn-error make.
func (c *Config) WarningSettings() warning.Settings {
	settings := warning.Default()
	for _, change := range c.Warnings {
		_ = change(&settings) // it was tried when the flag was read
	}
	return settings
}

// Remark returns a warning in the form that package report prints.
func Remark(w warning.Warning) error {
	return &report.Remark{Loc: w.Loc, Title: w.Title(), Message: w.Message}
}

// tellWarnings prints the warnings that the passes left in u's session, but for those that
// are errors, which it returns. Under -as-ppx they stay: they go to the caller with the tree.
func (p *Pipeline) tellWarnings(u *chain.Unit, j *files.Job) (fatal ast.Diagnostics) {
	if len(u.Session.Warnings) == 0 || p.AsPPX && u.Session.ToolName != "" {
		return nil
	}
	var remarks []error
	for _, w := range u.Session.Warnings {
		settings := p.settings
		_ = errors.Join(settings.Enable(w.Enabled), settings.MakeFatal(w.Fatal)) // what is ill formed says nothing
		switch on, isError := settings.Active(warning.Preprocessor); {
		case on && isError:
			fatal = append(fatal, ast.Errorf(w.Loc, "%s", w.Message).
				Notef(ast.Loc{}, "This is warning 22 [preprocessor], which was made an error."))
		case on:
			shown := warning.Warning{Loc: w.Loc, Number: warning.Preprocessor, Message: w.Message}
			remarks = append(remarks, Remark(shown))
		}
	}
	u.Session.Warnings = nil
	if remarks != nil {
		p.messageStyle.Write(j.Stderr, errors.Join(remarks...), j.Text)
	}
	return fatal
}

// ObeyFloating makes the floating attributes of a phrase hold for the later phrases.
func (p *Pipeline) ObeyFloating(phrase []ast.Item) {
	for _, item := range phrase {
		if attr := ast.Floating(item); attr != nil {
			p.settings.Obey(attr)
		}
	}
}
