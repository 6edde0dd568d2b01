(* The module Libc of opam/test/runtime, for a program that has no C stubs. Machine code calls the C library
   directly, and graft's own machine has primitives of the same names. OCaml's bytecode can do neither: it
   gets harmless primitives in their place, and [works] tells that it has. *)

external c_dup : (int[@untagged]) -> (int[@untagged]) = "caml_obj_tag" "dup" [@@noalloc]
external c_dup2 : (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) = "caml_compare" "dup2" [@@noalloc]
external c_fflush : (int[@untagged]) -> (int[@untagged]) = "caml_obj_tag" "fflush" [@@noalloc]

(* C's int fills only half of a register. *)
let of_c_int n = Int32.to_int (Int32.of_int n)
let dup fd = of_c_int (c_dup fd)
let dup2 source target = of_c_int (c_dup2 source target)
let flush_streams () = ignore (c_fflush 0)

(* The real dup2 refuses a negative descriptor, and its stand-in finds the two equal. *)
let works = dup2 (-1) (-1) < 0
