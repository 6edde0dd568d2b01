package gopass

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/graft/graft/driver/internal/cache"
	"github.com/graft/graft/driver/internal/process"
)

// IsSource reports whether path is something for [Build]: a Go file or a folder.
func IsSource(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || filepath.Ext(path) == ".go")
}

// Build returns an executable for the pass at path, which is a main package or one
// that exports Pass. Outside any module, it is built against this graft. While its
// sources stay as they are, Build returns at once, and does not even run go.
func Build(ctx context.Context, guard *process.Guard, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	entry, err := cache.Path("passes", path, os.Getenv("GOFLAGS"), os.Getenv("GOWORK"), os.Getenv("CGO_ENABLED"))
	if err != nil {
		return "", err
	}
	executable := filepath.Join(entry, strings.TrimSuffix(filepath.Base(path), ".go")+".exe")
	if upToDate(executable) {
		return executable, nil
	}
	return executable, guard.Do(ctx, func(ctx context.Context) error {
		// Several grafts may build one pass at once, as under dune, so each has its own folder.
		scratch, err := cache.Scratch(entry)
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		b := &builder{dir: path, target: ".", scratch: scratch, env: []string{"GOTMPDIR=" + scratch, "GOOS=", "GOARCH="}}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			b.dir, b.target = filepath.Split(path)
		}
		return b.build(ctx, executable)
	})
}

// A builder is one run of the go command over a pass.
type builder struct {
	dir, target string // where go runs, and the file or "." that it builds there
	scratch     string
	env         []string
	inputs      inputs
}

func (b *builder) run(ctx context.Context, args ...string) (string, error) {
	return runGo(ctx, b.dir, b.env, args...)
}

func (b *builder) build(ctx context.Context, executable string) error {
	start := time.Now()
	own := b.inputs.addPackage(b.dir, b.target)
	if len(own) == 0 {
		return fmt.Errorf("%s has no Go files", b.dir)
	}
	if !b.inputs.addModules(b.dir) {
		if err := b.moveIntoModule(ctx, own); err != nil {
			return err
		}
	}
	args, err := b.mainPackage(ctx)
	if err != nil {
		return err
	}
	built := filepath.Join(b.scratch, "pass.exe")
	if _, err := b.run(ctx, append([]string{"build", "-buildvcs=false", "-ldflags=-s", "-o", built}, args...)...); err != nil {
		return err
	}
	if err := b.addDependencies(ctx, args); err != nil {
		return err
	}
	stamp := cache.Stamp(built)
	if err := os.Rename(built, executable); err != nil {
		return err
	}
	return b.inputs.record(executable, stamp, start)
}

// moveIntoModule goes on with copies of the files, in a module that has graft.
func (b *builder) moveIntoModule(ctx context.Context, files []string) error {
	if self, err := os.Executable(); err == nil {
		b.inputs.add(self)
	}
	b.dir, b.target, b.env = filepath.Join(b.scratch, "module"), ".", append(b.env, "GOWORK=off")
	if err := os.Mkdir(b.dir, 0o777); err != nil {
		return err
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		located := "//line " + file + ":1:1\n" + strings.TrimPrefix(string(text), "\uFEFF") // so that errors name the original
		if err := os.WriteFile(filepath.Join(b.dir, filepath.Base(file)), []byte(located), 0o666); err != nil {
			return err
		}
	}
	return Self().initModule(ctx, b.dir, "pass")
}

// mainPackage returns the last arguments of "go build". A package that is not main
// gets one, which only go sees.
func (b *builder) mainPackage(ctx context.Context) ([]string, error) {
	out, err := b.run(ctx, "list", "-e", "-find", "-f", "{{.Name}}", b.target)
	if name := strings.TrimSpace(out); err != nil || cmp.Or(name, "main") == "main" {
		return []string{b.target}, err
	}
	importPath, err := b.run(ctx, "list", "-e", "-find", ".")
	if err != nil {
		return nil, err
	}
	real, seen, overlay := filepath.Join(b.scratch, "main.go"), filepath.Join(b.dir, "graft-main", "main.go"), filepath.Join(b.scratch, "overlay.json")
	text := fmt.Sprintf("package main\n\nimport pass %q\nimport %q\n\nfunc main() { mapper.Main(pass.Pass) }\n", strings.TrimSpace(importPath), modulePath+"/mapper")
	if err := os.WriteFile(real, []byte(text), 0o666); err != nil {
		return nil, err
	}
	return []string{"-overlay", overlay, "./graft-main"}, os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%s: %s}}`, strconv.Quote(seen), strconv.Quote(real)), 0o666)
}

// listFormat prints a line for each package that may be edited: its folder, its
// go.mod, and the files that it takes besides Go's. Downloaded modules never change.
const listFormat = `{{if not (or .Standard (and .Module .Module.Sum (not .Module.Replace)))}}` +
	`{{.Dir}}	{{with .Module}}{{.GoMod}}{{end}}` +
	`{{range .EmbedFiles}}	{{.}}{{end}}{{range .SFiles}}	{{.}}{{end}}{{range .CFiles}}	{{.}}{{end}}{{range .HFiles}}	{{.}}{{end}}{{end}}`

func (b *builder) addDependencies(ctx context.Context, args []string) error {
	out, err := b.run(ctx, append([]string{"list", "-buildvcs=false", "-deps", "-f", listFormat}, args...)...)
	for line := range strings.Lines(out) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(fields) < 2 || strings.HasPrefix(fields[0], b.scratch) {
			continue
		}
		dir := fields[0]
		b.inputs.addPackage(dir, ".")
		b.inputs.add(fields[1])
		for _, name := range fields[2:] {
			// A new file in an embedded folder shows in that folder's time.
			for ; name != "."; name = filepath.Dir(name) {
				b.inputs.add(filepath.Join(dir, name))
			}
		}
	}
	return err
}
