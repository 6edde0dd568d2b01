// Package catalog finds the linked-in passes and guest languages by name and by suffix.
package catalog

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/mapper"
)

// Passes lists the linked-in passes. Of two with one name or suffix, the later one wins,
// so that a custom driver can replace a built-in pass.
type Passes []*mapper.Pass

// Find returns the pass called name.
func (passes Passes) Find(name string) (found *mapper.Pass, _ error) {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.Name
		if p.Name == name {
			found = p
		}
	}
	if found != nil {
		return found, nil
	}
	hint := spell.Hint(name, names)
	if _, err := os.Stat(name); err == nil {
		hint = "To run the file or folder of that name, write -pass ./" + name
	} else if path, err := exec.LookPath(name); err == nil && hint == "" {
		hint = "To run the program of that name, write -pass " + path
	}
	return nil, fmt.Errorf("there is no pass called %q\n%s", name, cmp.Or(hint, "Run 'graft passes' for the list"))
}

// Language returns the pass for a value of -lang, or nil if that is empty.
func (passes Passes) Language(name string) (*mapper.Pass, error) {
	if name == "" {
		return nil, nil
	}
	var names []string
	for _, p := range slices.Backward(passes) {
		if p.Language == nil {
			continue
		}
		if p.Name == name || p.Language.Suffix == "."+name {
			return p, nil
		}
		names = slices.Insert(names, 0, p.Name)
	}
	hint := "The languages are: " + cmp.Or(strings.Join(names, ", "), "none")
	return nil, fmt.Errorf("there is no language called %q\n%s", name, cmp.Or(spell.Hint(name, names), hint))
}

// LanguageOf returns the last pass that claims the suffix of path, or nil.
func (passes Passes) LanguageOf(path string) *mapper.Pass {
	for _, p := range slices.Backward(passes) {
		if p.Language != nil && strings.EqualFold(p.Language.Suffix, filepath.Ext(path)) {
			return p
		}
	}
	return nil
}
