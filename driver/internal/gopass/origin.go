package gopass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/graft/graft/driver/internal/cache"
)

// modulePath is the path of graft's module.
const modulePath = "github.com/graft/graft"

// An Origin is where the running executable's copy of graft came from.
type Origin struct {
	Version string // empty if none is recorded
	sum     string // of that version, if it was downloaded
	dir     string // its sources, if they are still there
}

// Self returns the origin of this executable's graft, which is not its main module
// in a custom driver.
func Self() (o Origin) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == modulePath && m.Replace == nil && m.Version != "(devel)" {
				o.Version, o.sum = m.Version, m.Sum
			}
		}
	}
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		root := filepath.Join(filepath.Dir(file), "..", "..", "..")
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			o.dir = root
		}
	}
	return o
}

// requirement returns the lines of a go.mod that depend on this very graft: its
// checkout if it was built in one, or else its version.
func (o Origin) requirement() string {
	if o.dir != "" && o.sum == "" {
		return fmt.Sprintf("require %s v0.0.0\n\nreplace %[1]s => %q\n", modulePath, filepath.ToSlash(o.dir))
	}
	return fmt.Sprintf("require %s %s\n", modulePath, cmp.Or(strings.TrimSuffix(o.Version, "+dirty"), "latest"))
}

// identity returns a text that differs for grafts that a pass would be built against differently.
func (o Origin) identity() string {
	if o.dir != "" || o.sum != "" {
		return o.requirement()
	}
	self, _ := os.Executable() // the requirement may not name one version
	return o.requirement() + cache.Stamp(self)
}

// initModule makes dir a module that depends on o, and on what its package pkg imports. It
// needs no network if what built o is still in Go's module cache.
func (o Origin) initModule(ctx context.Context, dir, name, pkg string) error {
	var sums []byte
	var env []string
	if o.dir != "" {
		sums, _ = os.ReadFile(filepath.Join(o.dir, "go.sum")) // go fetches what is missing
	}
	if o.sum != "" {
		// The sum pins the version, which no public database knows if the repository is private.
		sums = fmt.Appendf(sums, "%s %s %s\n", modulePath, o.Version, o.sum)
		env = append(env, "GONOSUMDB="+modulePath)
	}
	goMod := fmt.Appendf(nil, "module %s\n\ngo 1.26.0\n\n%s", name, o.requirement())
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
	if err == nil {
		// Unlike "go mod tidy", this does not fetch the tests' needs of every dependency.
		env = append(env, "GOWORK=off")
		_, err = runGo(ctx, dir, env, "list", "-mod=mod", "-buildvcs=false", "-test", "-deps", pkg)
	}
	return err
}
