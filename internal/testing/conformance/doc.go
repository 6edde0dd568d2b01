// Package conformance holds the tests that run one corpus through every stage
// of graft, and compare the results with ocamlc 5.3's.
//
// The corpus is the project's own samples, the sources in the installed OCaml's
// library folder, and the checkout that GRAFT_OCAML_REPO names. Without OCaml,
// the properties that need none are checked on the samples.
//
// Random trees and mutated sources are seeded. For a longer search, raise
// -rapid.checks and -mutants, or change -rapid.seed and -seed.
package conformance
