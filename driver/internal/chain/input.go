package chain

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/driver/internal/report"
	"github.com/graft/graft/internal/host"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// MaxInput is the size of the largest file that graft reads.
const MaxInput = ast.MaxOffset

// A Kind tells an implementation from an interface.
type Kind uint8

// The kinds of input.
const (
	AnyKind        Kind = iota // as the suffix of a source or the tree itself says
	Implementation             // .ml
	Interface                  // .mli
)

// String returns the kind with its article, for messages.
func (k Kind) String() string {
	return [...]string{"any file", "an implementation (.ml)", "an interface (.mli)"}[k]
}

func kindOf(f *ast.File) Kind {
	if f.Interface {
		return Interface
	}
	return Implementation
}

// StandardInput is the name of the input that has no file. Its source is an
// implementation unless its [Kind] says otherwise.
const StandardInput = "-"

// An Input is the contents of one file: OCaml source, a binary tree, or a tree as JSON.
type Input struct {
	Name string
	Data []byte
	Kind Kind

	// Version decides the keywords, and the form of the trees that external passes
	// get. Zero means a binary tree's own version, or else [ast.DefaultVersion].
	Version ast.Version

	// Guest, if set, is the pass in whose language Data is written. The tree is then
	// an extension for it to expand, and one more for each of More.
	Guest *mapper.Pass
	More  []Input
}

// A Unit is one file on its way through a chain.
type Unit struct {
	Tree    *ast.File
	Session mapper.Session // the version, the tool name and the cookies

	// Log gets what external passes print on either stream. Nil discards it.
	Log io.Writer

	// Errors lists the error nodes in Tree, once a step has changed it.
	Errors ast.Diagnostics

	origin ast.Version // of the input, if that was a tree

	// wire is Tree with its ppx context as the last step wrote it, if that was an
	// external pass. It spares the next one an encoding.
	wire wireTree
}

// Parse reads the input's tree. Its errors are [ast.Diagnostic] values.
func (in Input) Parse() (*Unit, error) {
	if in.Guest != nil {
		return in.guestUnit(), nil
	}
	if !IsSource(in) {
		return in.decode()
	}
	kind := SourceKind(in)
	if kind == AnyKind {
		return nil, ast.Errorf(WholeFile(in.Name), "The name ends in neither .ml nor .mli.").
			Notef(ast.Loc{}, "Put -impl or -intf before it to say which it is.")
	}
	version := in.Version.OrDefault()
	tree, err := parse.File(in.Name, in.Data, kind == Interface, parse.Options{Version: version})
	if err != nil {
		return nil, err
	}
	u := &Unit{Tree: tree, Session: mapper.Session{Version: version}}
	u.Session.Host().Mode().Source = in.Data
	return u, nil
}

// SourceKind returns what in is if it is source, or AnyKind if nothing tells.
func SourceKind(in Input) Kind {
	switch suffix := Suffix(in.Name); {
	case in.Kind != AnyKind:
		return in.Kind
	case suffix == ".mli":
		return Interface
	case suffix == ".ml", in.Name == StandardInput:
		return Implementation
	case strings.HasSuffix(in.Name, ".ml.mock"): // what dune has Menhir write to infer a grammar's types
		return Implementation
	}
	return AnyKind
}

// Suffix returns the suffix of path in lower case, with its dot.
func Suffix(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsSource reports whether in is text to be parsed, and not a tree.
func IsSource(in Input) bool {
	return in.Guest != nil || !codec.IsBinary(in.Data) && !in.isJSON()
}

// isJSON goes by the suffix, or by the start of an object, {"key":, with which no
// OCaml starts.
func (in Input) isJSON() bool {
	const space = " \t\r\n"
	rest := bytes.TrimPrefix(in.Data, []byte("\uFEFF"))
	rest, brace := bytes.CutPrefix(bytes.TrimLeft(rest, space), []byte("{"))
	rest, quote := bytes.CutPrefix(bytes.TrimLeft(rest, space), []byte(`"`))
	if brace && quote {
		_, rest, _ = bytes.Cut(rest, []byte(`"`))
		return bytes.HasPrefix(bytes.TrimLeft(rest, space), []byte(":"))
	}
	return in.Kind == AnyKind && Suffix(in.Name) == ".json"
}

func (in Input) decode() (_ *Unit, err error) {
	var tree *ast.File
	version := ast.DefaultVersion
	if codec.IsBinary(in.Data) {
		tree, version, err = codec.Decode(in.Data)
	} else {
		tree, err = codec.DecodeJSON(in.Data)
	}
	if err != nil {
		return nil, ast.Errorf(WholeFile(in.Name), "The file holds %v.", err)
	}
	if in.Kind != AnyKind && in.Kind != kindOf(tree) {
		return nil, ast.Errorf(WholeFile(in.Name), "This tree is %s, but was given as %s.", kindOf(tree), in.Kind)
	}
	if broken := ast.Check(tree); len(broken) > 0 {
		for _, d := range broken {
			d.Message = "The tree in " + in.Name + " is malformed. " + d.Message
		}
		return nil, broken
	}
	tree.Name = cmp.Or(tree.Name, in.Name)
	u := &Unit{Session: mapper.Session{Version: cmp.Or(in.Version, version)}, origin: version}
	u.Tree = u.Session.Host().Detach(tree)
	return u, nil
}

// WholeFile returns the location of an error that has no better place than its file.
func WholeFile(name string) ast.Loc { return ast.AtLine(name, 1) }

// Report writes err to w in ocamlc's format, which editors and dune read. The
// diagnostics in err are shown with their lines of in's source. For a
// tree, these come from the file that it was parsed from, if that is still there.
func Report(w io.Writer, err error, in Input) {
	report.Plain.Write(w, err, in.text)
}

// Text returns the function that finds the source which a location in in's tree names.
func Text(in Input) report.Source { return in.text }

// text returns the source that a location in in's tree names, or nil.
func (in Input) text(file string) []byte {
	if !IsSource(in) {
		return readSource(file)
	}
	for _, f := range Files(in) {
		if file == f.Name {
			return f.Data
		}
	}
	return nil
}

// readSource returns the text of the file that a location names, or nil.
func readSource(path string) []byte {
	data := host.ReadSource(path)
	if codec.IsBinary(data) {
		return nil
	}
	return data
}

// Files returns in and the inputs that go with it.
func Files(in Input) []Input { return append([]Input{in}, in.More...) }

// guestUnit returns the tree that holds an item for each of in's files.
func (in Input) guestUnit() *Unit {
	tree := &ast.File{Name: in.Name}
	for _, f := range Files(in) {
		tree.Items = append(tree.Items, host.GuestItem(in.Guest.Name, f.Name, string(f.Data)))
	}
	return &Unit{Tree: tree, Session: mapper.Session{Version: in.Version.OrDefault()}}
}

// Origin returns the version of the tree that u was read from, or zero if it was source.
func Origin(u *Unit) ast.Version { return u.origin }
