package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/codec"
	"github.com/graft/graft/ast/printer"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/parse"
)

const byteOrderMark = "\uFEFF"

func parseFile(path string, src []byte) (*ast.File, error) {
	return parseAs(ast.OCaml503, path, src)
}

func parseAs(v ast.Version, path string, src []byte) (*ast.File, error) {
	return parse.File(path, src, filepath.Ext(path) == ".mli", parse.Options{Version: v})
}

func differ(what string, got, want *ast.File, locations bool) error {
	if diff := ast.Diff(got, want, locations); diff != "" {
		return fmt.Errorf("%s differs: %s", what, diff)
	}
	return nil
}

// checkAlone checks the properties that need no OCaml.
func checkAlone(f *ast.File, v ast.Version) error {
	return errors.Join(checkInvariants(f), checkIdentity(f), checkCodec(f, v, true),
		checkPrinter(f, printer.Options{Version: v}))
}

func checkInvariants(f *ast.File) error {
	if err := ast.Check(f).Err(); err != nil {
		return fmt.Errorf("ast.Check: %w", err)
	}
	return nil
}

func checkIdentity(f *ast.File) error {
	if new(ast.Mapper).File(f) != f {
		return errors.New("the identity Mapper made a copy")
	}
	return nil
}

func checkCodec(f *ast.File, v ast.Version, locations bool) error {
	data, err := codec.Encode(f, v)
	if err != nil {
		return fmt.Errorf("encoding: %w", err)
	}
	back, _, err := codec.Decode(data)
	if err != nil {
		return fmt.Errorf("decoding graft's tree: %w", err)
	}
	return differ("the encoded and decoded tree", back, f, locations)
}

func checkPrinter(f *ast.File, opts printer.Options) error {
	var text bytes.Buffer
	if err := printer.Fprint(&text, f, opts); err != nil {
		return fmt.Errorf("printing: %w", err)
	}
	back, err := parseAs(opts.Version, f.Name, text.Bytes())
	if err != nil {
		return fmt.Errorf("parsing the printed source: %w", err)
	}
	return differ("the printed and parsed tree", f, back, false)
}

// compare checks every property of one file.
func compare(v ast.Version, path string, want oracle.Parsed) error {
	src, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	f, err := parseAs(v, path, src)
	switch {
	case want.Error == "" && err != nil:
		return fmt.Errorf("only graft rejects it: %w", err)
	case want.Error == "":
		if v == ast.OCaml503 { // whose dump graft writes
			err = checkDump(f, want.Dump)
		}
		return errors.Join(err, checkTree(f, v, want.Tree), checkAlone(f, v))
	case err == nil && !bytes.HasPrefix(src, []byte(byteOrderMark)) && !bytes.HasPrefix(src, []byte("#!")):
		return fmt.Errorf("only ocamlc rejects it: %s", want.Error)
	}
	return nil
}

func checkDump(f *ast.File, want []byte) error {
	got := bytes.NewBuffer(make([]byte, 0, len(want)))
	if err := printer.Dump(got, f, printer.DumpOptions{}); err != nil || bytes.Equal(got.Bytes(), want) {
		return err
	}
	number := 1
	for line := range bytes.Lines(got.Bytes()) {
		rest, ok := bytes.CutPrefix(want, line)
		if !ok {
			wantLine, _, _ := bytes.Cut(want, []byte("\n"))
			return fmt.Errorf("line %d of the dump is\n%sand ocamlc's is\n%s", number, line, wantLine)
		}
		want, number = rest, number+1
	}
	return errors.New("the dump is shorter than ocamlc's")
}

// checkTree compares f and its encoding with ocamlc's binary tree.
func checkTree(f *ast.File, v ast.Version, data []byte) error {
	want, _, err := codec.Decode(data)
	if err != nil {
		return fmt.Errorf("decoding ocamlc's tree: %w", err)
	}
	// Give f the context item that ocamlc adds for a rewriter.
	f = ast.Clone(f)
	if want.Interface {
		f.SigItems = append(want.SigItems[:1:1], f.SigItems...)
	} else {
		f.Items = append(want.Items[:1:1], f.Items...)
	}
	ours, err := codec.Encode(f, v)
	if err == nil && 4*len(ours) > 5*len(data) {
		err = fmt.Errorf("the binary tree has %d bytes, over 1.25 times ocamlc's %d", len(ours), len(data))
	}
	return errors.Join(err, differ("ocamlc's tree", f, want, true))
}
