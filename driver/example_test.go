package driver_test

import (
	"context"
	"log"
	"os"

	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/driver"
	"github.com/graft/graft/passes"
	"github.com/graft/graft/passes/getenv"
)

func ExampleChain_Run() {
	step, err := driver.Linked(getenv.Pass)
	if err != nil {
		log.Fatal(err)
	}
	unit, err := driver.Input{Name: "x.ml", Data: []byte(`let editor = [%getenv "EDITOR"]`)}.Parse()
	if err != nil {
		log.Fatal(err)
	}
	unit.Session.LookupEnv = func(string) (string, bool) { return "vi", true }
	if err := (driver.Chain{step}).Run(context.Background(), unit); err != nil {
		log.Fatal(err)
	}
	if len(unit.Errors) > 0 {
		log.Fatal(unit.Errors)
	}
	if err := printer.Fprint(os.Stdout, unit.Tree, printer.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output: let editor = "vi"
}

func ExampleReport() {
	input := driver.Input{Name: "x.ml", Data: []byte("let x = 1")}
	unit, err := input.Parse()
	if err == nil {
		err = driver.Chain{driver.Shell(driver.DefaultTimeout, "exit 3 && echo")}.Run(context.Background(), unit)
	}
	if err != nil {
		driver.Report(os.Stdout, err, input)
	}
	// Output:
	// File "x.ml", line 1:
	// Error: Pass exit 3 && echo exited with status 3.
}

// This is all of cmd/graft. Add your own passes to the list to link them in.
func ExampleMain() {
	driver.Main(passes.All()...)
}
