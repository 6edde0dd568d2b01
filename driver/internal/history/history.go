// Package history holds the trees that a file had on its way through a chain, and
// tells from them which pass made a piece of code.
package history

import (
	"fmt"
	"time"

	"github.com/graft/graft/ast"
)

// A Stage is what one pass did to one file.
type Stage struct {
	Pass          string
	Before, After *ast.File // After is nil if the pass broke down
	Time          time.Duration
	Errors        ast.Diagnostics // the error nodes in After, or why there is no After

	// Retry runs the pass on another tree, and returns nil if that fails. It is nil
	// for a pass that would need a process.
	Retry func(*ast.File) *ast.File
}

// Duration returns the stage's time for people to read.
func (s Stage) Duration() string {
	if s.Time >= time.Second {
		return fmt.Sprintf("%.2f s", s.Time.Seconds())
	}
	return fmt.Sprintf("%.2f ms", s.Time.Seconds()*1000)
}
