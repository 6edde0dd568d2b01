package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"github.com/graft/graft/driver/internal/gopass"
)

// scaffold is the command "graft new".
func (c *cli) scaffold(ctx context.Context, operands []string) error {
	if len(operands) != 1 {
		return usageErrorf("new", "new takes one argument, the name of the pass")
	}
	dir := operands[0]
	if err := c.guard.Do(ctx, func(ctx context.Context) error { return gopass.New(ctx, dir) }); err != nil {
		return err
	}
	test := "go test"
	if filepath.IsAbs(os.Getenv("GOWORK")) { // that workspace does not list the new module
		test = "GOWORK=off go test"
	}
	_, err := fmt.Fprintf(c.stdout, "The pass is in main.go, and its test cases are in testdata. Try it:\n\n"+
		"  cd %s\n  %s\n  graft -pass . example.ml\n", shellquote.Join(dir), test)
	return err
}
