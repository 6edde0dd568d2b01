package mapper

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
)

// A Session is what the passes of one chain share while they rewrite one file.
// Drivers make sessions; a pass sees its session through a [Context]. The zero
// Session is ready for use.
type Session struct {
	ToolName string              // what the result is for, such as "ocamlc" or "merlin"
	Version  ast.Version         // of the compiler that the result is for
	Patch    int                 // the third number of that version, or zero if it is not known
	Cookies  map[string]ast.Expr // values that passes leave for later ones

	// Warnings has those that the passes gave, for the driver to print and remove.
	Warnings []Warning

	// Check makes external passes tell which attributes they use, for [Session.Unused].
	Check bool

	// Foreign says that a rewriter which is not one of graft's sees the file. It does
	// not tell what it has read, and may leave that in place. Detach sets it too.
	Foreign bool

	// Phrases says that the trees are the parts of one file, as in a REPL. The result of
	// a pass's Setup then runs only for the first, so its state lasts. After a phrase that
	// failed it runs again, and the pass is given the earlier phrases once more, unless it
	// has a [Context.Checkpoint].
	Phrases bool

	// The outside world, for tests to replace. Nil means the real one.
	LookupEnv func(name string) (string, bool)
	ReadFile  func(path string) ([]byte, error)

	settings []*ast.FieldValue // the compiler's part of the ppx context
	triggers []trigger         // of the passes that have run
	used     map[int]bool      // the offsets of attributes that a pass has read
	read     map[string]bool   // the paths of the files that a pass has read
	mentions *mentions         // of the latest tree that a pass asked about

	continued map[*Instance]*continuation // if Phrases is set
	names     *nameSupply                 // of the latest phrase, if Phrases is set

	announced string // the value of triggersCookie in the latest context
}

// nowhere is the location of hints, and of nodes that stand for no source.
var nowhere ast.Loc

func (s *Session) toolName() string {
	if s.ToolName == "" {
		return "graft"
	}
	return s.ToolName
}

func (s *Session) setCookie(name string, value ast.Expr) {
	if s.Cookies == nil {
		s.Cookies = map[string]ast.Expr{}
	}
	s.Cookies[name] = value
}

func (s *Session) markUsed(offset int) {
	if s.used == nil {
		s.used = map[int]bool{}
	}
	s.used[offset] = true
}

// FilesRead returns the paths that passes have given to [Context.ReadFile], sorted. It
// includes those of passes in other processes, once their trees are detached.
func (s *Session) FilesRead() []string { return slices.Sorted(maps.Keys(s.read)) }

func (s *Session) markRead(path string) {
	if s.read == nil {
		s.read = map[string]bool{}
	}
	s.read[path] = true
}
