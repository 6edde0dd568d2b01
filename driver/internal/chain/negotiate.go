package chain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/cache"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/internal/base/atomicfile"
)

// negotiate runs the pass on u's tree, in the unit's version of OCaml if the pass
// takes that, and else in the newest that it does. Nothing in the -ppx protocol
// tells a wrong version from any other failure, so empty trees are offered to find
// out. Only the messages of the attempt that counts are shown.
func (e *external) negotiate(ctx context.Context, u *Unit) ([]byte, error) {
	wanted := u.Session.Version.OrDefault()
	if v, known := e.versions.lookup(wanted); known {
		return e.offer(ctx, u, v, u.log())
	}
	guess := e.recall(u, wanted)
	var messages bytes.Buffer
	output, err := e.offer(ctx, u, guess, &messages)
	if refused(err) {
		if v := e.versions.find(ctx, wanted, func() ast.Version { return e.search(ctx, u, wanted) }); v != guess {
			return e.offer(ctx, u, v, u.log())
		}
	}
	_, _ = messages.WriteTo(u.log())
	return output, err
}

// refused reports whether a pass ran and chose to fail. A timeout or a crash is
// never a matter of versions.
func refused(err error) bool {
	// From 126 up, it is a shell that tells of a missing command or of a signal.
	exit, ok := errors.AsType[process.ExitError](err)
	return ok && exit.Exited() && (exit.ExitCode() < 126 || exit.ExitCode() > 128+64)
}

// search returns the version to use in place of wanted: the first for which the pass
// takes an empty tree, trying wanted and then the newest. A pass that takes none is
// broken, as by a bad argument. It says why only in a version that it can read, so
// that is the first in which it does not complain of the version.
func (e *external) search(ctx context.Context, u *Unit, wanted ast.Version) ast.Version {
	others := slices.DeleteFunc(ast.Versions(), func(v ast.Version) bool { return v == wanted })
	empty := &Unit{Tree: &ast.File{Name: u.Tree.Name, Interface: u.Tree.Interface}, Session: u.Session}
	var readable ast.Version
	for _, v := range slices.Backward(append(others, wanted)) {
		var messages strings.Builder
		_, err := e.offer(ctx, empty, v, &messages)
		if err == nil {
			e.remember(wanted, v)
			return v
		}
		if !refused(err) {
			break
		}
		if readable == 0 && !strings.Contains(messages.String(), "version") {
			readable = v
		}
	}
	return cmp.Or(readable, wanted)
}

// A versionMemo holds the version that a pass is given in place of each that is
// wanted, so that files which go through it at once share one search.
type versionMemo struct {
	mu    sync.Mutex
	found map[ast.Version]ast.Version
}

func (m *versionMemo) lookup(wanted ast.Version) (ast.Version, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	v, known := m.found[wanted]
	return v, known
}

func (m *versionMemo) find(ctx context.Context, wanted ast.Version, search func() ast.Version) ast.Version {
	m.mu.Lock()
	defer m.mu.Unlock()
	v, known := m.found[wanted]
	if !known {
		v = search()
		if ctx.Err() == nil {
			if m.found == nil {
				m.found = map[ast.Version]ast.Version{}
			}
			m.found[wanted] = v
		}
	}
	return v
}

// recall returns the version to try first: what an earlier run found, or else
// wanted. The pass may have changed since in ways that graft cannot see. If it now
// refuses that version, there is a new search. If it now takes a newer one too,
// that matters only to a tree with syntax that the older lacks, so such a tree is
// not trusted to the cache.
func (e *external) recall(u *Unit, wanted ast.Version) ast.Version {
	text, _ := os.ReadFile(e.cacheEntry(wanted))
	if v, err := ast.ParseVersion(string(text)); err == nil && fits(u.Tree, v) {
		return v
	}
	return wanted
}

// remember tells later runs what a search found. A cache that cannot be written
// only costs them time.
func (e *external) remember(wanted, found ast.Version) {
	switch entry := e.cacheEntry(wanted); {
	case entry == "":
	case found == wanted:
		_ = os.Remove(entry)
	case os.MkdirAll(filepath.Dir(entry), 0o777) == nil:
		_ = atomicfile.Write(entry, []byte(found.String()), 0o666)
	}
}

// cacheEntry returns the file for this command as its programs are now, or "".
func (e *external) cacheEntry(wanted ast.Version) string {
	if !e.remembers {
		return ""
	}
	key := []string{wanted.String(), os.Getenv("PATH")}
	for i, word := range e.words {
		file := word
		if i == 0 {
			file, _ = exec.LookPath(word)
		}
		key = append(key, word, cache.Stamp(file))
	}
	entry, _ := cache.Path("versions", key...)
	return entry
}

// fits reports whether OCaml v has all of the syntax in f.
func fits(f *ast.File, v ast.Version) bool {
	_, err := codec.Encode(f, v)
	return err == nil
}
