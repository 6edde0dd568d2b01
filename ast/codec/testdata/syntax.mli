(** Each constructor of a signature. *)

val x : int
external p : int = "p"
type t = int and u
type nonrec v = v
type w := int
type t += A
exception E
module M : S
module N = M
module O := M
module rec A : S and B : S
module type S = sig end
module type T := S
open! M
include S
class virtual c : l:int -> object end
class type d = c
[@@@floating]
[%%item] [@@a]
