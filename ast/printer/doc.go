// Package printer turns trees into text: OCaml source that is laid out to be
// read, and the dump that ocamlc -dparsetree shows.
//
// Parsing what [Fprint] writes gives the same tree, locations aside. A pass can
// build trees that no source denotes, such as a float literal with no dot; they
// are printed as source with the same meaning. If there is none, as for a
// variable named "a b", the result is an error at the node's location.
//
// Ordinary comments are not in the tree, so they are not printed. Documentation
// is: as (** … *) wherever that attaches to the same node again, and else as an
// attribute.
package printer
