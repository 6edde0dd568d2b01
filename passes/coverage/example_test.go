package coverage_test

import (
	"log"
	"os"

	"github.com/spf13/pflag"

	"github.com/graft/graft/passes/coverage"
)

// The pass's command reports the counts that instrumented programs have saved.
func Example() {
	report := coverage.Pass.Command.Setup(pflag.NewFlagSet("coverage", pflag.ContinueOnError))
	if err := report([]string{"testdata/example.coverage"}, os.Stdout, os.Stderr); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 66.6%  2/3  example.ml  (missed: 1)
	//  66.6%  2/3  in all
}
