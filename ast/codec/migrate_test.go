package codec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

func source(t testing.TB, text string, v ast.Version) *ast.File {
	t.Helper()
	f, err := parse.Implementation("x.ml", []byte(text), parse.Options{Version: v})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// through carries f through a pass that speaks v and does what m does.
func through(t testing.TB, f *ast.File, v ast.Version, m *ast.Mapper) (*ast.File, error) {
	t.Helper()
	data, cargo, err := Carry(f, v)
	if err != nil {
		t.Fatal(err)
	}
	seen, err := decode(data, dialectOf(v))
	if err != nil {
		t.Fatal(err)
	}
	data, _, err = encode(m.File(seen), dialectOf(v))
	if err != nil {
		t.Fatal(err)
	}
	f, _, err = cargo.Decode(data)
	return f, err
}

func TestNewerSyntax(t *testing.T) {
	rename := &ast.Mapper{OnPath: func(_ *ast.Mapper, p ast.Path) ast.Path {
		p.Name = strings.Replace(p.Name, "old", "new", 1)
		return p
	}}
	drop := &ast.Mapper{OnItems: func(*ast.Mapper, []ast.Item) []ast.Item { return nil }}
	damage := &ast.Mapper{
		OnExtension: func(_ *ast.Mapper, e *ast.Extension) *ast.Extension {
			return &ast.Extension{Name: e.Name, Payload: ast.NewPayload(nil)}
		},
		OnAttributes: func(*ast.Mapper, []*ast.Attribute) []*ast.Attribute { return nil },
	}
	for _, c := range []struct {
		text, at, syntax string
		since            ast.Version
	}{
		{"type t = A : 'a. old_ -> t", "9-26", "A constructor with explicit type variables", ast.OCaml414},
		{"type t += A : 'a. old_ -> t", "10-27", "A constructor with explicit type variables", ast.OCaml414},
		{"let x : M.(old_) = 1", "8-16", "A local open in a type", ast.OCaml502},
		{"let _ = try 1 with effect (A : old_), k -> 2", "19-39", "An effect pattern", ast.OCaml503},
		{"let _ = ~a:old_, 2", "8-18", "A labelled tuple", ast.OCaml504},
		{"let f ((_ : old_), ..) = 1", "6-22", "A labelled tuple pattern", ast.OCaml504},
		{"type t = a:old_ * int", "9-21", "A labelled tuple type", ast.OCaml504},
		{"type +-'a t = old_", "7-9", "A bivariant type parameter", ast.OCaml504},
		{`type t = external "t"`, "0-21", "An external type", ast.OCaml505},
		{"type t = (module M : S) -> old_", "9-31", "A function type that depends on a module", ast.OCaml505},
		{"let _ = let type t = old_ in old_", "8-33", "A local item", ast.OCaml505},
	} {
		f, where := source(t, c.text, ast.OCaml505), `File "x.ml", line 1, characters `+c.at
		for _, v := range ast.Versions() {
			_, err := Encode(f, v)
			if v >= c.since {
				if err != nil {
					t.Errorf("%s for %s: %v", c.text, v, err)
				}
				continue
			}
			if want := fmt.Sprintf("%s: %s needs OCaml %s, but this is for OCaml %s.", where, c.syntax, c.since, v); fmt.Sprint(err) != want {
				t.Errorf("got %v, want %s", err, want)
			}
			if got, err := through(t, f, v, rename); err != nil || !ast.Equal(got, rename.File(f)) {
				t.Errorf("%s was not rewritten through %s: %v", c.text, v, err)
			}
			for _, m := range []*ast.Mapper{drop, damage} {
				_, err := through(t, f, v, m)
				if d, ok := errors.AsType[*ast.Diagnostic](err); !ok || d.Loc.String() != where || !strings.Contains(d.Message, c.syntax[1:]) {
					t.Errorf("%s lost in %s: got %v", c.text, v, err)
				}
			}
		}
	}
}

// A pass sees no marks where the old shapes and their locations say it all.
func TestOrdinaryCodeHasNoMarks(t *testing.T) {
	f := source(t, string(readFile(t, "testdata/hello.ml"))+`
		let flat x _ = ()
		let nested x = fun _ -> ()
		let f x : int = function 'a' .. 'z' -> (1)
		let g : type a. a -> a = fun x -> x
		module M = F () (struct end)`, ast.OCaml503)
	data, cargo, err := Carry(f, ast.OCaml413)
	if err != nil || len(cargo.marks) > 0 {
		t.Fatalf("marks %v, error %v", cargo.marks, err)
	}
	if back, _, err := Decode(data); err != nil || !ast.Same(back, f) {
		t.Errorf("without the cargo: %s, error %v", ast.Diff(back, f, false), err)
	}
}

func TestArityOutlivesLocations(t *testing.T) {
	f := source(t, `let flat (lazy _) _ = ()
		let nested (lazy _) = fun _ -> ()
		let cases ?(x = next ()) = (function _ -> x)`, ast.OCaml503)
	line, moved := &ast.Line{File: "y.ml", Number: 1}, 0
	for _, move := range []func(*ast.Mapper, ast.Loc) ast.Loc{
		func(*ast.Mapper, ast.Loc) ast.Loc { return ast.Loc{} },
		func(_ *ast.Mapper, l ast.Loc) ast.Loc { return l.Ghost() },
		func(*ast.Mapper, ast.Loc) ast.Loc { moved++; return ast.Span(line.At(moved), line.At(moved)) },
	} {
		back, err := through(t, f, ast.OCaml413, &ast.Mapper{OnLoc: move})
		if err != nil {
			t.Fatal(err)
		}
		if diff := ast.Diff(back, f, false); diff != "" {
			t.Error(diff)
		}
	}
}

func TestCarriedTwice(t *testing.T) {
	f := source(t, "let _ = try (~a:1, 2) with effect A, k -> 2", ast.OCaml504)
	data, outer, err := Carry(f, ast.OCaml503)
	if err != nil {
		t.Fatal(err)
	}
	inner, err := through(t, mustDecode(t, data), ast.OCaml413, &ast.Mapper{})
	if err != nil {
		t.Fatal(err)
	}
	if back, _, err := outer.Decode(mustEncode(t, inner)); err != nil || !ast.Equal(back, f) {
		t.Errorf("the tree changed; error %v", err)
	}
}

// What a deriver for OCaml 4.13 writes is fit for 5.3, and goes back as it was.
func TestPolyTypeWithoutVariables(t *testing.T) {
	want := source(t, "let x : t = 1", ast.OCaml503)
	item := ast.Clone(want.Items[0].(*ast.ValueItem))
	b := item.Bindings[0]
	pattern := &ast.ConstraintPattern{Pattern: b.Pattern, Type: &ast.PolyType{Type: b.Annotation.Type}}
	item.Bindings = []*ast.Binding{{Pattern: pattern, Value: b.Value}}
	data, _, err := encode(&ast.File{Name: "x.ml", Items: []ast.Item{item}}, dialectOf(ast.OCaml413))
	if err != nil {
		t.Fatal(err)
	}
	got, _, err := Decode(data)
	if err != nil || !ast.Same(got, want) {
		t.Fatalf("%s, error %v", ast.Diff(got, want, false), err)
	}
	if again, err := Encode(got, ast.OCaml413); err != nil || !slices.Equal(again, data) {
		t.Errorf("the bytes changed; error %v", err)
	}
}

func TestConstantsAreLocated(t *testing.T) {
	f := source(t, "let big = 9999999999999999999999999 + (1)", ast.OCaml503)
	data, err := Encode(f, ast.OCaml413)
	if err != nil {
		t.Fatal(err)
	}
	back, _, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, f, back)
}

func TestLongChainsMigrate(t *testing.T) {
	const n = 100_000
	for _, text := range []string{
		"let _ = [" + strings.Repeat("1;", n) + "]",
		"let _ = " + strings.Repeat("let x : t = 1 in ", n) + "x",
		"let f " + strings.Repeat("x ", n) + "= 1",
	} {
		f := source(t, text, ast.OCaml503)
		if back, err := through(t, f, ast.OCaml413, &ast.Mapper{}); err != nil || !ast.Equal(back, f) {
			t.Errorf("%.20s changed; error %v", text, err)
		}
	}
}

// Any answer of a pass is an error or a tree, and a sound tree can be carried again.
func FuzzCargoDecode(f *testing.F) {
	tree := source(f, "let f (type a) x : M.(a) = let g : type b. b = ~a:1, F.x in let type t = A : 'a. t in function (module M : S), .. -> 1", ast.OCaml505)
	cargoes := map[ast.Version]*Cargo{}
	for _, v := range ast.Versions() {
		data, cargo, err := Carry(tree, v)
		if err != nil {
			f.Fatal(err)
		}
		cargoes[v] = cargo
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in, err := readMagic(data)
		if err != nil {
			return
		}
		got, v, err := cargoes[in.version].Decode(data)
		if err != nil || len(ast.Check(got)) > 0 {
			return
		}
		if back, err := through(t, got, v, &ast.Mapper{}); err != nil || len(ast.Check(back)) > 0 {
			t.Errorf("carrying it again fails: %v", err)
		}
	})
}
