package gopass

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/parse"
)

// template holds the files of a new pass, with NAME for its name. Each has the
// suffix .in, to hide it from the go command.
//
//go:embed template
var template embed.FS

// ownWorkspace is the go.work of a pass that is made under another.
const ownWorkspace = `// This file keeps the pass out of the workspace in a folder above. To join that one,
// remove this file and run "go work use ." here.
go 1.26.0

use .
`

// New makes the folder dir, with a module that has a pass and its test. The pass
// and its extension are named after dir. If New fails, it leaves nothing.
func New(ctx context.Context, dir string) (err error) {
	name := strings.ReplaceAll(filepath.Base(dir), "-", "_")
	if !isPassName(name) {
		return fmt.Errorf("%q cannot name a pass: "+
			"use lowercase letters, digits and underscores, and start with a letter", filepath.Base(dir))
	}
	if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already", dir)
	} else if err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", dir, errors.Unwrap(err))
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
		}
	}()
	err = fs.WalkDir(template, "template", func(path string, entry fs.DirEntry, err error) error {
		target := userpath.Join(dir, strings.TrimSuffix(strings.TrimPrefix(path, "template"), ".in"))
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.MkdirAll(target, 0o777))
		}
		text, err := template.ReadFile(path)
		return errors.Join(err, os.WriteFile(target, []byte(strings.ReplaceAll(string(text), "NAME", name)), 0o666))
	})
	if err != nil {
		return err
	}
	abs, err := userpath.Abs(dir)
	if err != nil {
		return err
	}
	// go refuses to work in a module that the workspace around it does not list.
	if findAbove(abs, "go.work") != "" {
		if err := os.WriteFile(filepath.Join(abs, "go.work"), []byte(ownWorkspace), 0o666); err != nil {
			return err
		}
	}
	// A bare name could be that of a standard package, such as log.
	return Self().initModule(ctx, abs, "example.com/"+name, ".")
}

// isPassName reports whether name suits both a Go module and a new OCaml extension.
func isPassName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789_"
	if strings.Trim(name, allowed) != "" || strings.HasPrefix(name, "_") || name == "error" {
		return false
	}
	_, err := parse.Expr(name, "[%"+name+"]", parse.Options{Version: ast.DefaultVersion})
	return err == nil
}
