// Command libraries writes the parts of the OCaml package that follow from
// [passes.Libraries]. Its argument is the package's folder.
//
// dune refuses to install a library whose runtime libraries are absent, and has no
// way to make one of those optional. But it gathers them from all that a rewriter
// depends on. So each has a carrier, an optional library ppx_graft.with.NAME,
// and a pass's library depends on a carrier through (select …), which may find nothing.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/graft/graft/passes"
)

const (
	opamFile = "ppx_graft.opam"
	notice   = "Code generated from passes/passes.go by internal/tools/libraries. DO NOT EDIT."
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: libraries FOLDER")
	}
	files, err := generate(os.Args[1], passes.Libraries())
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range files {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the text of each generated file of the package in dir, by its path.
func generate(dir string, libraries []passes.Library) (map[string]string, error) {
	opam, err := os.ReadFile(filepath.Join(dir, opamFile))
	if err != nil {
		return nil, err
	}
	return map[string]string{
		filepath.Join(dir, "passes", "dune"):     stanzas(libraries),
		filepath.Join(dir, "driver", "order.ml"): order(libraries),
		filepath.Join(dir, opamFile):             withDepopts(string(opam), libraries),
	}, nil
}

func nameOf(l passes.Library) string {
	if l.Pass != nil {
		return cmp.Or(l.Name, l.Pass.Name)
	}
	return l.Name
}

// isOurs reports whether a findlib library is part of ppx_graft, and always there.
func isOurs(library string) bool {
	return strings.HasPrefix(library, "ppx_graft.") && library != "ppx_graft.test.jane"
}

// outsideRuntimes lists the runtime libraries of other packages, sorted.
func outsideRuntimes(libraries []passes.Library) (names []string) {
	for _, l := range libraries {
		names = append(names, slices.DeleteFunc(strings.Fields(l.Runtime), isOurs)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// identifier makes a findlib name fit to be part of the name of a module.
func identifier(library string) string {
	return strings.NewReplacer(".", "_", "-", "_").Replace(library)
}

// packageOf returns the package that a findlib library is in.
func packageOf(library string) string {
	pkg, _, _ := strings.Cut(library, ".")
	return pkg
}

// carrier is the format of a carrier's stanzas. Its arguments are the runtime library's
// identifier, its name, and its package, whose version the carrier tells the driver.
// That code comes from (preprocess …), since a rule would fail where the package is absent.
const carrier = `
(library
 (name ppx_graft_with_%[1]s)
 (public_name ppx_graft.with.%[1]s)
 (optional)
 (modules ppx_graft_with_%[1]s)
 (libraries ppx_graft)
 (library_flags -linkall)
 (ppx_runtime_libraries %[2]s)
 (preprocess
  (action
   (echo "let () = Ppx_graft.found {|%[3]s|} {|%%{version:%[3]s}|}"))))

(rule
 (write-file ppx_graft_with_%[1]s.ml ""))
`

func stanzas(libraries []passes.Library) string {
	var b strings.Builder
	fmt.Fprintf(&b, "; %s\n", notice)
	for _, l := range libraries {
		writeLibrary(&b, l)
	}
	for _, runtime := range outsideRuntimes(libraries) {
		fmt.Fprintf(&b, carrier, identifier(runtime), runtime, packageOf(runtime))
	}
	return b.String()
}

func writeLibrary(b *strings.Builder, l passes.Library) {
	name := nameOf(l)
	module := "ppx_graft_pass_" + identifier(name)
	fmt.Fprintf(b, "\n(library\n (name %s)\n (public_name ppx_graft.%s)\n", module, name)
	kind := "ppx_rewriter"
	if l.Cookies != "" {
		kind = "(ppx_rewriter (cookies " + l.Cookies + "))"
	}
	fmt.Fprintf(b, " (kind %s)\n (modules %s)\n (libraries\n  ppx_graft", kind, module)
	for member := range strings.FieldsSeq(l.Members) {
		fmt.Fprintf(b, "\n  ppx_graft.%s", member)
	}
	var ours []string
	rules := ""
	for runtime := range strings.FieldsSeq(l.Runtime) {
		if isOurs(runtime) {
			ours = append(ours, runtime)
			continue
		}
		// A select has to make a file, though nothing reads this one.
		file := name + "-" + identifier(runtime)
		fmt.Fprintf(b, "\n  (select %s from\n", file)
		fmt.Fprintf(b, "   (ppx_graft.with.%s -> %s.empty)\n   (-> %[2]s.empty))", identifier(runtime), file)
		rules += fmt.Sprintf("\n(rule\n (write-file %s.empty \"\"))\n", file)
	}
	b.WriteString(")")
	if ours != nil {
		fmt.Fprintf(b, "\n (ppx_runtime_libraries %s)", strings.Join(ours, " "))
	}
	if l.Fields != "" {
		b.WriteString("\n " + l.Fields)
	}
	code := ""
	if l.Pass != nil {
		code = fmt.Sprintf("let () = Ppx_graft.add %q", l.Pass.Name)
	}
	if l.Fits != "" {
		code += fmt.Sprintf("; Ppx_graft.look_up %q", l.Fits)
	}
	fmt.Fprintf(b, ")\n\n(rule\n (write-file %s.ml %q))\n%s", module, code, rules)
}

func order(libraries []passes.Library) string {
	list := func(early bool) (lines string) {
		for _, l := range libraries {
			if l.Pass != nil && l.Early == early {
				lines += fmt.Sprintf("    (%q, %q);\n", l.Pass.Name, l.Args)
			}
		}
		return "  [\n" + lines + "  ]\n"
	}
	return fmt.Sprintf("(* %s *)\n\nlet early =\n%s\nlet late =\n%s", notice, list(true), list(false))
}

// withDepopts returns the opam file with the packages of the runtime libraries as
// its optional dependencies.
func withDepopts(opam string, libraries []passes.Library) string {
	lines := []string{"  \"ppxlib\"\n", "  \"ppx_expect\"\n"} // for ppx_graft.ppxlib and ppx_graft.test.jane
	for _, runtime := range outsideRuntimes(libraries) {
		if pkg := packageOf(runtime); pkg != "ppx_graft" {
			lines = append(lines, fmt.Sprintf("  %q\n", pkg))
		}
	}
	slices.Sort(lines)
	field := "depopts: [\n" + strings.Join(slices.Compact(lines), "") + "]"
	return regexp.MustCompile(`depopts: \[[^\]]*\]`).ReplaceAllLiteralString(opam, field)
}
