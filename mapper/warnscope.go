package mapper

import (
	"cmp"
	"math"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/typing/warning"
)

// This file finds what [@warning] and [@warnerror] say at the place of each warning.
//
// A pass warns at a location, and not at a node, so scopes are ranges of the source: an
// attribute covers its node, and a floating one the rest of the structure that it is in.
// These ranges nest. One sweep over the ranges and the warnings, in the order of the
// source, keeps a stack of the ranges that are open, each with the settings inside it.

const (
	turnedOn  = "+22"
	turnedOff = "-22"
)

// A region is a range of the source, with the attribute that covers it or the warning
// that is about it.
type region struct {
	start, end int
	attr       *ast.Attribute
	warning    *Warning
}

// A scope is the settings up to an offset. The compiler's flags are not known here, so
// there is one for flags that turn everything on, and one for flags that turn it off.
type scope struct {
	end             int
	fromOn, fromOff warning.Settings
}

// applyScopes fills in what the attributes of a pass's input say of its warnings.
func applyScopes(warnings []Warning, input, result *ast.File) {
	finder := regionFinder{kept: map[int]bool{}, files: map[string]bool{}}
	for n := range ast.All[ast.Node](result) {
		if attr := ast.Floating(n); attr != nil {
			finder.kept[attr.Loc.Start().Offset()] = true
		}
	}
	finder.visit(input, math.MaxInt)
	regions, top := finder.regions, endOfHeading(input)
	for i := range warnings {
		loc := warnings[i].Loc
		r := region{start: loc.Start().Offset(), end: loc.End().Offset(), warning: &warnings[i]}
		if r.end <= 0 || !finder.files[loc.Start().Line().File] { // about the whole file, or another one
			r.start, r.end = top, math.MaxInt
		}
		regions = append(regions, r)
	}
	slices.SortStableFunc(regions, func(a, b region) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
	})
	open := []scope{{end: math.MaxInt}}
	_ = open[0].fromOn.Enable("@22") // well formed
	for _, r := range regions {
		for open[len(open)-1].end < r.end {
			open = open[:len(open)-1]
		}
		s := open[len(open)-1]
		if r.warning != nil {
			s.describe(r.warning)
			continue
		}
		s.end = r.end
		s.fromOn.Obey(r.attr)
		s.fromOff.Obey(r.attr)
		open = append(open, s)
	}
}

// describe sets in w what holds whatever the flags are.
func (s *scope) describe(w *Warning) {
	decided := func(fromOn, fromOff bool) string {
		switch {
		case fromOff:
			return turnedOn
		case !fromOn:
			return turnedOff
		}
		return ""
	}
	staysOn, staysFatal := s.fromOn.Active(warning.Preprocessor)
	goesOn, goesFatal := s.fromOff.Active(warning.Preprocessor)
	w.Enabled, w.Fatal = decided(staysOn, goesOn), decided(staysFatal, goesFatal)
}

// A regionFinder collects the regions of the attributes that set warnings.
type regionFinder struct {
	regions []region
	files   map[string]bool // that the locations name

	// kept has the offsets of the floating attributes in the pass's result. One that the
	// pass dropped, as in a branch of optcomp that is not taken, has no effect.
	kept map[int]bool
}

// visit adds the regions in n. The node around n ends at the offset limit.
func (f *regionFinder) visit(n ast.Node, limit int) {
	loc := n.Location()
	if attr := ast.Floating(n); attr != nil && setsWarnings(attr) && f.kept[attr.Loc.Start().Offset()] {
		f.regions = append(f.regions, region{start: attr.Loc.Start().Offset(), end: limit, attr: attr})
	}
	_, isExtension := n.(*ast.Extension) // whose location is that of its name
	_, isFile := n.(*ast.File)
	if !loc.IsNone() && !isExtension && !isFile {
		f.files[loc.Start().Line().File] = true
		limit = loc.End().Offset()
	}
	// A node's location may leave out its attributes, which a pass may warn about too.
	start, end := loc.Start().Offset(), limit
	for _, attr := range n.Attributes() {
		end = max(end, attr.Loc.End().Offset())
	}
	for _, attr := range n.Attributes() {
		if setsWarnings(attr) && !loc.IsNone() {
			f.regions = append(f.regions, region{start: start, end: end, attr: attr})
		}
	}
	ast.Inspect(n, func(child ast.Node) bool {
		if child != n {
			f.visit(child, limit)
		}
		return child == n
	})
}

// setsWarnings reports whether attr is a setting that the user wrote. One that a pass made
// is for the generated code, although it has the location of what that was made from.
func setsWarnings(attr *ast.Attribute) bool {
	return warning.IsSetting(attr) && attr.Loc.Start().Offset() < attr.Name.Loc.Start().Offset()
}

// endOfHeading returns the offset after the floating attributes that f starts with.
func endOfHeading(f *ast.File) (end int) {
	heading := true
	ast.Inspect(f, func(n ast.Node) bool {
		if n == ast.Node(f) {
			return true
		}
		if attr := ast.Floating(n); attr != nil && heading {
			end = max(end, attr.Loc.End().Offset())
		} else if loc := n.Location(); !loc.IsGhost() && !loc.IsNone() {
			heading = false
		}
		return false
	})
	return end
}
