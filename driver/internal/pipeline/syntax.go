package pipeline

import (
	"context"
	"io"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/parse/grammar"
)

// The forms of -dtokens and -dsyntax.
const (
	FormText = "text"
	FormLisp = "lisp"
	FormXML  = "xml"
	FormSVG  = "svg"
)

// An inputDump shows how one file is read.
type inputDump struct {
	suffix string // after the stem of the file's name
	write  func(io.Writer, chain.Input) error
}

// inputDumps returns those of -dtokens and -dsyntax that are asked for. Their files
// are named as the analyzer of Nand2Tetris names them.
func (c *Config) inputDumps() (dumps []inputDump) {
	suffix := func(form string) string { return "." + strings.Replace(form, FormText, "txt", 1) }
	if c.DumpTokens != "" {
		dumps = append(dumps, inputDump{"T" + suffix(c.DumpTokens), func(w io.Writer, in chain.Input) error {
			if in.Guest == nil || in.Guest.Language.Syntax == nil {
				return writeTokens(w, in, c.DumpTokens, !c.NoLocations)
			}
			text := grammar.Text(in.Name, string(in.Data))
			return in.Guest.Language.Syntax.WriteTokens(w, text, c.DumpTokens, !c.NoLocations)
		}})
	}
	if c.DumpSyntax != "" {
		dumps = append(dumps, inputDump{suffix(c.DumpSyntax), func(w io.Writer, in chain.Input) error {
			if in.Guest == nil || in.Guest.Language.Syntax == nil {
				return ast.Errorf(chain.WholeFile(in.Name),
					"Only a guest language with a grammar has a concrete tree for -dsyntax.").
					Notef(ast.Loc{}, "Use -dparsetree for the tree of OCaml.")
			}
			return in.Guest.Language.Syntax.WriteTree(w, grammar.Text(in.Name, string(in.Data)), c.DumpSyntax)
		}})
	}
	return dumps
}

// dumpInput is -dtokens and -dsyntax.
func (c *Config) dumpInput(w io.Writer, in chain.Input) error {
	for _, dump := range c.inputDumps() {
		for _, f := range chain.Files(in) {
			if err := dump.write(w, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// OnlyAnalyzes reports whether the dumps of the input are all that the default command
// is to make. Next to a plain -dtokens, -o still names the result of the chain.
func (c *Config) OnlyAnalyzes() bool {
	if c.DumpTree || c.DumpSource || c.DumpPasses {
		return false
	}
	toStdout := c.Writer.Path == "" || c.Writer.Path == "-"
	return c.DumpSyntax != "" || c.DumpTokens == FormXML || c.DumpTokens != "" && toStdout
}

// Analyze writes the dumps of each file. It runs no pass, so it works on a part of a
// program, and -dtokens on a text that does not parse.
func (c *Config) Analyze(ctx context.Context, operands []string) error {
	sources, err := c.Reader.SourceFiles(operands)
	if err != nil {
		return err
	}
	if c.Writer.Path == "" || c.Writer.Path == "-" {
		return c.Reader.ForEach(ctx, sources, func(_ context.Context, j *files.Job) error {
			return c.dumpInput(j.Stdout, j.Input)
		})
	}
	dumps := c.inputDumps()
	paths, err := c.dumpPaths(sources, dumps)
	if err != nil {
		return err
	}
	return c.Reader.ForEach(ctx, sources, func(ctx context.Context, j *files.Job) error {
		for i, dump := range dumps {
			write := func(w io.Writer) error { return dump.write(w, j.Input) }
			if err := c.Writer.WriteFile(ctx, paths[j.Index*len(dumps)+i], 0o666, write); err != nil {
				return err
			}
		}
		return nil
	})
}

// dumpPaths returns the file that -o names for each dump of each source.
func (c *Config) dumpPaths(sources []files.Source, dumps []inputDump) ([]string, error) {
	var named []files.Source
	for _, s := range sources {
		for _, dump := range dumps {
			s.Result = s.Stem() + dump.suffix
			named = append(named, s)
		}
	}
	return c.Writer.Paths(named)
}
