(** Where a test or a module of tests is written. *)

type t = {
  place : string;  (** as the compiler prints a location *)
  file : string;
  line : int;
  columns : int * int;  (** both counted from the start of [line] *)
  tags : string list;
}
