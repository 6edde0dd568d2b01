package driver

import (
	"io"
	"time"

	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/driver/internal/cli"
	"github.com/graft/graft/mapper"
)

// Main runs graft's command line with these passes linked in, and exits.
// docs/command-line.md describes it.
func Main(passes ...*mapper.Pass) { cli.Main(passes) }

// An Input is the contents of one file: OCaml source, a binary tree, or a tree as JSON.
// Its fields are:
//
//	Name    string
//	Data    []byte
//	Kind    Kind
//	Version ast.Version  // of OCaml; zero means a binary tree's own, or else ast.DefaultVersion
//	Guest   *mapper.Pass // the pass in whose language Data is written; nil for OCaml
//	More    []Input      // the other files of a guest's program
//
// Its one method reads the tree, and fails with [ast.Diagnostic] values:
//
//	func (in Input) Parse() (*Unit, error)
type Input = chain.Input

// StandardInput is the name of the input that has no file. Its source is an
// implementation unless its [Kind] says otherwise.
const StandardInput = chain.StandardInput

// A Kind tells an implementation from an interface.
type Kind = chain.Kind

// The kinds of input.
const (
	AnyKind        Kind = chain.AnyKind        // as the suffix of a source or the tree itself says
	Implementation Kind = chain.Implementation // .ml
	Interface      Kind = chain.Interface      // .mli
)

// A Unit is one file on its way through a chain. Its fields are:
//
//	Tree    *ast.File
//	Session mapper.Session  // the version, the tool name, the cookies and the passes' warnings
//	Log     io.Writer       // gets what external passes print on either stream; nil discards it
//	Errors  ast.Diagnostics // the error nodes in Tree, once a step has changed it
type Unit = chain.Unit

// A Chain is a []Step: a list of passes, which run in order. Its one method is:
//
//	func (c Chain) Run(ctx context.Context, u *Unit) error
//
// Run sends u through the chain, and leaves the result in u.Tree. Errors that
// passes find in the program do not stop the chain: they stay in the tree, and
// u.Errors lists them. Run fails if a pass breaks down or returns a malformed
// tree, with diagnostics that name the pass, or if ctx is done. It leaves no
// process or temporary file behind.
type Chain = chain.Chain

// A Step is one pass of a [Chain], with its arguments. It may be given several
// units at once. It is an interface with two methods:
//
//	Name() string // what messages call the pass
//	Rewrite(ctx context.Context, u *Unit) (*ast.File, error)
//
// Rewrite returns the new tree, which is u.Tree itself if nothing changed. What
// the pass has to say about the program goes into the tree as error nodes; an
// error means that the pass broke down.
type Step = chain.Step

// Linked returns the step that runs p in this process. It fails if p does not
// take these arguments.
func Linked(p *mapper.Pass, args ...string) (Step, error) { return chain.Linked(p, args...) }

// DefaultTimeout is how long the command line gives an external pass for one file: two minutes.
const DefaultTimeout = chain.DefaultTimeout

// Executable returns the step that runs "path args… IN OUT", with no shell. The
// program reads a binary tree from the file IN and writes one to OUT. After
// timeout, unless that is zero, it is ended with all the processes that it started.
//
// If the program does not take trees of the unit's version of OCaml, the step finds
// the newest version that it does take.
func Executable(timeout time.Duration, path string, args ...string) Step {
	return chain.Executable(timeout, path, args...)
}

// Shell is like [Executable], but has the shell run "command 'IN' 'OUT'", as
// ocamlc -ppx does.
func Shell(timeout time.Duration, command string) Step { return chain.Shell(timeout, command) }

// JSONFilter returns the step that has the shell run command, which reads the tree
// as JSON from its standard input and writes one to its standard output. The
// timeout is as for [Executable].
func JSONFilter(timeout time.Duration, command string) Step {
	return chain.JSONFilter(timeout, command)
}

// Report writes err to w in ocamlc's format, which editors and dune read. The
// diagnostics in err are shown with their lines of in's source. For a
// tree, these come from the file that it was parsed from, if that is still there.
func Report(w io.Writer, err error, in Input) { chain.Report(w, err, in) }
