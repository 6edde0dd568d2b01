package typecheck

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/internal/typing/warning"
	"github.com/graft/graft/parse"
)

// TestPrimitives is set by the external tests.
var TestPrimitives func(name string, arity int) bool

func testProgram(warn func(warning.Warning)) *Program {
	return NewProgram(Options{Warnings: warning.Default(), Warn: warn, HasPrimitive: TestPrimitives, CheckOnly: true})
}

func isNotCovered(d *ast.Diagnostic) bool { return strings.Contains(d.Message, "does not cover") }

// warningCode returns a warning's number, or "Alert".
func warningCode(w warning.Warning) string {
	if w.Alert != "" {
		return "Alert"
	}
	return strconv.Itoa(int(w.Number))
}

// An outcome is what a checker makes of a file.
type outcome struct {
	signature string
	failure   *ast.Diagnostic // ours only
	errorLine int             // 0 if the file is accepted
	warnings  []string        // as CODE@LINE, sorted
	messages  string
}

func check(name string, src []byte) outcome { return checkFor(true, name, src) }

// checkFor checks a file that is only to be checked, or one that is to be translated.
func checkFor(checkOnly bool, name string, src []byte) (o outcome) {
	var messages strings.Builder
	p := testProgram(func(w warning.Warning) {
		o.warnings = append(o.warnings, fmt.Sprint(warningCode(w), "@", w.Loc.Start().Line().Number))
		fmt.Fprintf(&messages, "%s: %s\n", w.Title(), w.Message)
	})
	p.CheckOnly = checkOnly
	file, err := parse.Implementation(name, src, parse.Options{})
	var u Unit
	if err == nil {
		u, err = p.Unit("Test", file, nil, false)
	}
	slices.Sort(o.warnings)
	if errors.As(err, &o.failure) {
		o.errorLine = o.failure.Loc.Start().Line().Number
		messages.WriteString(o.failure.Message)
		for _, note := range o.failure.Notes {
			messages.WriteString("\n" + note.Message)
		}
	} else {
		o.signature = strings.Join(p.World.Printer().Items(u.Code.Sig.Items, 0), "\n")
	}
	o.messages = messages.String()
	return o
}

// askOCaml returns the outcome of ocamlc -i.
func askOCaml(ocaml *oracle.OCaml, path string) (o outcome) {
	var stdout, stderr strings.Builder
	cmd := ocaml.Command("ocamlc", "-i", "-color", "never", "-error-style", "short", path)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	o.signature, o.messages = stdout.String(), stderr.String()
	o.errorLine, o.warnings = reports(o.messages, 1)
	if err != nil && o.errorLine == 0 {
		o.errorLine = -1
	}
	return o
}

var (
	reportPattern = regexp.MustCompile(`(?m)^(?:Lines?|File .*, lines?) (\d+)[-,].*\n(?:.*\n)*?(Error:|(?:Error \(warning|Warning) \d+|Alert)`)
	wordPattern   = regexp.MustCompile(`[\w']+|\S`)
)

// reports returns the line of the first error in OCaml's messages, and its warnings.
func reports(messages string, firstLine int) (errorLine int, warnings []string) {
	for _, m := range reportPattern.FindAllStringSubmatch(messages, -1) {
		line, _ := strconv.Atoi(m[1])
		line += firstLine - 1
		if m[2] != "Error:" {
			warnings = append(warnings, fmt.Sprint(m[2][strings.LastIndex(m[2], " ")+1:], "@", line))
		} else if errorLine == 0 {
			errorLine = line
		}
	}
	slices.Sort(warnings)
	return errorLine, warnings
}

// words returns text without its layout.
func words(text string) string { return strings.Join(wordPattern.FindAllString(text, -1), " ") }
