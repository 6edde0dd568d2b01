// Package driver sends OCaml files through a chain of passes.
//
// [Main] is graft's whole command line. A program that calls it with passes of
// its own is graft with those passes linked in:
//
//	func main() { driver.Main(append(passes.All(), mine.Pass)...) }
//
// The pipeline under the command line is there for other tools:
//
//	Input ─ Parse ─▶ Unit ─ Chain.Run ─▶ Unit ─▶ printer, codec or a compiler
//
// A [Chain] is a list of steps. [Linked] makes a step of a Go pass, and
// [Executable] and [Shell] make one of any program that rewrites OCaml's binary
// trees, for whichever version of OCaml. [JSONFilter] makes one of a program that
// rewrites JSON. [Report] prints the errors of every stage as ocamlc would.
package driver
