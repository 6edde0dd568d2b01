package gopass

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A listedPackage is what "go list" tells of a package.
type listedPackage struct {
	ImportPath, Dir        string
	Standard, DepOnly      bool
	Module                 *listedModule
	EmbedPatterns          []string
	SFiles, CFiles, HFiles []string
}

type listedModule struct {
	Path, Version string
	Dir           string // empty if the module is vendored
	Replace       *listedModule
}

const listedFields = "ImportPath,Dir,Standard,DepOnly,Module,EmbedPatterns,SFiles,CFiles,HFiles"

// isDownloaded reports whether m lies in Go's module cache, where nothing changes.
func (m *listedModule) isDownloaded() bool {
	return m != nil && m.Dir != "" && cmp.Or(m.Replace, m).Version != ""
}

// isFixed reports whether go finds m by an absolute path, wherever the pass is.
func (m *listedModule) isFixed() bool {
	return m != nil && m.Dir != "" && m.Replace != nil && filepath.IsAbs(m.Replace.Path)
}

// addDependencies adds the files of each package that may be edited.
func (b *builder) addDependencies(ctx context.Context, args []string, imported string) error {
	out, err := b.run(ctx, "list", append([]string{"-e", "-deps", "-json=" + listedFields}, args...)...)
	if err != nil {
		return err
	}
	modules := map[string]bool{}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return fmt.Errorf("go list wrote what is not JSON: %w", err)
		}
		isWrapper := !p.DepOnly && imported != ""
		if p.Standard || p.Dir == "" || p.Module.isDownloaded() || isWrapper || strings.HasPrefix(p.Dir, b.scratch) {
			continue
		}
		placeOf := b.inModule
		if p.Module.isFixed() {
			placeOf = func(path string) place { return place{atTop, path} }
		}
		if m := p.Module; m != nil && m.Dir != "" && !modules[m.Dir] {
			modules[m.Dir] = true
			b.addFile(placeOf(filepath.Join(m.Dir, "go.mod")))
		}
		if p.DepOnly && p.ImportPath != imported {
			b.addPackage(p, placeOf(p.Dir))
		} else {
			b.addPackage(p, place{atPass, "."})
		}
	}
	return nil
}

func (b *builder) addPackage(p listedPackage, dir place) {
	if p.DepOnly { // the operand's Go files are there already
		b.addListing(dir, goListing)
	}
	for _, pattern := range p.EmbedPatterns {
		b.addListing(dir, pattern)
	}
	for _, name := range slices.Concat(p.SFiles, p.CFiles, p.HFiles) {
		b.addFile(dir.join(name))
	}
}
