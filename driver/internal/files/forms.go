package files

import (
	"io"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/host"
)

// The forms that -emit takes.
const (
	FormSource = "source"
	FormBinary = "binary"
	FormJSON   = "json"
)

// WriteTree writes a tree in one of the forms of -emit.
func WriteTree(w io.Writer, tree *ast.File, form string, version ast.Version) error {
	if form == FormSource {
		return printer.Fprint(w, tree, printer.Options{Version: version})
	}
	var data []byte
	var err error
	if form == FormJSON {
		data, err = codec.EncodeJSON(tree)
	} else {
		data, err = codec.Encode(host.UnwrapDerived(tree), version)
	}
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
