(** Arithmetic on integers. *)

type op = Add | Sub | Mul | Div [@@deriving show, eq, sexp_of]

type t = Int of int | Var of string | Binary of t * op * t
[@@deriving show, eq, sexp_of]

val eval : (string * int) list -> t -> int Outcome.t
(** [eval variables e] fails on an unbound variable or a division by zero. *)
