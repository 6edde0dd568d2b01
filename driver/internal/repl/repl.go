// Package repl is "graft repl": it sends phrases through the chain as they are typed, and runs them.
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/cache"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/compile"
	"github.com/graft/graft/driver/internal/console"
	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/history"
	"github.com/graft/graft/driver/internal/pipeline"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/compiler"
	"github.com/graft/graft/internal/machine/prim"
	"github.com/graft/graft/mapper"
)

// typedName is the file that the locations of typed text are in.
const typedName = "repl"

// A toplevel is one run of "graft repl".
type toplevel struct {
	files    *files.Reader // for the standard streams, and #use
	pipeline *pipeline.Pipeline
	unit     *chain.Unit // its session lasts from phrase to phrase
	session  *compiler.Session
	console  *console.Console
	warnings []error
	texts    map[string]func() []byte // by the names in locations
	using    []string                 // the files of the #use directives under way

	// ctx is that of the line being read or evaluated. Ctrl-C ends it.
	ctx context.Context
}

// Run reads and evaluates phrases until the input or the program ends.
func Run(ctx context.Context, config *pipeline.Config, options compile.Options) error {
	guest, err := config.Reader.Passes.Language(config.Reader.Lang)
	if err != nil {
		return err
	}
	options.Backend = compile.Bytecode
	config.Guard.Spared = os.Interrupt
	config.Guard.Watch()
	process.ObeySignals(syscall.SIGQUIT) // on which the guard first ends a running pass
	t := &toplevel{files: config.Reader, texts: map[string]func() []byte{}, ctx: ctx}
	t.pipeline, err = pipeline.New(ctx, config, t.files.Stderr)
	if err != nil {
		return err
	}
	t.pipeline.ToolName = "graft"
	t.pipeline.Last = true
	t.pipeline.Remembers = true
	t.unit = &chain.Unit{Session: mapper.Session{Version: t.files.Version.OrDefault()}}
	t.unit.Session.Host().Mode().Phrases = true
	t.pipeline.Prepare(t.unit, t.files.Stderr)
	d, language, err := t.dialect(guest)
	if err != nil {
		return err
	}
	historyPath, _ := cache.Path("history", language) // without a folder, there is no file
	t.console = console.New(t.files.Stdin, t.files.Stdout, historyPath)
	executable, _ := os.Executable()
	system := prim.System{
		Args: []string{typedName}, Executable: executable,
		Stdin: t, Stdout: t.files.Stdout, Stderr: t.files.Stderr,
	}
	t.session, err = compiler.NewSession(options.Embedded(config, &t.warnings), system)
	if err != nil {
		return err
	}
	defer func() { _ = t.session.Close() }() // as in OCaml, a failure to flush at exit is not reported
	if t.console.Interactive() {
		fmt.Fprintf(t.files.Stdout, "graft's toplevel for %s. Ctrl-D ends it.\n\n", language)
	}
	return t.converse(ctx, d)
}

// Read is the standard input of the phrases.
func (t *toplevel) Read(p []byte) (int, error) { return t.console.Read(t.ctx, p) }

// converse reads and evaluates lines until the input or the program ends.
func (t *toplevel) converse(ctx context.Context, d dialect) error {
	// Between lines too, Ctrl-C must not end the process.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	stop := func() {}
	defer func() { stop() }()
	renew := func() {
		stop()
		t.ctx, stop = signal.NotifyContext(ctx, os.Interrupt)
	}
	renew()
	for open, total := false, 0; ; {
		prompt := "# "
		if open {
			prompt = "  "
		}
		line, err := t.console.ReadLine(t.ctx, prompt, chain.MaxInput)
		if err != nil && t.console.Interactive() {
			fmt.Fprintln(t.files.Stdout)
		}
		total += len(line)
		switch {
		case total >= chain.MaxInput:
			return fmt.Errorf("the input is longer than graft's limit of %d bytes", chain.MaxInput)
		case errors.Is(err, console.ErrInterrupted):
			d.drop()
			open, err = false, t.tell(compiler.Interrupted)
		case errors.Is(err, io.EOF):
			err = cmp.Or(d.end(), errQuit)
		case err == nil:
			open, err = d.feed(line)
		}
		if t.ctx.Err() != nil {
			renew()
		}
		if errors.Is(err, errQuit) {
			return t.tell(t.session.Finish(t.ctx))
		} else if err != nil {
			return err
		}
	}
}

var errQuit = errors.New("quit")

// tell prints the warnings so far, and the error of a phrase. It returns only an error
// that ends the toplevel.
func (t *toplevel) tell(err error) error {
	messages := t.warnings
	t.warnings = nil
	stop, stopped := errors.AsType[compiler.Stop](err)
	ended, exited := errors.AsType[*compiler.Exit](err)
	_, isCode := errors.AsType[exit.Code](err)
	fatal := isCode || errors.Is(err, errQuit)
	if err != nil && !stopped && !exited && !fatal && !errors.Is(err, compiler.ErrWarnings) {
		messages = append(messages, err)
	}
	if len(messages) > 0 {
		report.StyleOf(t.files.Stderr).Write(t.files.Stderr, errors.Join(messages...), t.text)
	}
	switch {
	case stopped:
		return t.say(string(stop))
	case exited:
		return exit.Code(ended.Status)
	case fatal:
		return err
	}
	return nil
}

// text returns the source that a location names, or nil.
func (t *toplevel) text(file string) []byte {
	if text := t.texts[file]; text != nil {
		return text()
	}
	return nil
}

// say prints an answer. If that is impossible, it returns an error that ends the toplevel.
func (t *toplevel) say(lines ...string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(t.files.Stdout, line); err != nil {
			return exit.Code(exit.Status(t.files.Stderr, err))
		}
	}
	return nil
}

// An evalMode is how the items of a phrase are evaluated.
type evalMode uint8

const (
	together evalMode = iota // as one phrase
	oneByOne
	silently // one by one, with no answers
)

// evaluate sends items through the chain, and runs them.
func (t *toplevel) evaluate(file string, items []ast.Item, how evalMode) (err error) {
	if len(items) == 0 {
		return nil
	}
	session, cookies := &t.unit.Session, maps.Clone(t.unit.Session.Cookies)
	undefined := 0 // the offset of the item that failed, if those before it stay
	defer func() {
		if err == nil {
			session.Host().KeepPhrase()
		} else {
			session.Host().DropPhrase(undefined)
			if undefined == 0 {
				session.Cookies = cookies
			}
		}
	}()
	j := &files.Job{Input: chain.Input{Name: file}, Stderr: t.files.Stderr, Text: t.text}
	t.unit.Tree, t.unit.Errors = &ast.File{Name: file, Items: items}, nil
	err = t.pipeline.Continue(t.ctx, j, t.unit)
	if t.ctx.Err() != nil {
		return compiler.Interrupted
	}
	if err == nil {
		err = t.pipeline.DumpResult(t.files.Stderr, t.unit)
	}
	items = t.unit.Tree.Items
	if err != nil || len(items) == 0 {
		return err
	}
	size := 1
	if how == together {
		size = len(items)
	}
	for part := range slices.Chunk(items, size) {
		// Warnings come before what the phrase prints.
		lines, err := t.session.Eval(t.ctx, part, func() { _ = t.tell(nil) })
		if err == nil && how != silently {
			err = t.say(lines...)
		}
		if err == nil {
			t.pipeline.ObeyFloating(part)
			continue
		}
		if part[0] != items[0] {
			undefined = max(part[0].Location().Start().Offset(), 0)
		}
		for _, d := range chain.Diagnostics(err) {
			history.Explain(d, j.Stages)
		}
		return err
	}
	return nil
}
