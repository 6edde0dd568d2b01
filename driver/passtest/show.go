package passtest

import (
	"context"
	"os"

	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/mapper"
)

// Show prints what a pass makes of some OCaml source, or its errors, on standard output.
// It is for a pass's Example functions. The source is read as the file example.ml.
func Show(source string, pass *mapper.Pass, args ...string) {
	in := chain.Input{Name: "example.ml", Data: []byte(source)}
	if err := show(in, pass, args); err != nil {
		chain.Report(os.Stdout, err, in)
	}
}

func show(in chain.Input, pass *mapper.Pass, args []string) error {
	step, err := chain.Linked(pass, args...)
	if err != nil {
		return err
	}
	unit, err := in.Parse()
	if err != nil {
		return err
	}
	if err := (chain.Chain{step}).Run(context.Background(), unit); err != nil {
		return err
	}
	if len(unit.Errors) > 0 {
		return unit.Errors
	}
	return printer.Fprint(os.Stdout, unit.Tree, printer.Options{})
}
