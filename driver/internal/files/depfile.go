package files

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/internal/base/atomicfile"
	"github.com/graft/graft/internal/base/userpath"
)

// A Depfile collects what the outputs of a run depend on, to write it as rules for make.
type Depfile struct {
	Path   string // -depfile; empty if none is wanted
	Target string // -dep-target

	mu      sync.Mutex
	outputs []string         // of each source, unless all make one output
	shared  []string         // the files of the passes
	ofJob   map[int][]string // by the index of a source
}

// addShared records files that every output depends on.
func (d *Depfile) addShared(paths ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.shared = append(d.shared, paths...)
}

// NoteRead records that the passes have read some files for j. No output may replace those.
func (w *Writer) NoteRead(j *Job, paths []string) {
	w.protectRead(paths, "a pass reads")
	d := &w.Depfile
	if d.Path == "" {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ofJob == nil {
		d.ofJob = map[int][]string{}
	}
	for _, in := range chain.Files(j.Input) {
		if in.Name != chain.StandardInput {
			w.policy.Input(in.Name)
			d.ofJob[j.Index] = append(d.ofJob[j.Index], in.Name)
		}
	}
	d.ofJob[j.Index] = append(d.ofJob[j.Index], paths...)
}

// CheckDepfile fails if the flags for a depfile make no sense.
func (w *Writer) CheckDepfile() error {
	switch d := &w.Depfile; {
	case d.Path == "" && d.Target != "":
		return errors.New("-dep-target needs -depfile")
	case d.Path != "" && d.Target == "" && (w.Path == "" || w.Path == "-"):
		return errors.New("-depfile needs a target for its rule: give -o, or -dep-target")
	}
	return nil
}

// WriteDepfile writes the depfile, if one is wanted. Each dependency also gets a rule that is
// empty, so that make goes on when that file is gone.
func (w *Writer) WriteDepfile(ctx context.Context) error {
	d := &w.Depfile
	if d.Path == "" {
		return nil
	}
	for _, output := range append([]string{w.Path, d.Target}, d.outputs...) {
		if output != "" && userpath.Real(output) == userpath.Real(d.Path) {
			return fmt.Errorf("the depfile would overwrite the output %s", output)
		}
	}
	if self, err := os.Executable(); err == nil { // which holds the linked-in passes
		w.ProtectSources([]string{self})
	}
	var text makefile
	all := map[string]bool{}
	rules := d.rules(w.Path)
	for _, target := range slices.Sorted(maps.Keys(rules)) {
		var needs []string
		for _, path := range slices.Concat(rules[target], d.shared) {
			needs = append(needs, userpath.Clean(path))
		}
		slices.Sort(needs)
		isTarget := func(path string) bool { return path == userpath.Clean(target) }
		needs = slices.DeleteFunc(slices.Compact(needs), isTarget)
		text.rule(target, needs)
		for _, path := range needs {
			all[path] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		text.rule(path, nil)
	}
	if text.err != nil {
		return text.err
	}
	return w.WriteFile(ctx, d.Path, 0o666, atomicfile.Bytes(text.data))
}

// rules returns the files of each target's own sources. Output is the value of -o.
func (d *Depfile) rules(output string) map[string][]string {
	rules := map[string][]string{}
	for i, paths := range d.ofJob {
		target := output
		if d.Target != "" {
			target = d.Target
		} else if d.outputs != nil {
			target = d.outputs[i]
		}
		rules[target] = append(rules[target], paths...)
	}
	return rules
}

// A makefile is the text of some rules.
type makefile struct {
	data []byte
	err  error // for a path that make has no way to write
}

func (m *makefile) rule(target string, needs []string) {
	m.data = append(m.data, strings.ReplaceAll(m.escape(target), "%", `\%`)+":"...)
	for _, path := range needs {
		m.data = append(m.data, " \\\n  "+m.escape(path)...)
	}
	m.data = append(m.data, '\n')
}

func (m *makefile) escape(path string) string {
	volume := filepath.ToSlash(filepath.VolumeName(path))
	rest := filepath.ToSlash(path[len(volume):])
	if i := strings.IndexAny(rest, "\n\r\t\\;=|"); i >= 0 {
		m.err = fmt.Errorf("a depfile cannot name %q, since make has no way to write its %q", path, rest[i])
	}
	var escaped strings.Builder
	for _, c := range []byte(rest) {
		switch c {
		case ' ', '#', ':':
			escaped.WriteByte('\\')
		case '$':
			escaped.WriteByte('$')
		}
		escaped.WriteByte(c)
	}
	return volume + escaped.String()
}
