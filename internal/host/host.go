// Package host has what only a program that runs passes needs of them, and the author of a
// pass does not: graft's driver, passtest and mapper.Main. It lies below mapper, which uses it.
package host

import (
	"fmt"
	"os"

	"github.com/graft/graft/ast"
)

// A Session is a mapper.Session as its host sees it. Pass stands for *mapper.Pass.
type Session[Pass any] interface {
	// Mode returns the session's switches, to read or to set.
	Mode() *Mode

	// Attach returns f with the session as its first item, [@@@ocaml.ppx.context …],
	// in the form that a rewriter for OCaml v expects.
	Attach(f *ast.File, v ast.Version) *ast.File

	// Answer is [Session.Attach] for a program that is itself a rewriter. It also tells
	// its caller what the passes that have run answer to, and hands it their warnings.
	Answer(f *ast.File, v ast.Version) *ast.File

	// Detach returns f without its ppx context, if it has one, and takes the cookies
	// from that. The first context that a session sees also gives it the compiler's
	// settings, and its tool name if it has none. The warnings of an answer move to the session too.
	Detach(f *ast.File) *ast.File

	// Leftovers lists the extensions and derivers in f that no pass has served. Its
	// hints draw on the passes that have run, and on the others that are available.
	// OCaml's rewriters leave [@@deriving] in place, so after one of them has run, no
	// deriver is listed.
	Leftovers(f *ast.File, available []Pass) ast.Diagnostics

	// Unused lists the attributes in f that no pass has read, if [Mode.Check] was set
	// while they ran. The compiler's own are exempt, as are those of Merlin and other
	// tools, and those whose name starts with an underscore. If [Mode.Foreign] is set, any
	// attribute may have been read, and none is listed.
	Unused(f *ast.File, available []Pass) ast.Diagnostics

	// Derivers lists the names by which a file may ask for the derivers of p.
	Derivers(p Pass) []string

	// FilesRead returns the paths that passes have given to Context.ReadFile, sorted. It
	// includes those of passes in other processes, once their trees are detached.
	FilesRead() []string

	// MarkRead adds to those a file that a pass has read by itself.
	MarkRead(path string)

	// Quoter returns the templates and fresh names of a pass that is not in Go, for one run over f.
	Quoter(f *ast.File) Quoter

	// KeepPhrase tells a session of [Mode.Phrases] that the last one has been evaluated.
	KeepPhrase()

	// DropPhrase tells it that the last one has failed, and makes the passes forget that
	// phrase. If only the items from some offset on are undefined, they forget just those.
	DropPhrase(offset int)

	// Converse starts a dialogue in the language of p, whose locations are in a file
	// with this name.
	Converse(p Pass, name string) (Conversation, error)
}

// A Quoter fills hygienic templates for one file.
type Quoter interface {
	// Fill and Fresh make it a codec.Quoter.
	Fill(kind, text string, loc ast.Loc, args []any) (ast.Node, error)
	Fresh(stem string) (name string, ok bool)

	// Finish adds to the pass's result what the templates rely on.
	Finish(f *ast.File) *ast.File
}

// A Mode tells a session how its passes are run.
type Mode struct {
	// Source is the text that the tree was parsed from, if the host has it.
	Source []byte

	// Check makes external passes tell which attributes they use, for [Session.Unused].
	Check bool

	// Foreign says that a rewriter which is not one of graft's sees the file. It does
	// not tell what it has read, and may leave that in place. Detach sets it too.
	Foreign bool

	// Phrases says that the trees are the parts of one file, as in a REPL. The result of
	// a pass's Setup then runs only for the first, so its state lasts. After a phrase that
	// failed it runs again, and the pass is given the earlier phrases once more, unless it
	// has a Context.Checkpoint.
	Phrases bool

	// TheirDerivers lists the derivers of other rewriters, which passes leave alone even if they
	// have one of the same name. KnowsDerivers says that the list is whole, so that
	// [Session.Leftovers] may report the rest in spite of Foreign.
	TheirDerivers []string
	KnowsDerivers bool

	// Libraries makes hints name the library of ppx_graft that has a pass, and not -pass.
	Libraries bool

	// KeepExtensions keeps [Session.Leftovers] from reporting any extension. Nothing is reported
	// that is called NAME or NAME.… after one of Reserved.
	KeepExtensions bool
	Reserved       []string
}

// These attributes have the payload of [@@deriving …], but their code is in the source. The driver
// turns the first, which users write, into the second, which no rewriter acts on.
const (
	DerivingInline = "deriving_inline"
	Derived        = "graft.derived"
)

// ReadSource returns the text of the file that a location names, or nil. It leaves pipes and
// devices alone.
func ReadSource(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > ast.MaxOffset {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return data
}

// ParsePatch returns the third number of a version as [ast.ParseVersion] takes it, or
// zero if it has none.
func ParsePatch(s string) (patch int) {
	var major, minor int
	_, _ = fmt.Sscanf(s, "%d.%d.%d", &major, &minor, &patch)
	return patch
}
