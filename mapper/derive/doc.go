// Package derive is a kit for derivers. It does what all of them have in common:
// reading a type, parameters, recursion, the names of derived values, signatures, and
// the form [%name: type].
//
// A type is first read into a [Shape]. A [Function] says what code each kind of shape
// gets, and leaves the rest to [Generator.Call], which calls the function of a named
// type or of a parameter. [Function.Rules] makes the rules of a pass from it.
//
// A deriver that defines several functions, or other things than functions, starts from
// [New]. Its [Generator] has [Generator.Define] for a Function, and [Generator.Emit] for
// any other value.
//
// Most of what a deriver costs a build is the compiler's work on its output. So give
// each field or constructor one call, of a helper that the file has once: see
// [mapper.Context.Helper].
package derive
