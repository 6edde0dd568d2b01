package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/catalog"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/compile"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/driver/internal/ppxdriver"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/internal/base/cmdline"
	"github.com/graft/graft/internal/host"
)

// options holds what the flags say, in the form in which the commands take it.
type options struct {
	flags *pflag.FlagSet

	pipeline.Config
	compile compile.Options
	result  resultOptions
	driver  ppxdriver.Driver
}

// newOptions returns the options of a command line with no flags.
func newOptions(passes catalog.Passes) *options {
	guard := new(process.Guard)
	reader := &files.Reader{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Passes: passes}
	writer := &files.Writer{Reader: reader, Guard: guard}
	return &options{Config: pipeline.Config{Reader: reader, Writer: writer, Guard: guard}}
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
	step := func(name, usage string, kind pipeline.StepKind) {
		fs.Func(name, usage, func(text string) error {
			if strings.TrimSpace(text) == "" {
				return errors.New("it is empty")
			}
			o.Steps = append(o.Steps, pipeline.StepFlag{Kind: kind, Text: text})
			return nil
		})
	}
	step("pass", "add the pass `'NAME ARGS'` to the chain: "+
		"a linked-in one, or the path of an executable, a Go file or a Go package", pipeline.PassStep)
	step("ppx", "add a shell `COMMAND` to the chain, as ocamlc -ppx does", pipeline.PPXStep)
	step("pass-json", "add a shell `COMMAND` to the chain, which filters the tree as JSON", pipeline.JSONStep)
	fs.Func("cookie", "give the passes a cookie: `NAME=EXPR`, where EXPR is OCaml", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("expected NAME=EXPR")
		}
		o.Cookies = append(o.Cookies, pipeline.Cookie{Name: name, Value: value})
		return nil
	})
	fs.BoolVar(&o.Check, "check", false, "report the extensions, derivers and attributes that no pass has used")
	o.Timeout = chain.DefaultTimeout
	const timeoutUsage = "end an external pass after this `TIME` on one file; 0 is never (default 2m)"
	fs.Func("pass-timeout", timeoutUsage, func(text string) (err error) {
		o.Timeout, err = time.ParseDuration(text)
		if err != nil || o.Timeout < 0 {
			return errors.New("expected a time such as 500ms, 30s or 5m")
		}
		return nil
	})
}

func inputFlags(o *options, fs *pflag.FlagSet) {
	typed := func(kind chain.Kind) func(string) error {
		return func(path string) error {
			file := files.Source{Path: path, Kind: kind}
			o.Reader.Typed = append(o.Reader.Typed, files.Typed{Source: file, Position: fs.NArg()})
			return nil
		}
	}
	fs.Func("impl", "read `FILE` as an implementation, whatever its suffix", typed(chain.Implementation))
	fs.Func("intf", "read `FILE` as an interface, whatever its suffix", typed(chain.Interface))
	languageFlags(o, fs)
	o.Reader.Jobs = runtime.GOMAXPROCS(0)
	fs.Func("j", "work on `N` files at once (default: one for each processor)", func(text string) (err error) {
		o.Reader.Jobs, err = strconv.Atoi(text)
		if err != nil || o.Reader.Jobs < 1 {
			return errors.New("expected a number from 1 up")
		}
		return nil
	})
}

func languageFlags(o *options, fs *pflag.FlagSet) {
	fs.StringVar(&o.Reader.Lang, "lang", "",
		"read what is not an OCaml file in the guest language `NAME`, whatever its suffix")
	versionFlag(o, fs)
}

func driverFlags(o *options, fs *pflag.FlagSet) {
	o.driver.Declare(fs)
	versionFlag(o, fs)
}

func versionFlag(o *options, fs *pflag.FlagSet) {
	const versionUsage = "the `VERSION` of OCaml to read keywords and write binary trees for"
	fs.Func("ocaml-version", versionUsage, func(text string) (err error) {
		o.Reader.Version, err = ast.ParseVersion(text)
		o.Patch = host.ParsePatch(text)
		return err
	})
}

func dumpFlags(o *options, fs *pflag.FlagSet) {
	formFlag(fs, &o.DumpTokens, "dtokens", "list the input's tokens in a `FORM`: text or xml",
		pipeline.FormText, pipeline.FormXML)
	formFlag(fs, &o.DumpSyntax, "dsyntax", "show a guest language's concrete tree in a `FORM`: lisp, xml or svg",
		pipeline.FormLisp, pipeline.FormXML, pipeline.FormSVG)
	treeDumpFlags(o, fs)
}

func treeDumpFlags(o *options, fs *pflag.FlagSet) {
	fs.BoolVar(&o.DumpTree, "dparsetree", false, "dump the tree after the chain, as ocamlc does")
	fs.BoolVar(&o.DumpSource, "dsource", false, "print the tree after the chain as source")
	fs.BoolVar(&o.DumpPasses, "dpasses", false, "show what each pass changed, as a diff, and its time")
	fs.BoolVar(&o.NoLocations, "dno-locations", false, "leave the locations out of dumps")
}

func resultFlags(o *options, fs *pflag.FlagSet) {
	choice(fs, &o.result.emit, "emit", "write the result in this `FORM`",
		files.FormSource, files.FormBinary, files.FormJSON)
	fs.StringVar(&o.Writer.Path, "o", "",
		"write the result to `PATH`, which is a folder if there are several inputs")
	fs.BoolVar(&o.AsPPX, "as-ppx", false, "be one pass of ocamlc or Merlin: the operands are IN and OUT")
	fs.BoolVar(&o.EmbedErrors, "embed-errors", false,
		"leave errors in the result as [%ocaml.error] nodes, and exit with 0")
}

func depfileFlags(o *options, fs *pflag.FlagSet) {
	d := &o.Writer.Depfile
	fs.StringVar(&d.Path, "depfile", "", "write to `FILE` what the result depends on, as rules for make")
	fs.StringVar(&d.Target, "dep-target", "", "the `NAME` of the result in the depfile (default: that of -o)")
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

// cutAtDashes parts the operands that stood before -- from those after it.
func cutAtDashes(flags *pflag.FlagSet, operands []string) (before, after []string) {
	if dash := flags.ArgsLenAtDash(); dash >= 0 {
		return operands[:dash], operands[dash:]
	}
	return operands, nil
}

// formFlag declares a flag whose value may be left out, and is then the first of forms.
func formFlag(fs *pflag.FlagSet, value *string, name, usage string, forms ...string) {
	fs.Func(name, usage, func(form string) error {
		if !slices.Contains(forms, form) {
			return fmt.Errorf("expected %s", strings.Join(forms, " or "))
		}
		*value = form
		return nil
	})
	fs.Lookup(name).NoOptDefVal = forms[0]
	fs.Lookup(name).Annotations = map[string][]string{choicesKey: forms}
}
