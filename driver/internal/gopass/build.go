package gopass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/driver/internal/cache"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/internal/base/filelock"
)

// lockName is the file in an entry of the cache that is locked during a build.
const lockName = "lock"

// A Pass is the result of [Build].
type Pass struct {
	Executable string
	Files      []string // that it is built from, but for downloaded modules
}

// Build returns an executable for the pass at path, which is a main package or one
// that exports Pass. Outside any module, it is built against this graft. If sources with
// the same contents were built before, at any path, Build does not even run go.
func Build(ctx context.Context, guard *process.Guard, path string) (*Pass, error) {
	s, err := locate(path)
	if err != nil {
		return nil, err
	}
	entry, err := cache.Path("passes", s.key()...)
	if err != nil {
		return nil, err
	}
	pass := s.lookup(entry)
	if pass != nil {
		return pass, nil
	}
	err = guard.Do(ctx, func(ctx context.Context) (err error) {
		pass, err = s.buildOnce(ctx, entry)
		return err
	})
	return pass, err
}

// buildOnce adds a build to the entry. Of several grafts that want it at once, as under
// dune, one builds and the others wait.
func (s source) buildOnce(ctx context.Context, entry string) (*Pass, error) {
	folder, err := cache.Scratch(entry)
	if err != nil {
		return nil, err
	}
	b := &builder{source: s, scratch: filepath.Join(folder, "scratch")}
	defer func() {
		_ = os.RemoveAll(b.scratch)
		_ = os.Remove(folder) // unless it has an executable
	}()
	release, err := filelock.Acquire(ctx, filepath.Join(entry, lockName))
	if err != nil {
		return nil, err
	}
	defer release()
	if pass := s.lookup(entry); pass != nil {
		return pass, nil
	}
	if err := b.build(ctx, filepath.Join(folder, executableName)); err != nil {
		return nil, err
	}
	trim(filepath.Dir(entry))
	return s.built(folder, b.inputs), s.record(folder, b.inputs)
}

func (s source) built(folder string, inputs []input) *Pass {
	pass := &Pass{Executable: filepath.Join(folder, executableName)}
	for _, in := range inputs {
		if in.listing == "" {
			pass.Files = append(pass.Files, s.resolve(in.place))
		}
	}
	return pass
}

// A builder is one run of the go command over a pass.
type builder struct {
	source
	scratch string

	cwd     string   // where go runs
	operand string   // the file or "." that is the pass there
	env     []string // more settings for go
	flags   []string // for each go command, which override GOFLAGS
	inputs  []input  // as they were before go compiled them
}

func (b *builder) run(ctx context.Context, command string, args ...string) (string, error) {
	return runGo(ctx, b.cwd, b.env, slices.Concat([]string{command, "-buildvcs=false"}, b.flags, args)...)
}

func (b *builder) addFile(p place) { b.inputs = append(b.inputs, b.observe(input{place: p})) }

func (b *builder) addListing(dir place, listing string) {
	b.inputs = append(b.inputs, b.inputsOf(dir, listing)...)
}

func (b *builder) build(ctx context.Context, executable string) error {
	if len(b.ownFiles()) == 0 {
		return fmt.Errorf("%s has no Go files", b.dir)
	}
	if err := os.Mkdir(b.scratch, 0o777); err != nil {
		return err
	}
	b.cwd, b.operand = b.dir, b.target
	// A build tool's sandbox is made of symbolic links, which go would not embed.
	debug := strings.TrimSuffix("GODEBUG=embedfollowsymlinks=1,"+os.Getenv("GODEBUG"), ",")
	b.env = []string{"GOTMPDIR=" + b.scratch, "GOOS=", "GOARCH=", debug}
	if b.target == "." {
		b.addListing(place{atPass, "."}, goListing)
	} else {
		b.addFile(place{atPass, b.target})
	}
	enter := b.enterModule
	if b.root == "" {
		enter = b.moveIntoModule
	}
	if err := enter(ctx); err != nil {
		return err
	}
	args, imported, err := b.mainPackage(ctx)
	if err != nil {
		return err
	}
	if err := b.addDependencies(ctx, args, imported); err != nil {
		return err
	}
	_, err = b.run(ctx, "build", append([]string{"-ldflags=-s", "-o", executable}, args...)...)
	return err
}

// enterModule prepares to build the pass in its own module. A workspace that does not list
// the module is left out, since go would refuse to build in it.
func (b *builder) enterModule(ctx context.Context) error {
	b.addFile(place{atModule, "go.mod"})
	b.addFile(place{atModule, filepath.Join("vendor", "modules.txt")})
	if b.work == "" {
		return nil
	}
	members, err := runGo(ctx, b.cwd, b.env, "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	if !slices.Contains(strings.Split(members, "\n"), b.root) {
		b.env = append(b.env, "GOWORK=off")
		return nil
	}
	b.addFile(b.inModule(b.work))
	b.addFile(b.inModule(filepath.Join(filepath.Dir(b.work), "vendor", "modules.txt")))
	return nil
}

// moveIntoModule goes on with copies of the pass's files, in a module that has graft.
func (b *builder) moveIntoModule(ctx context.Context) error {
	module := filepath.Join(b.scratch, "module")
	b.cwd, b.operand = filepath.Join(module, "pass"), "." // not beside go.mod, which a pattern could match
	b.env, b.flags = append(b.env, "GOWORK=off"), []string{"-mod=mod"}
	for _, name := range b.ownFiles() {
		directive := "//line " + filepath.Join(b.dir, name) + ":1:1\n" // so that errors name the original
		if err := b.copyFile(name, directive); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(module, "go.mod"), []byte("module pass\n"), 0o666); err != nil {
		return err
	}
	if err := b.copyEmbedded(ctx); err != nil {
		return err
	}
	return Self().initModule(ctx, module, "pass", "./pass")
}

// copyEmbedded copies the files that the pass embeds to where go runs.
func (b *builder) copyEmbedded(ctx context.Context) error {
	patterns, err := b.run(ctx, "list", "-e", "-find", "-f", `{{join .EmbedPatterns "\n"}}`)
	if err != nil {
		return err
	}
	for pattern := range strings.Lines(patterns) {
		pattern = strings.TrimSuffix(pattern, "\n")
		if pattern == "" {
			continue
		}
		b.addListing(place{atPass, "."}, pattern)
		for _, name := range embeddedFiles(b.dir, pattern) {
			if err := b.copyFile(name, ""); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyFile copies one of the pass's files to where go runs. A header takes the place of a
// byte order mark.
func (b *builder) copyFile(name, header string) error {
	data, err := os.ReadFile(filepath.Join(b.dir, name))
	if err != nil {
		return err
	}
	if header != "" {
		data = []byte(header + strings.TrimPrefix(string(data), "\uFEFF"))
	}
	path := filepath.Join(b.cwd, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
}

// mainPackage returns the last arguments of "go build". A package that is not main gets one,
// which only go sees; imported is then the import path of the pass.
func (b *builder) mainPackage(ctx context.Context) (args []string, imported string, _ error) {
	name, err := b.run(ctx, "list", "-e", "-find", "-f", "{{.Name}}", b.operand)
	if err != nil || cmp.Or(strings.TrimSpace(name), "main") == "main" {
		return []string{b.operand}, "", err
	}
	imported, err = b.run(ctx, "list", "-e", "-find", ".")
	if err != nil {
		return nil, "", err
	}
	imported = strings.TrimSpace(imported)
	const wrapper = "package main\n\nimport pass %q\nimport %q\n\nfunc main() { mapper.Main(pass.Pass) }\n"
	actual, seen := filepath.Join(b.scratch, "main.go"), filepath.Join(b.cwd, "graft-main", "main.go")
	overlay := filepath.Join(b.scratch, "overlay.json")
	replacement := fmt.Appendf(nil, `{"Replace": {%s: %s}}`, strconv.Quote(seen), strconv.Quote(actual))
	err = errors.Join(
		os.WriteFile(actual, fmt.Appendf(nil, wrapper, imported, modulePath+"/mapper"), 0o666),
		os.WriteFile(overlay, replacement, 0o666))
	return []string{"-overlay", overlay, "./graft-main"}, imported, err
}
