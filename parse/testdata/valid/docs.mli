(** Floats at the start. *)

(** Before. *)
val a : int (** On a parameter. *) -> int
(** After. *)

val b : int
(** Between two items, so on both. *)
val c : int

(**/**)

type t =
  | A (** On a constructor. *)
  | B of { x : int; (** After the semicolon. *) y : int (** Before it. *); } [@a] (** Last. *)

(** Floats inside a group. *)

(** Before "and". *)
and u = [ `A (** On a tag. *) | `B ] * < m : int (** On a method. *) >

type t += C (** On an extension. *)

exception E (** On an exception. *)

module M : sig (** Alone. *) end

(** Has (* a comment *), "*)", '"' and {|*)|}. *)
class c : object
  (** Floats in an object. *)

  method m : int (** On a method. *)
end

(**)
(*** Not documentation. *)
val%e[@a] d : int

(** Floats at the end. *)
