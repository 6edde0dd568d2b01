package host

import (
	"errors"
	"fmt"

	"github.com/graft/graft/ast"
)

// Verify checks that after, which a pass made of before, is fit to replace it. An error
// that is no diagnostic is the rest of a sentence that starts with the pass's name.
//
// It also tells whether after has extension nodes, without which there are no error
// nodes to look for.
func Verify(pass string, before, after *ast.File) (hasExtensions bool, _ error) {
	if after == nil {
		return false, errors.New("returned no tree")
	}
	if after.Interface != before.Interface {
		return false, fmt.Errorf("was given %s, but returned %s", describe(before), describe(after))
	}
	tree := &watchedFile{File: after}
	broken := ast.Check(tree)
	for _, d := range broken {
		d.Message = fmt.Sprintf("Pass %s built a malformed tree. %s", pass, d.Message)
	}
	return tree.hasExtensions, broken.Err()
}

// A watchedFile learns from [ast.Check] whether it has extensions, which spares a second traversal.
type watchedFile struct {
	*ast.File
	hasExtensions bool
}

func (f *watchedFile) FoundExtension() { f.hasExtensions = true }

func describe(f *ast.File) string {
	if f.Interface {
		return "an interface (.mli)"
	}
	return "an implementation (.ml)"
}
