package driver

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/toolchain"
	"github.com/graft/graft/internal/base/cmdline"
)

// options holds what the flags say.
type options struct {
	flags *pflag.FlagSet

	steps   []stepMaker // in the order of their flags
	timeout time.Duration
	cookies []cookie
	check   bool

	typed   []typedInput
	lang    string
	version ast.Version
	patch   int // the third number of the version
	jobs    int

	dumpTokens, dumpSyntax            string // the form, if the dump is asked for
	dumpTree, dumpSource, noLocations bool
	dumpPasses                        bool

	emit, output string
	asPPX        bool
	embedErrors  bool

	backend  string
	compiler toolchain.Options
	embeddedOptions
	codemodOptions
}

// A cookie is one -cookie. Its value is parsed once the version is known.
type cookie struct{ name, value string }

// A typedInput is the file of an -impl or an -intf.
type typedInput struct {
	source
	position int // how many operands came before it
}

// A flagGroup declares flags that belong together. A command lists its groups.
type flagGroup func(*options, *pflag.FlagSet)

// declare returns the flags of cmd, which fill in o as they are parsed.
func (o *options) declare(cmd command) *pflag.FlagSet {
	o.flags = cmdline.NewFlagSet(cmd.name)
	for _, group := range cmd.flags {
		group(o, o.flags)
	}
	return o.flags
}

func chainFlags(o *options, fs *pflag.FlagSet) {
	step := func(name, usage string, maker func(*cli, context.Context, string) (Step, error)) {
		fs.Func(name, usage, func(text string) error {
			if strings.TrimSpace(text) == "" {
				return errors.New("it is empty")
			}
			o.steps = append(o.steps, func(ctx context.Context, c *cli) (Step, error) { return maker(c, ctx, text) })
			return nil
		})
	}
	step("pass", "add the pass `'NAME ARGS'` to the chain: a linked-in one, or the path of an executable, a Go file or a Go package", (*cli).passStep)
	step("ppx", "add a shell `COMMAND` to the chain, as ocamlc -ppx does", (*cli).ppxStep)
	step("pass-json", "add a shell `COMMAND` to the chain, which filters the tree as JSON", (*cli).jsonStep)
	fs.Func("cookie", "give the passes a cookie: `NAME=EXPR`, where EXPR is OCaml", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("expected NAME=EXPR")
		}
		o.cookies = append(o.cookies, cookie{name, value})
		return nil
	})
	fs.BoolVar(&o.check, "check", false, "report the extensions, derivers and attributes that no pass has used")
	o.timeout = DefaultTimeout
	fs.Func("pass-timeout", "end an external pass after this `TIME` on one file; 0 is never (default 2m)", func(text string) (err error) {
		o.timeout, err = time.ParseDuration(text)
		if err != nil || o.timeout < 0 {
			return errors.New("expected a time such as 500ms, 30s or 5m")
		}
		return nil
	})
}

func inputFlags(o *options, fs *pflag.FlagSet) {
	typed := func(kind Kind) func(string) error {
		return func(path string) error {
			o.typed = append(o.typed, typedInput{source{path: path, kind: kind}, fs.NArg()})
			return nil
		}
	}
	fs.Func("impl", "read `FILE` as an implementation, whatever its suffix", typed(Implementation))
	fs.Func("intf", "read `FILE` as an interface, whatever its suffix", typed(Interface))
	languageFlags(o, fs)
	o.jobs = runtime.GOMAXPROCS(0)
	fs.Func("j", "work on `N` files at once (default: one for each processor)", func(text string) (err error) {
		o.jobs, err = strconv.Atoi(text)
		if err != nil || o.jobs < 1 {
			return errors.New("expected a number from 1 up")
		}
		return nil
	})
}

func languageFlags(o *options, fs *pflag.FlagSet) {
	fs.StringVar(&o.lang, "lang", "", "read what is not an OCaml file in the guest language `NAME`, whatever its suffix")
	fs.Func("ocaml-version", "the `VERSION` of OCaml to read keywords and write binary trees for", func(text string) (err error) {
		o.version, err = ast.ParseVersion(text)
		o.patch = ast.ParsePatch(text)
		return err
	})
}

func dumpFlags(o *options, fs *pflag.FlagSet) {
	formFlag(fs, &o.dumpTokens, "dtokens", "list the input's tokens in a `FORM`: text or xml", formText, formXML)
	formFlag(fs, &o.dumpSyntax, "dsyntax", "show a guest language's concrete tree in a `FORM`: lisp, xml or svg", formLisp, formXML, formSVG)
	treeDumpFlags(o, fs)
}

func treeDumpFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.dumpTree, "dparsetree", false, "dump the tree after the chain, as ocamlc does")
	fs.BoolVar(&o.dumpSource, "dsource", false, "print the tree after the chain as source")
	fs.BoolVar(&o.dumpPasses, "dpasses", false, "show what each pass changed, as a diff, and its time")
	fs.BoolVar(&o.noLocations, "dno-locations", false, "leave the locations out of dumps")
}

func resultFlags(o *options, fs *pflag.FlagSet) {
	choice(fs, &o.emit, "emit", "write the result in this `FORM`", emitSource, emitBinary, emitJSON)
	fs.StringVar(&o.output, "o", "", "write the result to `PATH`, which is a folder if there are several inputs")
	fs.BoolVar(&o.asPPX, "as-ppx", false, "be one pass of ocamlc or Merlin: the operands are IN and OUT")
	fs.BoolVar(&o.embedErrors, "embed-errors", false, "leave errors in the result as [%ocaml.error] nodes, and exit with 0")
}

// choice declares a flag that takes one of a few words. The first is its default.
func choice(fs *pflag.FlagSet, value *string, name, usage string, words ...string) {
	*value = words[0]
	list := strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
	fs.Func(name, usage+": "+list+" (default "+words[0]+")", func(word string) error {
		if !slices.Contains(words, word) {
			return fmt.Errorf("expected %s", list)
		}
		*value = word
		return nil
	})
	fs.Lookup(name).Annotations = map[string][]string{choicesKey: words}
}

// sources returns the operands together with the files of -impl and -intf, in the
// order of the command line.
func (o *options) sources(operands []string) ([]source, error) {
	list := make([]source, len(operands), len(operands)+len(o.typed))
	for i, path := range operands {
		list[i].path = path
	}
	for _, t := range slices.Backward(o.typed) {
		list = slices.Insert(list, t.position, t.source)
	}
	if len(list) == 0 {
		return nil, usageErrorf(o.flags.Name(), "no input file was given (- is standard input)")
	}
	if i := slices.IndexFunc(list, source.isStdin); i >= 0 && slices.ContainsFunc(list[i+1:], source.isStdin) {
		return nil, errors.New("standard input (-) can be read only once")
	}
	return list, nil
}

// cutAtDashes parts the operands that stood before -- from those after it.
func (o *options) cutAtDashes(operands []string) (before, after []string) {
	if dash := o.flags.ArgsLenAtDash(); dash >= 0 {
		return operands[:dash], operands[dash:]
	}
	return operands, nil
}
