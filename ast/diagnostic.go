package ast

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Diagnostic is an error at a place in the source.
type Diagnostic struct {
	Loc     Loc
	Message string
	Notes   []Note
	Pass    string // the name of the pass that reported or caused it, if any
}

// A Note adds to a [Diagnostic]. A hint has the zero Loc.
type Note struct {
	Loc     Loc
	Message string
}

// Errorf returns a diagnostic at loc.
func Errorf(loc Loc, format string, args ...any) *Diagnostic {
	return &Diagnostic{Loc: loc, Message: fmt.Sprintf(format, args...)}
}

// Notef adds a note to d, and returns d.
func (d *Diagnostic) Notef(loc Loc, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{loc, fmt.Sprintf(format, args...)})
	return d
}

// Error returns d's place and message, without its notes.
func (d *Diagnostic) Error() string {
	if d.Loc == (Loc{}) {
		return d.Message
	}
	return d.Loc.String() + ": " + d.Message
}

// Diagnostics is a list of errors that is itself an error.
type Diagnostics []*Diagnostic

// Error returns one line for each diagnostic.
func (list Diagnostics) Error() string {
	lines := make([]string, len(list))
	for i, d := range list {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As find a [Diagnostic] in the list.
func (list Diagnostics) Unwrap() []error {
	errs := make([]error, len(list))
	for i, d := range list {
		errs[i] = d
	}
	return errs
}

// Err returns the list as an error, or nil if it is empty.
func (list Diagnostics) Err() error {
	if len(list) == 0 {
		return nil
	}
	return list
}

// Sort puts the list in source order.
func (list Diagnostics) Sort() {
	slices.SortStableFunc(list, func(a, b *Diagnostic) int {
		return cmp.Compare(a.Loc.Start().Offset(), b.Loc.Start().Offset())
	})
}
