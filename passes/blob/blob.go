// Package blob is the pass that includes a file as a string, as ppx_blob does.
package blob

import (
	"errors"
	"io/fs"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/mapper"
)

// Pass expands [%blob "PATH"].
var Pass = &mapper.Pass{
	Name:  "blob",
	Doc:   `[%blob "PATH"] is the contents of a file, read at compile time`,
	Rules: []mapper.Rule{mapper.ExprExtension("blob", mapper.String, expand)},
}

func expand(c *mapper.Context, path string) (ast.Expr, error) {
	beside := c.Resolve(path)
	data, err := c.ReadFile(beside)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = c.ReadFile(path)
	}
	switch {
	case err == nil:
		return c.Expr("$1", string(data)), nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, c.Errorf("Cannot read the blob: %v.", err)
	case userpath.Clean(path) == beside:
		return nil, c.Errorf("There is no file %s.", path)
	}
	return nil, c.Errorf("There is no file %s, nor %s.", beside, path)
}
