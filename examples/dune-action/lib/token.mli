(** The words of an expression. *)

type t = Number of int | Name of string | Symbol of char [@@deriving show, eq]

val scan : string -> t list Outcome.t
