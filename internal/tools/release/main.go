// Command release writes the files of a release. Run it at the root of the checkout:
//
//	go run ./internal/tools/release [flags] VERSION [OS/ARCH …]
//
// For each target, by default all six, it writes an archive with the binary. It also writes
// the sources of the package ppx_graft, an opam file that installs the package from those
// archives with no Go, and the checksums of them all.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A target is a system that graft is built for, as Go and as opam name it.
type target struct{ os, arch, opamOS, opamArch string }

var allTargets = []target{
	{"linux", "amd64", "linux", "x86_64"},
	{"linux", "arm64", "linux", "arm64"},
	{"darwin", "amd64", "macos", "x86_64"},
	{"darwin", "arm64", "macos", "arm64"},
	{"windows", "amd64", "win32", "x86_64"},
	{"windows", "arm64", "win32", "arm64"},
}

func (t target) String() string { return t.os + "/" + t.arch }

// A release is what the command line asks for.
type release struct {
	version string
	targets []target
	dir     string // where the files go
	url     string // where they will be served
	binary  string // if set, it is used and nothing is built

	sums map[string]string // the SHA-256 of each file that has been written
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	r := &release{sums: map[string]string{}}
	flag.StringVar(&r.dir, "o", "_release", "the `folder` to write")
	flag.StringVar(&r.url, "url", "", "the `address` that will serve that folder (default: the tag's on GitHub)")
	flag.StringVar(&r.binary, "binary", "", "use this `file` for the one target, and do not build it")
	flag.Parse()
	if err := r.setOperands(flag.Args()); err != nil {
		log.Fatal(err)
	}
	if err := r.write(); err != nil {
		log.Fatal(err)
	}
}

func (r *release) setOperands(operands []string) error {
	if len(operands) == 0 || !regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.]+)?$`).MatchString(operands[0]) {
		return errors.New("the first operand must be a version, such as 1.2.0")
	}
	r.version = operands[0]
	for _, name := range operands[1:] {
		i := slices.IndexFunc(allTargets, func(t target) bool { return t.String() == name })
		if i < 0 {
			return fmt.Errorf("the target %s is none of %v", name, allTargets)
		}
		if !slices.Contains(r.targets, allTargets[i]) {
			r.targets = append(r.targets, allTargets[i])
		}
	}
	if r.targets == nil {
		r.targets = allTargets
	}
	if r.binary != "" && len(r.targets) != 1 {
		return errors.New("-binary needs exactly one target")
	}
	if r.url == "" {
		r.url = "https://github.com/graft/graft/releases/download/v" + r.version
	}
	r.url = strings.TrimSuffix(r.url, "/")
	return nil
}

func (r *release) write() error {
	description, err := os.ReadFile(opamFile)
	if err != nil {
		return fmt.Errorf("this is not the root of the checkout: %w", err)
	}
	if err := os.MkdirAll(r.dir, 0o777); err != nil {
		return err
	}
	for _, t := range r.targets {
		if err := r.writeBinaryArchive(t); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
	}
	opam, err := r.withBinaries(string(description))
	if err != nil {
		return err
	}
	// "opam pin" reads the opam file inside the sources. A repository needs one that names them.
	if err := r.writeSourceArchive(fmt.Sprintf("%sversion: %q\n", opam, r.opamVersion())); err != nil {
		return err
	}
	if err := r.writeFile("opam", []byte(opam+"url "+r.download(r.sourceArchive()))); err != nil {
		return err
	}
	var lines []string
	for name, sum := range r.sums {
		lines = append(lines, sum+"  "+name+"\n")
	}
	slices.Sort(lines)
	return r.writeFile("SHA256SUMS", []byte(strings.Join(lines, "")))
}

func (r *release) writeFile(name string, data []byte) error {
	r.sums[name] = fmt.Sprintf("%x", sha256.Sum256(data))
	return os.WriteFile(filepath.Join(r.dir, name), data, 0o666)
}

// build returns graft's executable for t.
func (r *release) build(t target) ([]byte, error) {
	path := r.binary
	if path == "" {
		path = filepath.Join(r.dir, "graft.tmp")
		defer func() { _ = os.Remove(path) }()
		cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/graft")
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			return nil, fmt.Errorf("go build: %w", err)
		}
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if tag := "v" + r.version; info.Main.Version != tag {
		log.Printf("warning: the binary for %s will report the version %s, and build Go passes against that. "+
			"To publish it, build in a clean clone at the tag %s.", t, info.Main.Version, tag)
	}
	return os.ReadFile(path)
}
