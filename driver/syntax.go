package driver

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// The forms of -dtokens and -dsyntax.
const (
	formText = "text"
	formLisp = "lisp"
	formXML  = "xml"
	formSVG  = "svg"
)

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

// An inputDump shows how one file is read.
type inputDump struct {
	suffix string // after the stem of the file's name
	write  func(io.Writer, Input) error
}

// inputDumps returns those of -dtokens and -dsyntax that are asked for. Their files
// are named as the analyzer of Nand2Tetris names them.
func (o *options) inputDumps() (dumps []inputDump) {
	suffix := func(form string) string { return "." + strings.Replace(form, formText, "txt", 1) }
	if o.dumpTokens != "" {
		dumps = append(dumps, inputDump{"T" + suffix(o.dumpTokens), func(w io.Writer, in Input) error {
			if in.Guest == nil || in.Guest.Language.Syntax == nil {
				return writeTokens(w, in, o.dumpTokens, !o.noLocations)
			}
			return in.Guest.Language.Syntax.WriteTokens(w, grammar.Text(in.Name, string(in.Data)), o.dumpTokens, !o.noLocations)
		}})
	}
	if o.dumpSyntax != "" {
		dumps = append(dumps, inputDump{suffix(o.dumpSyntax), func(w io.Writer, in Input) error {
			if in.Guest == nil || in.Guest.Language.Syntax == nil {
				return ast.Errorf(wholeFile(in.Name), "Only a guest language with a grammar has a concrete tree for -dsyntax.").
					Notef(ast.Loc{}, "Use -dparsetree for the tree of OCaml.")
			}
			return in.Guest.Language.Syntax.WriteTree(w, grammar.Text(in.Name, string(in.Data)), o.dumpSyntax)
		}})
	}
	return dumps
}

// dumpInput is -dtokens and -dsyntax.
func (o *options) dumpInput(w io.Writer, in Input) error {
	for _, dump := range o.inputDumps() {
		for _, f := range in.files() {
			if err := dump.write(w, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// onlyAnalyzes reports whether the dumps of the input are all that the default command
// is to make. Next to a plain -dtokens, -o still names the result of the chain.
func (o *options) onlyAnalyzes() bool {
	if o.dumpTree || o.dumpSource || o.dumpPasses {
		return false
	}
	return o.dumpSyntax != "" || o.dumpTokens == formXML || o.dumpTokens != "" && (o.output == "" || o.output == "-")
}

// analyze writes the dumps of each file. It runs no pass, so it works on a part of a
// program, and -dtokens on a text that does not parse.
func (c *cli) analyze(ctx context.Context, operands []string) error {
	sources, err := c.sourceFiles(operands)
	if err != nil {
		return err
	}
	if c.output == "" || c.output == "-" {
		return c.forEach(ctx, sources, func(_ context.Context, j *job) error { return c.dumpInput(j.stdout, j.Input) })
	}
	dumps := c.inputDumps()
	paths, err := c.dumpPaths(sources, dumps)
	if err != nil {
		return err
	}
	return c.forEach(ctx, sources, func(ctx context.Context, j *job) error {
		for i, dump := range dumps {
			write := func(w io.Writer) error { return dump.write(w, j.Input) }
			if err := c.writeFile(ctx, paths[j.index*len(dumps)+i], 0o666, write); err != nil {
				return err
			}
		}
		return nil
	})
}

// dumpPaths returns the file that -o names for each dump of each source.
func (c *cli) dumpPaths(sources []source, dumps []inputDump) ([]string, error) {
	var named []source
	for _, s := range sources {
		for _, dump := range dumps {
			s.result = s.stem() + dump.suffix
			named = append(named, s)
		}
	}
	return c.outputs(named)
}
