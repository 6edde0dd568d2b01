package main

import (
	"fmt"
	"strings"
)

const opamFile = "opam/ppx_graft.opam"

// opamVersion spells the version so that opam puts 1.0.0-rc1 before 1.0.0.
func (r *release) opamVersion() string { return strings.Replace(r.version, "-", "~", 1) }

// withBinaries turns the checkout's opam file into one that unpacks the binary for its
// system, and does not run Go. opam has no filter for extra-source, so it fetches them all.
func (r *release) withBinaries(description string) (string, error) {
	const buildField = "\nbuild: [\n"
	before, after, found := strings.Cut(description, buildField)
	if !found {
		return "", fmt.Errorf("%s lacks the line %q", opamFile, strings.TrimSpace(buildField))
	}
	var unpack, sources strings.Builder
	var systems []string
	for _, t := range r.targets {
		archive := r.binaryArchive(t)
		system := fmt.Sprintf("os = %q & arch = %q", t.opamOS, t.opamArch)
		systems = append(systems, system)
		fmt.Fprintf(&unpack, "  [\"tar\" \"-xzf\" %q] {%s}\n", archive, system)
		fmt.Fprintf(&sources, "extra-source %q %s", archive, r.download(archive))
	}
	fmt.Fprintf(&unpack, "  [\"mv\" %q \"prebuilt\"]\n", r.binaryFolder()) // where opam/binary/prepare.ml looks
	available := "available:\n  " + strings.Join(systems, " |\n  ") + "\n"
	return before + buildField + unpack.String() + after + available + sources.String(), nil
}

// download returns the section that gives the address and the checksum of a written file.
func (r *release) download(name string) string {
	return fmt.Sprintf("{\n  src: %q\n  checksum: %q\n}\n", r.url+"/"+name, "sha256="+r.sums[name])
}
