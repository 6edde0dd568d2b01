package quickcheck

// This file writes the values for tuples, records and variants.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper/derive"
)

// choose is the helper that generates a variant. It draws the index of a case by weight,
// and build makes a value of that case. The nodes, which recur, are drawn only while the
// size is positive, and get one less.
const choose = `fun leaves nodes build ->
	let module G = Ppx_quickcheck_runtime.Base_quickcheck.Generator in
	let index weights = G.of_weighted_list (List.mapi (fun i weight -> weight, i) weights) in
	let leaf = index leaves and any = index (leaves @ nodes) and count = List.length leaves in
	G.create (fun ~size ~random ->
		let i = G.generate (if size = 0 then leaf else any) ~size ~random in
		build i (if (i : int) < count then size else size - 1) random)`

func (w *writer) generator(s *derive.Shape) ast.Expr {
	sizePattern, size := w.Variable("size")
	randomPattern, random := w.Variable("random")
	// The parts are generated in the order in which the compiler evaluates them, as the original's are.
	build := func(a *derive.Alternative) ast.Expr {
		parts := make([]ast.Expr, len(a.Parts))
		for i, part := range a.Parts {
			parts[i] = w.Expr("$1 $2 ~size:$3 ~random:$4",
				w.library(generator, "generate"), w.value(generator, part), size, random)
		}
		return w.Construct(a, parts)
	}
	if isProduct(s) {
		return w.Expr("$1 (fun ~size:$2 ~random:$3 -> $4)",
			w.library(generator, "create"), sizePattern, randomPattern, build(s.Alternatives[0]))
	}

	leaves, nodes := w.partition(s)
	if len(leaves) == 0 {
		return w.Fail(s.Node, "a variant with no case to generate", "Derive only ~observer and ~shrinker for it.")
	}
	var weights []ast.Expr
	var cases []*ast.Case
	for i, a := range slices.Concat(leaves, nodes) {
		given, ok := weight.Get(w.Context, a.Node)
		if !ok {
			given = w.Constant("1.")
		}
		weights, cases = append(weights, given), append(cases, w.Case("$1 -> $2", i, build(a)))
	}
	cases[len(cases)-1].Pattern = w.Pattern("_")
	indexPattern, index := w.Variable("index")
	return w.Expr("$1 [$2...] [$3...] $4", w.Helper("choose", choose), weights[:len(leaves)], weights[len(leaves):],
		w.Fun([]ast.Pattern{indexPattern, sizePattern, randomPattern}, w.Match(index, cases)))
}

func isProduct(s *derive.Shape) bool {
	if len(s.Alternatives) == 0 {
		return false
	}
	form := s.Alternatives[0].Form
	return form == derive.Tuple || form == derive.Record
}

// partition returns the cases of a variant that are generated. The nodes are the constructors
// that mention the types being defined, unless all do.
func (w *writer) partition(s *derive.Shape) (leaves, nodes []*derive.Alternative) {
	_, isDecl := s.Node.(*ast.TypeDecl)
	recurs := func(part *derive.Shape) bool { return w.MentionsGroup(w.Erase(part.Node.(ast.Type))) }
	for _, a := range s.Alternatives {
		switch {
		case doNotGenerate.Has(w.Context, a.Node):
		case isDecl && !w.Request.NonRec && slices.ContainsFunc(a.Parts, recurs):
			nodes = append(nodes, a)
		default:
			leaves = append(leaves, a)
		}
	}
	if len(leaves) == 0 {
		return nodes, nil
	}
	return leaves, nodes
}

func (w *writer) observer(s *derive.Shape) ast.Expr {
	valuePattern, value := w.Variable("x")
	sizePattern, size := w.Variable("size")
	hashPattern, start := w.Variable("hash")
	salt := func(n int) ast.Expr { return w.Expr("Ppx_quickcheck_runtime.Base.Hash.fold_int $1 $2", start, n) }
	rank := -1
	body := w.Cases(s, value, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		rank++
		hash := start
		switch a.Form {
		case derive.Constructor, derive.InlineRecord:
			hash = salt(rank)
		case derive.Tag:
			hash = salt(derive.TagHash(a.Name))
		}
		for i, part := range parts {
			hash = w.Expr("$1 $2 $3 ~size:$4 ~hash:$5",
				w.library(observer, "observe"), w.value(observer, a.Parts[i]), part, size, hash)
		}
		return hash
	})
	return w.Expr("$1 (fun $2 ~size:$3 ~hash:$4 -> $5)",
		w.library(observer, "create"), valuePattern, sizePattern, hashPattern, body)
}

func (w *writer) shrinker(s *derive.Shape) ast.Expr {
	pattern, value := w.Variable("x")
	body := w.Cases(s, value, func(a *derive.Alternative, parts []ast.Expr) ast.Expr {
		if len(parts) == 0 {
			return w.Constant("Ppx_quickcheck_runtime.Base.Sequence.empty")
		}
		params, smaller := w.Variables("part", len(parts))
		args := []ast.Expr{w.Fun(params, w.Construct(a, smaller))}
		for i, part := range parts {
			args = append(args, w.value(shrinker, a.Parts[i]), part)
		}
		return w.App(w.Helper("shrink", shrinkParts(len(parts))), args...)
	})
	return w.Expr("$1 (fun $2 -> $3)", w.library(shrinker, "create"), pattern, body)
}

// shrinkParts returns the helper that shrinks each of n parts in turn, and keeps the others.
// It takes the function that builds a value, and then each part after its shrinker.
func shrinkParts(n int) string {
	var params, parts, sequences strings.Builder
	for i := range n {
		fmt.Fprintf(&params, " shrinker%d part%d", i, i)
		fmt.Fprintf(&parts, " part%d", i)
	}
	for i := range n {
		fmt.Fprintf(&sequences, "S.map (shrink shrinker%d part%d) ~f:(fun part%d -> build%s);", i, i, i, &parts)
	}
	return fmt.Sprintf(`fun build%s ->
		let module S = Ppx_quickcheck_runtime.Base.Sequence in
		let shrink = Ppx_quickcheck_runtime.Base_quickcheck.Shrinker.shrink in
		S.round_robin [%s]`, &params, &sequences)
}
