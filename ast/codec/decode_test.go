package codec

import (
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/graft/graft/ast"
)

// refuses checks the error for data against a pattern, in which * is any text.
func refuses(t *testing.T, data []byte, pattern string) {
	t.Helper()
	want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	if f, _, err := Decode(data); f != nil || err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got the error %q\nwant %q", fmt.Sprint(err), pattern)
	}
}

func badValues(t testing.TB) []txtar.File {
	cases := txtar.Parse(readFile(t, "testdata/bad.txtar")).Files
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	return cases
}

func TestBadValues(t *testing.T) {
	for _, c := range badValues(t) {
		t.Run(c.Name, func(t *testing.T) {
			want, value, _ := strings.Cut(string(c.Data), "\n")
			refuses(t, assemble(value), want)
		})
	}
}

func TestBadStarts(t *testing.T) {
	for data, want := range map[string]string{
		"":                             "nothing",
		"let x = 1\n":                  `text rather than a binary tree: it starts with "let x = 1\n"`,
		"\x00\xff\x01":                 "garbage rather than a binary tree: it starts with the bytes 00 ff 01",
		"Caml1999I035":                 `an OCaml file that is not a tree: its magic is "Caml1999I035"`,
		"Caml1999M029":                 "a tree for an unknown version of OCaml: its magic is Caml1999M029",
		"Caml1999N038":                 "a tree for an unknown version of OCaml: its magic is Caml1999N038",
		"Caml1999M031":                 "a truncated tree: it ends at byte 12, within a header",
		marshalMagic + "\x00":          "a marshalled value without the magic *",
		"Caml1999M035let":              "a damaged tree: expected a marshalled value at byte 12, found the bytes 6c 65 74",
		"Caml1999M035" + bigMagic:      "a tree with the header for more than 4 GB, *",
		"Caml1999M035\x84\x95\xa6\xbd": "a compressed tree, *",
	} {
		refuses(t, []byte(data), want)
	}
	data := assemble("0")
	copy(data[len(data)-13:], "\xff\xff\xff\xff")
	refuses(t, data, "a damaged tree: the header at byte 37 counts 4294967295 objects in 1 bytes")
}

func TestEachTruncation(t *testing.T) {
	data := readFile(t, "testdata/hello.ml.ast")
	for n := 1; n < len(data); n++ {
		refuses(t, data[:n], "a truncated tree: *")
		if got := IsBinary(data[:n]); got != (n >= magicSize) {
			t.Errorf("IsBinary of the first %d bytes is %t", n, got)
		}
	}
}

func TestTrailingBytesAreIgnored(t *testing.T) {
	data := readFile(t, "testdata/hello.ml.ast")
	equal(t, mustDecode(t, data), mustDecode(t, slices.Concat(data, []byte("junk"))))
}

func TestTreeOutlivesData(t *testing.T) {
	data := readFile(t, "testdata/hello.ml.ast")
	f := mustDecode(t, data)
	clear(data)
	equal(t, f, mustDecode(t, readFile(t, "testdata/hello.ml.ast")))
}

func TestAnyObjectMayBeShared(t *testing.T) {
	// Without locations, whole subtrees, descs, options and list tails are equal.
	twice := `(0 (0 (0 (0 (9 "A" (0 (0 (13 (0 (0 0 LOC 0 0) 0)) LOC 0 0))) LOC 0 0) 0) LOC) `
	inputs := [][]byte{assemble(twice + twice + "0))")}
	for _, path := range fixtures() {
		inputs = append(inputs, readFile(t, path+".ast"))
	}
	for _, data := range inputs {
		most, least := reshare(data, true), reshare(data, false)
		if len(most) >= len(least) {
			t.Fatal("nothing was shared")
		}
		equal(t, mustDecode(t, data), mustDecode(t, most))
		equal(t, mustDecode(t, data), mustDecode(t, least))
	}
}

// doubling returns an assertion of 2^(n+1)-1 expressions: e; e, nested n times.
func doubling(n int) []byte {
	e := "e0= (0 0 l= LOC 0 0)"
	for i := range n {
		e = fmt.Sprintf("e%d= (0 (15 %s e%d) l 0 0)", i+1, e, i)
	}
	return assemble("EVAL (26 " + e + ") END")
}

func TestRunawaySharing(t *testing.T) {
	count := 0
	for range ast.All[*ast.Unreachable](mustDecode(t, doubling(10))) {
		count++
	}
	if count != 1024 {
		t.Errorf("got %d leaves, want 1024", count)
	}
	refuses(t, doubling(60), "a tree with runaway sharing: *")

	const uses = 1000
	long := `s= "` + strings.Repeat("a", 100_000) + `"`
	array := func(first, other string) []byte {
		return assemble("EVAL (13 (0 " + first + strings.Repeat("(0 "+other, uses) + " 0" + strings.Repeat(")", uses) + ")) END")
	}
	refuses(t, array("(0 (9 "+long+" 0) LOC 0 0)", "(0 (9 s 0) LOC 0 0)"), "a tree with runaway sharing: *")
	refuses(t, array("(0 0 (0 (0 "+long+" 1 0 0) POS 0) 0 0)", "(0 0 (0 (0 s 1 0 0) POS 0) 0 0)"), "a tree with runaway sharing: *")
}

// nest returns e within n assertions.
func nest(n int, e ast.Expr) ast.Expr {
	for range n {
		e = &ast.Assert{Cond: e}
	}
	return e
}

func TestDepth(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(ast.MaxDepth * 1024))
	deepest := program(nest(ast.MaxDepth-2, &ast.Unreachable{}))
	if err := ast.CheckDepth(deepest); err != nil {
		t.Fatal(err)
	}
	roundTrip(t, deepest)
	refuses(t, mustEncode(t, program(nest(ast.MaxDepth-1, &ast.Unreachable{}))), "a tree that is more than 320000 levels deep *")
}

// Neither half is too deep as it is written, but one is shared at the bottom of the other.
func TestDepthThroughSharing(t *testing.T) {
	w := encoder{dialect: dialectOf(ast.OCaml503)}
	w.buf = assemble("0")
	w.buf = w.buf[:len(w.buf)-1-headerSize]
	w.open()
	const n, sequence, assert = ast.MaxDepth/2 + 1, 15, 26
	for _, block := range [][2]int{{0, 2}, {0, 2}, {0, 2}, {0, 4}, {sequence, 2}} {
		w.block(block[0], block[1])
	}
	shared := w.objects + 1
	w.expression(nest(n, &ast.Unreachable{}))
	for range n {
		w.block(0, 4)
		w.block(assert, 1)
	}
	w.refer(shared)
	w.close()
	refuses(t, w.buf, "a tree that is more than 320000 levels deep *")
}

func TestLongPath(t *testing.T) {
	path := ast.NewPath(ast.Loc{}, "M", slices.Repeat([]string{"N"}, ast.MaxDepth-1)...)
	data := roundTrip(t, program(&ast.Ident{Path: path}))
	if _, err := Encode(program(&ast.Ident{Path: path.Dot("x")}), 0); err == nil {
		t.Error("a path past the limit was written")
	}
	// Put one more Ldot around the innermost Lident.
	data = []byte(strings.Replace(string(data), "\x90\x21M", "\xa1\x90\x20", 1))
	refuses(t, data, "a tree that is more than 320000 levels deep *")
}

func FuzzDecode(f *testing.F) {
	for _, path := range fixtures() {
		f.Add(readFile(f, path+".ast"))
		f.Add(reshare(readFile(f, path+".ast"), true))
	}
	for _, c := range badValues(f) {
		_, value, _ := strings.Cut(string(c.Data), "\n")
		f.Add(assemble(value))
	}
	f.Add(doubling(3))
	f.Fuzz(func(t *testing.T, data []byte) {
		if tree, _, err := Decode(data); err == nil {
			_ = ast.Check(tree) // must not panic, whatever it finds
			roundTrip(t, tree)
		}
	})
}
