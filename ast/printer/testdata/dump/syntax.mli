val x : t (** Every form of an interface. *)

type t
type u := t
type t += A
exception E
module M = N [@@a]
module M := N
module rec A : module type of M and B : functor (X : S) () -> S
module type S = S with type t = u and type t := u and module M = N
  and module M := N and module type S = T and module type S := T
module type T := S
open! M [@@a]
include S [@@a]
class c : l:t -> [t] d
class type c = object end
[@@@a]
[%%e] [@@a]
