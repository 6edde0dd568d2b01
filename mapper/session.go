package mapper

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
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

	// The outside world, for tests to replace. Nil means the real one.
	LookupEnv func(name string) (string, bool)
	ReadFile  func(path string) ([]byte, error)

	mode     host.Mode
	settings []*ast.FieldValue // the compiler's part of the ppx context
	triggers []trigger         // of the passes that have run
	used     map[int]bool      // the offsets of attributes that a pass has read
	read     map[string]bool   // the paths of the files that a pass has read
	mentions *mentions         // of the latest tree that a pass asked about

	continued map[*Instance]*continuation // if mode.Phrases is set
	names     *nameSupply                 // of the latest phrase, if mode.Phrases is set

	announced string // the value of triggersCookie in the latest context
}

// Host is for graft's own drivers. A pass has no use for it, and its result may change
// in any release.
func (s *Session) Host() host.Session[*Pass] { return hosted{s} }

// hosted has the methods of [host.Session], which are documented there.
type hosted struct{ *Session }

func (s hosted) Mode() *host.Mode { return &s.mode }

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

func (s hosted) FilesRead() []string { return slices.Sorted(maps.Keys(s.read)) }

func (s hosted) MarkRead(path string) { s.markRead(path) }

func (s *Session) markRead(path string) {
	if s.read == nil {
		s.read = map[string]bool{}
	}
	s.read[path] = true
}
