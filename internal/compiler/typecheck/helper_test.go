package typecheck

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/compiler/warning"
)

func testProgram(warn func(warning.Warning)) *Program {
	return NewProgram(Options{Warnings: warning.Default(), Warn: warn, HasPrimitive: func(string, int) bool { return true }})
}

func isNotCovered(d *ast.Diagnostic) bool { return strings.Contains(d.Message, "does not cover") }

// warningCode returns a warning's number, or "Alert".
func warningCode(w warning.Warning) string {
	if w.Alert != "" {
		return "Alert"
	}
	return strconv.Itoa(int(w.Number))
}
