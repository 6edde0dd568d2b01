package cli

// Merlin takes either a tree or source from a -pp command. A buffer that parses gets its
// tree. One that is half typed has none, and only Merlin's own parser can recover from the
// error, so it goes back as source. To keep derived functions in scope, the items that do
// parse go through the chain, and the code derived from each is written after it on the
// same line. So the user's code keeps its lines and columns.

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/pipeline"
)

// answerMerlin rewrites the buffer that is at path as dune would rewrite its file. The errors
// of passes stay in the tree.
func (c preprocessor) answerMerlin(ctx context.Context, path string, buffer *files.Buffer) error {
	if buffer.BuildContext != "" {
		if err := os.Chdir(buffer.BuildContext); err != nil {
			return err
		}
	}
	c.EmbedErrors = true
	p, err := pipeline.New(ctx, c.Config, c.Reader.Stderr)
	if err != nil {
		return err
	}
	p.ToolName = "merlin"
	sources, err := c.Reader.Sources([]string{path})
	if err != nil {
		return err
	}
	return c.Reader.ForEach(ctx, sources, func(ctx context.Context, j *files.Job) error {
		j.Name = buffer.Source
		j.Text = chain.Text(j.Input)
		u, err := p.Process(ctx, j, j.Stderr)
		if err != nil {
			return err
		}
		if j.Parsed == nil {
			return answerHalfTyped(ctx, p, j)
		}
		return files.WriteTree(j.Stdout, u.Tree, files.FormBinary, u.Session.Version)
	})
}

// answerHalfTyped writes the text of j, which has a syntax error, with the code derived from it.
func answerHalfTyped(ctx context.Context, p *pipeline.Pipeline, j *files.Job) error {
	text := j.Data
	j.Data = blankBrokenItems(j.Input)
	u, err := p.Process(ctx, j, j.Stderr)
	if err != nil {
		return err
	}
	var answer bytes.Buffer
	copied := 0
	for _, code := range derivedItems(u.Tree) {
		end := code.Location().End().Offset()
		if end < copied || end > len(text) { // a line directive or a pass has made up the location
			continue
		}
		var printed strings.Builder
		if err := files.WriteTree(&printed, fileOf(code), files.FormSource, u.Session.Version); err != nil {
			return err
		}
		answer.Write(text[copied:end])
		answer.WriteString(" " + strings.Join(strings.Fields(printed.String()), " "))
		copied = end
	}
	answer.Write(text[copied:])
	_, err = answer.WriteTo(j.Stdout)
	return err
}

// blankBrokenItems returns the input with spaces in place of the items that do not parse.
// It takes an item to start wherever a line starts with an item's keyword.
func blankBrokenItems(in chain.Input) []byte {
	text := slices.Clone(in.Data)
	keyword := regexp.MustCompile(`(?m)^(let|type|module|open|include|exception|external|val|class)\b`)
	start := 0
	for _, next := range append(keyword.FindAllIndex(text, -1), []int{len(text)}) {
		in.Data = text[start:next[0]]
		start = next[0]
		if _, err := in.Parse(); err == nil {
			continue
		}
		for i, b := range in.Data {
			if b != '\n' {
				in.Data[i] = ' '
			}
		}
	}
	return text
}

// derivedItems lists the items that derivers have added to tree, by the end of what they come from.
func derivedItems(tree *ast.File) (items []ast.Node) {
	ast.Inspect(tree, func(n ast.Node) bool {
		var decl ast.Node
		switch n := n.(type) {
		case *ast.IncludeItem:
			decl = n.Decl
		case *ast.IncludeSigItem:
			decl = n.Decl
		default:
			return true
		}
		derived := n.Location().IsGhost() && ast.FindAttribute(decl, "merlin.hide") != nil
		if derived {
			items = append(items, n)
		}
		return !derived
	})
	slices.SortStableFunc(items, func(a, b ast.Node) int {
		return cmp.Compare(a.Location().End().Offset(), b.Location().End().Offset())
	})
	return items
}

// fileOf returns the file that has only item, of a structure or of a signature.
func fileOf(item ast.Node) *ast.File {
	if item, ok := item.(ast.SigItem); ok {
		return &ast.File{Interface: true, SigItems: []ast.SigItem{item}}
	}
	return &ast.File{Items: []ast.Item{item.(ast.Item)}}
}
