package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/gopass"
	"github.com/graft/graft/driver/internal/process"
)

// scaffold is the command "graft new".
func scaffold(ctx context.Context, guard *process.Guard, stdout io.Writer, operands []string) error {
	if len(operands) != 1 {
		return exit.Usagef("new", "new takes one argument, the name of the pass")
	}
	dir := operands[0]
	if err := guard.Do(ctx, func(ctx context.Context) error { return gopass.New(ctx, dir) }); err != nil {
		return err
	}
	test := "go test"
	if filepath.IsAbs(os.Getenv("GOWORK")) { // that workspace does not list the new module
		test = "GOWORK=off go test"
	}
	_, err := fmt.Fprintf(stdout, "The pass is in main.go, and its test cases are in testdata. Try it:\n\n"+
		"  cd %s\n  %s\n  graft -pass . example.ml\n", shellquote.Join(dir), test)
	return err
}
