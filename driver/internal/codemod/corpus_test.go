package codemod_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver"
	"github.com/graft/graft/driver/internal/codemod"
	"github.com/graft/graft/internal/testing/oracle"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
	"github.com/graft/graft/passes/deriving"
	"github.com/graft/graft/passes/rewrite"
)

// frequent lists rules that match often, and that need all sorts of parentheses.
var frequent = map[string][]string{
	"swap":     {"$1 + $2", "$2 + $1", "$1 = $2", "$2 == $1", "($1, $2)", "($2, $1)"},
	"to calls": {"$1 :: $2", "List.cons $1 $2", "$1 && $2", "both $1 $2", "$1; $2", "seq $1 $2"},
	"to infix": {"$1 $2 $3", "$3 |> $1 $2", "Some $1", "$1 * 2"},
	"to open":  {"if $1 then $2 else $3", "match $1 with true -> $2 | false -> $3", "raise $1", "let e = $1 in throw e", "()", "if a then b"},
	"unwrap":   {"not $1", "$1", "!$1", "$1", "ref $1", "$1", "fun $1 -> $2", "fun $1 () -> $2"},
	"wrap":     {"--", "$1 $2...", "f ($1 $2...) [@a]", "0", "-1", "[]", "a; b"},
	"patterns": {"-in", "patterns", "Some $1", "A $1 | B $1", "$1 :: $2", "Cons ($2, $1)", "_", "_ as x", "[]", "a, b"},
	"types":    {"-in", "types", "$1 list", "unit -> $1", "int", "a * b", "$1 -> $2", "($2, $1) fn"},
	"modules":  {"-in", "modules", "$1 ($2)", "$2 ($1)", "List", "functor () -> L"},
	"reorder": {
		"match $1 with None -> $2 | Some $3 -> $4", "match $1 with Some $3 -> $4 | None -> $2",
		"match $1 with Some $3 -> $4 | None -> $2", "match $1 with None -> $2 | Some $3 -> $4 | _ -> .",
		"match $1 with [] -> $2 | $3 :: $4 -> $5", "match $1 with $3 :: $4 -> $5 | [] -> $2",
		"try $1 with Not_found -> $2", "try $1 with Not_found -> $2 | Exit -> ()",
		"if $1 then $2 else $3", "if $1 then $3 else $2", "$1; $2", "let () = $1 in $2", "[$1; $2]", "[$2; $1]",
	},
	"all sides": {"--", "$1 $2", "$2; $1", "$1 - $2", "- $1", "$1 || $2", "$1.($2) <- $1"},
}

// keepsOrder has the sets of rules that leave the parts of a match in order, so that no
// comment outside it has cause to move.
var keepsOrder = map[string]bool{"to calls": true, "unwrap": true, "wrap": true}

// A tally counts the files of a corpus by what became of them.
type tally struct {
	unparsed int            // tests of the compiler's syntax errors
	refused  map[string]int // for each step, the files in which it reported an error
	changed  map[string]int // for each set of rules, the files that it changed
}

// Installations differ in their files, so this test does not fix how many change.
func TestInstalledSources(t *testing.T) {
	got := checkCorpus(t, oracle.Need(t, ast.OCaml503).Lib)
	if got.unparsed > 0 || len(got.refused) > 0 || len(got.changed) != len(frequent) {
		t.Errorf("got %+v, want no file unparsed or refused, and a change by each set of rules", got)
	}
}

func TestCompilerSources(t *testing.T) {
	want := tally{
		unparsed: 58,
		// One file, typecore_errors.ml, has error nodes of its own.
		refused: map[string]int{
			"all sides": 1, "copy": 1, "patterns": 1, "reorder": 1, "swap": 1, "to calls": 1,
			"to infix": 1, "to open": 1, "types": 1, "unwrap": 1, "wrap": 1,
		},
		changed: map[string]int{
			"all sides": 1563, "modules": 239, "patterns": 1105, "reorder": 1155, "swap": 914, "to calls": 1092,
			"to infix": 1327, "to open": 1295, "types": 1463, "unwrap": 1349, "wrap": 1655,
		},
	}
	if got := checkCorpus(t, oracle.OCamlRepo(t)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func checkCorpus(t *testing.T, dir string) tally {
	paths, err := oracle.Sources(dir)
	if err != nil {
		t.Fatal(err)
	}
	steps := map[string]driver.Step{}
	for name, args := range frequent {
		steps[name] = must(driver.Linked(rewrite.Pass, args...))
	}
	copier := &mapper.Mapper{OnExpr: func(m *mapper.Mapper, e ast.Expr) ast.Expr { return ast.Clone(m.DefaultExpr(e)) }}
	identities := driver.Chain{
		must(driver.Linked(&mapper.Pass{Name: "copy", Rules: []mapper.Rule{mapper.Traverse(func(*mapper.Context) *mapper.Mapper { return copier })}})),
		driver.Executable(driver.DefaultTimeout, oracle.NeedTool(t, "cp")),
	}
	counts := tally{refused: map[string]int{}, changed: map[string]int{}}
	for _, path := range paths {
		in := driver.Input{Name: path, Data: must(os.ReadFile(path))}
		u, err := in.Parse()
		if err != nil {
			counts.unparsed++
			continue
		}
		for _, step := range identities {
			after := run(u.Tree, step)
			if after == nil {
				counts.refused[step.Name()]++
			} else if !bytes.Equal(must(codemod.Apply(in.Data, u.Tree, after, ast.OCaml503)), in.Data) {
				t.Errorf("%s: %s changed the text", path, step.Name())
			}
		}
		for name, step := range steps {
			after := run(u.Tree, step)
			if after == nil {
				counts.refused[name]++
				continue
			}
			if after == u.Tree {
				continue
			}
			counts.changed[name]++
			if problem := check(in, u.Tree, after, keepsOrder[name]); problem != "" {
				t.Errorf("%s, %s: %s", path, name, problem)
			}
		}
	}
	return counts
}

// run returns what step makes of a tree, or nil if it reports an error.
func run(tree *ast.File, step driver.Step) *ast.File {
	u := &driver.Unit{Tree: tree, Session: mapper.Session{Version: ast.OCaml503}}
	if err := (driver.Chain{step}).Run(context.Background(), u); err != nil || u.Errors != nil {
		return nil
	}
	return u.Tree
}

// check applies a rewrite, and verifies the result without relying on Apply's own checks.
func check(in driver.Input, before, after *ast.File, commentsStay bool) string {
	out, err := codemod.Apply(in.Data, before, after, ast.OCaml503)
	if err != nil {
		return err.Error()
	}
	u, err := driver.Input{Name: in.Name, Data: out}.Parse()
	if err != nil {
		return err.Error()
	}
	if diff := ast.Diff(u.Tree, after, false); diff != "" {
		return diff
	}
	count := map[string]int{}
	for _, c := range comments(out) {
		count[c]++
	}
	for _, c := range comments(in.Data) {
		count[c]--
		if count[c] < 0 {
			return "lost " + c
		}
	}
	rest := string(out)
	for _, kept := range outsideMatches(in.Data, before, after, commentsStay) {
		_, more, found := strings.Cut(rest, kept)
		rest = more
		if !found {
			return "changed text outside the matches: " + kept[:min(len(kept), 200)]
		}
	}
	return ""
}

func comments(text []byte) (list []string) {
	for _, tok := range must(parse.Tokens("", string(text), parse.Options{})) {
		if tok.Kind == parse.Comment || tok.Kind == parse.DocComment {
			list = append(list, tok.Text)
		}
	}
	return list
}

// outsideMatches returns the stretches of text between the nodes that a rule replaced.
// Such a node is gone from the new tree, where its ancestors still have their places.
// Unless comments stay, a stretch also ends at a comment and at the end of a line.
func outsideMatches(text []byte, before, after *ast.File, commentsStay bool) (kept []string) {
	type mark struct {
		loc  ast.Loc
		kind reflect.Type
		size int
	}
	markOf := func(n ast.Node) mark {
		m := mark{loc: n.Location(), kind: reflect.TypeOf(n)}
		if f, ok := n.(*ast.Function); ok { // a ghost one has the same location as its replacement
			m.size = len(f.Params)
		}
		return m
	}
	stays := map[mark]bool{}
	for n := range ast.All[ast.Node](after) {
		stays[markOf(n)] = true
	}
	matched := make([]bool, len(text))
	for n := range ast.All[ast.Node](before) {
		gone := !stays[markOf(n)]
		switch n := n.(type) { // in let f x = e, the function has no text of its own
		case *ast.Binding:
			gone = gone || n.Value.Location().IsGhost() && !stays[markOf(n.Value)]
		case *ast.ExtensionExpr: // nor in fun%ext x -> e
			inner := ast.PayloadExpr(n.Ext.Payload)
			gone = gone || inner != nil && inner.Location().Start().Offset() < n.Ext.Name.Loc.Start().Offset() && !stays[markOf(inner)]
		case *ast.Open: // and M.(e) takes only a path
			gone = gone || n.Decl.Loc.Start().Equal(n.Decl.Module.Location().Start()) && !stays[markOf(n.Decl.Module)]
		case *ast.MethodField:
			body, ok := n.Value.(*ast.Poly)
			gone = gone || ok && body.Value.Location().IsGhost() && !stays[markOf(body.Value)]
		}
		if loc := n.Location(); gone && !loc.IsNone() {
			end := loc.End().Offset()
			for _, a := range n.Attributes() {
				end = max(end, a.Loc.End().Offset())
			}
			for i := loc.Start().Offset(); i < end; i++ {
				matched[i] = true
			}
		}
	}
	if !commentsStay {
		for i, c := range text {
			matched[i] = matched[i] || c == '\n'
		}
		for _, tok := range must(parse.Tokens("", string(text), parse.Options{})) {
			for i := tok.Loc.Start().Offset(); tok.Kind == parse.Comment && i < tok.Loc.End().Offset(); i++ {
				matched[i] = true
			}
		}
	}
	for start := 0; start < len(text); start++ {
		n := slices.Index(matched[start:], true)
		if n < 0 {
			n = len(text) - start
		}
		if n > 0 { // the space next to a match may go with it
			kept = append(kept, strings.Trim(string(text[start:start+n]), " \n"))
		}
		start += n
	}
	return kept
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestLaterRelease turns each source of OCaml 4.14 into the tree that it has in 5.3,
// whose locations are either absent or misleading. That takes edits of every kind.
func TestLaterRelease(t *testing.T) {
	from, to := oracle.Need(t, ast.OCaml414).Lib, oracle.Need(t, ast.OCaml503).Lib
	files := 0
	for _, path := range must(oracle.Sources(from)) {
		text := must(os.ReadFile(path))
		later, missing := os.ReadFile(to + strings.TrimPrefix(path, from))
		before, err1 := driver.Input{Name: path, Data: text}.Parse()
		after, err2 := driver.Input{Name: path, Data: later}.Parse()
		if errors.Join(missing, err1, err2) != nil {
			continue
		}
		files++
		for name, tree := range map[string]*ast.File{"misleading": after.Tree, "absent": withoutLocations(after.Tree)} {
			if out, err := codemod.Apply(text, before.Tree, tree, ast.OCaml503); err != nil {
				t.Errorf("%s, locations %s: %v", path, name, err)
			} else if diff := ast.Diff(must(driver.Input{Name: path, Data: out}.Parse()).Tree, tree, false); diff != "" {
				t.Errorf("%s, locations %s: %s", path, name, diff)
			}
		}
	}
	if files == 0 {
		t.Error("the releases have no source in common")
	}
}

// TestItemsComeAndGo deletes, inserts and swaps items all over real
// sources, whose doc comments must stay with the items that they belong to.
func TestItemsComeAndGo(t *testing.T) {
	extra := withoutLocations(must(parse.Implementation("x.ml", []byte("let extra = 1"), parse.Options{}))).Items[0]
	extraSig := withoutLocations(must(parse.File("x.mli", []byte("val extra : t"), true, parse.Options{}))).SigItems[0]
	for _, path := range must(oracle.Sources(oracle.Need(t, ast.OCaml503).Lib)) {
		in := driver.Input{Name: path, Data: must(os.ReadFile(path))}
		u, err := in.Parse()
		if err != nil {
			continue
		}
		for _, how := range []string{"delete", "insert", "swap"} {
			after := ast.Clone(u.Tree)
			after.Items, after.SigItems = shaken(how, after.Items, extra), shaken(how, after.SigItems, extraSig)
			if _, err := codemod.Apply(in.Data, u.Tree, after, ast.OCaml503); err != nil {
				t.Errorf("%s: %v", how, err)
			}
		}
	}
}

// shaken returns items with a change at every third one.
func shaken[N ast.Node](how string, items []N, extra N) (list []N) {
	for i, item := range items {
		switch {
		case i%3 != 1:
			list = append(list, item)
		case how == "insert":
			list = append(list, extra, item)
		case how == "swap":
			list = slices.Insert(list, len(list)-1, item)
		}
	}
	return list
}

// TestDerivingInPlace writes [@@deriving show] after each type of real sources that takes
// it, and then writes the derived code into them.
func TestDerivingInPlace(t *testing.T) {
	step := must(driver.Linked(deriving.Pass))
	attr := ast.NewAttribute(ast.Loc{}, "deriving", ast.NewIdent(ast.Loc{}, "show"))
	annotate := func(decls []*ast.TypeDecl) []*ast.TypeDecl {
		marked := slices.Clone(decls)
		last := decls[len(decls)-1]
		i := len(last.Attrs)
		if i > 0 && last.Attrs[i-1].Name.Text == "ocaml.doc" &&
			last.Attrs[i-1].Loc.Start().Offset() > last.Loc.Start().Offset() {
			i--
		}
		marked[len(decls)-1] = ast.WithAttrs(last, slices.Insert(slices.Clone(last.Attrs), i, attr))
		if run(&ast.File{Name: "x.ml", Items: []ast.Item{&ast.TypeItem{Decls: marked}}}, step) == nil {
			return decls
		}
		return marked
	}
	annotator := ast.Mapper{
		OnItem: func(m *ast.Mapper, item ast.Item) ast.Item {
			if types, ok := item.(*ast.TypeItem); ok {
				types = ast.Clone(types)
				types.Decls = annotate(types.Decls)
				return types
			}
			return m.DefaultItem(item)
		},
		OnSigItem: func(m *ast.Mapper, item ast.SigItem) ast.SigItem {
			if types, ok := item.(*ast.TypeSigItem); ok {
				types = ast.Clone(types)
				types.Decls = annotate(types.Decls)
				return types
			}
			return m.DefaultSigItem(item)
		},
	}
	derived := 0
	for _, path := range must(oracle.Sources(oracle.Need(t, ast.OCaml503).Lib)) {
		in := driver.Input{Name: path, Data: must(os.ReadFile(path))}
		u, err := in.Parse()
		if err != nil {
			continue
		}
		in.Data, err = codemod.Apply(in.Data, u.Tree, annotator.File(u.Tree), ast.OCaml503)
		if err != nil {
			t.Errorf("the attribute: %v", err)
			continue
		}
		before := must(in.Parse()).Tree
		after := run(before, step)
		if after == nil || after == before {
			continue
		}
		derived++
		out, err := codemod.Apply(in.Data, before, after, ast.OCaml503)
		if err != nil {
			t.Error(err)
			continue
		}
		rest := string(out)
		for line := range strings.Lines(string(in.Data)) {
			if strings.Contains(line, "[@@deriving") {
				continue
			}
			var found bool
			_, rest, found = strings.Cut(rest, strings.TrimSpace(line))
			if !found {
				t.Errorf("%s: this line changed: %s", path, line)
				break
			}
		}
	}
	t.Log(derived, "files")
	if derived == 0 {
		t.Error("nothing was derived")
	}
}
