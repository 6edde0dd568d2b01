package pipeline

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/typing/warning"
	"github.com/graft/graft/parse"
)

// A Config is what a command's flags say about its files and their way through the chain.
type Config struct {
	Reader *files.Reader
	Writer *files.Writer
	Guard  *process.Guard

	Steps   []StepFlag // in the order of the command line
	Timeout time.Duration
	Cookies []Cookie
	Check   bool
	Patch   int // the third number of Reader.Version

	// Warnings has the changes that -w and -warn-error make, in order.
	Warnings []func(*warning.Settings) error

	AsPPX, EmbedErrors bool

	DumpTokens, DumpSyntax           string // the form, if the dump is asked for
	DumpTree, DumpSource, DumpPasses bool
	NoLocations                      bool
}

// A Cookie is one -cookie. Its value is parsed once the version is known.
type Cookie struct{ Name, Value string }

// New returns the pipeline that c describes. Its dumps take the colours that suit the stream dumps.
func New(ctx context.Context, c *Config, dumps *os.File) (*Pipeline, error) {
	p := &Pipeline{
		Config:       c,
		cookies:      map[string]ast.Expr{},
		settings:     c.WarningSettings(),
		messageStyle: report.StyleOf(c.Reader.Stderr),
	}
	if c.DumpPasses {
		p.dumpStyle = report.StyleOf(dumps)
	}
	for _, k := range c.Cookies {
		value, err := parse.Expr("<cookie "+k.Name+">", k.Value, parse.Options{Version: c.Reader.Version})
		if err != nil {
			return nil, fmt.Errorf("the value of -cookie %s is not an OCaml expression\n"+
				"A string needs its quotes: -cookie '%[1]s=%q'", k.Name, k.Value)
		}
		p.cookies[k.Name] = value
	}
	var err error
	p.steps, err = c.makeChain(ctx)
	return p, err
}
