package ppxdriver

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/internal/base/cmdline"
)

// options holds what ppxlib's flags say, where the pipeline has no field for it.
type options struct {
	inputs       []files.Source
	locFilename  string
	preprocessor string
	keywords     ast.Version

	dumpAST, noOutput, printPasses bool
	metadata                       string

	correctedSuffix, diffCommand string

	keepExtensions bool
	reserved       []string

	apply, dontApply []string // apply is nil if every pass is wanted

	forPpxlib []string // the arguments that its driver gets
}

// ppxlibFlags lists the flags that change nothing in graft's own passes.
var ppxlibFlags = []struct {
	name       string
	takesValue bool
	handedOn   bool // to ppxlib's driver, if there is one
}{
	{"deriving-keep-w32", true, true},
	{"deriving-keep-w60", true, true},
	{"deriving-disable-w32-method", true, true},
	{"type-conv-keep-w32", true, true},
	{"type-conv-w32", true, true},
	{"unused-code-warnings", true, true},
	{"unused-type-warnings", true, true},
	{"pretty", false, true},
	{"no-merge", false, true},
	{"debug-attribute-drop", false, true},
	{"raise-embedded-errors", false, false},
	{"locations-check", false, false},
	{"no-locations-check", false, false},
	{"ite-check", false, false},
	{"no-color", false, false},
	{"use-compiler-pp", false, false},
	{"styler", true, false},
}

// declare adds ppxlib's flags to fs.
func (r *run) declare(fs *pflag.FlagSet) {
	action := func(name, usage string, do func()) {
		fs.BoolFunc(name, usage, func(string) error {
			do()
			return nil
		})
	}
	input := func(kind chain.Kind) func(string) error {
		return func(path string) error {
			r.inputs = append(r.inputs, files.Source{Path: path, Kind: kind})
			return nil
		}
	}
	fs.Func("impl", "read `FILE` as an implementation, whatever its suffix", input(chain.Implementation))
	fs.Func("intf", "read `FILE` as an interface, whatever its suffix", input(chain.Interface))
	fs.StringVar(&r.locFilename, "loc-filename", "", "call the source `NAME` in locations")
	fs.StringVar(&r.preprocessor, "pp", "", "read what the shell `COMMAND` prints for the input")
	fs.Func("keywords", "read the keywords of an older OCaml, and some more: `VERSION+LIST`", r.setKeywords)

	fs.StringVar(&r.config.Writer.Path, "o", "", "write the result to `FILE`")
	fs.BoolVar(&r.dumpAST, "dump-ast", false, "write a binary tree, and not source")
	fs.BoolVar(&r.noOutput, "null", false, "write nothing but errors")
	fs.BoolVar(&r.config.EmbedErrors, "embed-errors", false, "leave errors in the result, and exit with 0")
	action("as-pp", "the same as -dump-ast -embed-errors", func() { r.dumpAST, r.config.EmbedErrors = true, true })
	fs.StringVar(&r.metadata, "output-metadata", "", "write an empty `FILE`")
	fs.StringVar(&r.correctedSuffix, "corrected-suffix", "", "add `SUFFIX` to the name of a corrected source")
	fs.StringVar(&r.diffCommand, "diff-cmd", "", "show a correction with `COMMAND`; - leaves that to the caller")
	fs.BoolVar(&r.printPasses, "print-passes", false, "only list the passes of the libraries, in order")
	fs.BoolVar(&r.printPasses, "print-transformations", false, "the same as -print-passes")

	action("no-check", "undo -check", func() { r.config.Check = false })
	action("no-check-on-extensions", "leave unknown extensions to the compiler", func() { r.keepExtensions = true })
	action("check-on-extensions", "report unknown extensions, which is the default", func() { r.keepExtensions = false })
	fs.StringArrayVar(&r.reserved, "reserve-namespace", nil, "report no extension or attribute under this `NAME`")
	fs.StringSliceVar(&r.apply, "apply", nil, "run only the passes and rewriters with these `NAMES`")
	fs.StringSliceVar(&r.dontApply, "dont-apply", nil, "leave out the passes and rewriters with these `NAMES`")

	for _, f := range ppxlibFlags {
		handOn := func(value string) error {
			switch {
			case f.handedOn && f.takesValue:
				r.forPpxlib = append(r.forPpxlib, "-"+f.name, value)
			case f.handedOn:
				r.forPpxlib = append(r.forPpxlib, "-"+f.name)
			}
			return nil
		}
		if f.takesValue {
			fs.Func(f.name, "", handOn)
		} else {
			fs.BoolFunc(f.name, "", handOn)
		}
		fs.Lookup(f.name).Hidden = true
	}
}

// setKeywords reads an edition of the keywords as ocamlc does: "5.2", "5.2+effect" or "+effect".
// Of all the keywords, only effect has come since the oldest version that graft knows.
func (r *run) setKeywords(edition string) error {
	parts := strings.Split(edition, "+")
	if slices.Contains(parts[1:], "effect") {
		r.keywords = max(ast.OCaml503, r.config.Reader.Version)
		return nil
	}
	if parts[0] == "" {
		return nil
	}
	var major, minor int
	if _, err := fmt.Sscanf(parts[0], "%d.%d", &major, &minor); err != nil {
		return errors.New("expected a version such as 5.2")
	}
	if major < 5 || major == 5 && minor < 3 {
		r.keywords = min(ast.OCaml502, r.config.Reader.Version.OrDefault())
	}
	return nil
}

// parse gives each argument to its owner: a flag is in fs, or else belongs to each linked
// pass that declares it, or else to ppxlib's rewriters.
func (r *run) parse(fs *pflag.FlagSet, args []string) error {
	if len(args) > 0 && flagName(args[0]) == "as-ppx" {
		if len(args) < 3 {
			return errors.New("-as-ppx takes two files after its flags, IN and OUT")
		}
		last := len(args) - 1
		r.config.AsPPX = true
		r.inputs = []files.Source{{Path: args[last-1]}}
		r.config.Writer.Path = args[last]
		args = args[1 : last-1]
	}
	var ours []string
	for len(args) > 0 {
		name := flagName(args[0])
		n := wordsOfFlag(fs, args)
		switch {
		case n > 0:
			ours = append(ours, args[:n]...)
		case len(r.passesWithFlag(name)) > 0:
			for _, p := range r.passesWithFlag(name) {
				n = wordsOfFlag(p.flags(), args)
				p.args = append(p.args, args[:n]...)
			}
		case r.Ppxlib && name != "" && name != "help":
			n = wordsOfUnknownFlag(args)
			r.forPpxlib = append(r.forPpxlib, args[:n]...)
		default: // an input, or a mistake that Parse will put into words
			n = 1
			ours = append(ours, args[0])
		}
		args = args[n:]
	}
	if err := cmdline.Parse(fs, ours); err != nil {
		return err
	}
	for _, path := range fs.Args() {
		r.inputs = append(r.inputs, files.Source{Path: path})
	}
	return nil
}

// flagName returns the name in -name, --name or -name=value, and "" for any other word.
func flagName(word string) string {
	rest, ok := strings.CutPrefix(word, "-")
	if !ok {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(rest, "-"), "=")
	return name
}

// wordsOfFlag returns how many of args the first takes up, or 0 if it is no flag of fs.
func wordsOfFlag(fs *pflag.FlagSet, args []string) int {
	flag := fs.Lookup(flagName(args[0]))
	switch {
	case flag == nil:
		return 0
	case flag.NoOptDefVal != "" || strings.Contains(args[0], "="):
		return 1
	}
	return min(2, len(args))
}

// wordsOfUnknownFlag returns how many of args the first takes up, which is a rewriter's flag.
// ppxlib does not tell which of those take values, so these are the words up to the next flag,
// but for a source at the very end.
func wordsOfUnknownFlag(args []string) int {
	n := 1
	for n < len(args) && flagName(args[n]) == "" {
		n++
	}
	if n > 1 && n == len(args) && chain.SourceKind(chain.Input{Name: args[n-1]}) != chain.AnyKind {
		n--
	}
	return n
}

// passesWithFlag lists the linked passes that declare a flag.
func (r *run) passesWithFlag(name string) []*linkedPass {
	lacks := func(p *linkedPass) bool { return name == "" || p.flags().Lookup(name) == nil }
	return slices.DeleteFunc(slices.Concat(r.early, r.late), lacks)
}

func (r *run) writeHelp(fs *pflag.FlagSet) error {
	text := "Usage: ppx.exe [flags] FILE\n       ppx.exe -as-ppx [flags] IN OUT\n\nFlags:\n" + cmdline.Usage(fs)
	for _, p := range slices.Concat(r.early, r.late) {
		if p.flags().HasFlags() {
			text += "\nFlags of ppx_graft." + p.Name + ":\n" + cmdline.Usage(p.flags())
		}
	}
	_, err := io.WriteString(r.config.Reader.Stdout, text)
	return err
}
