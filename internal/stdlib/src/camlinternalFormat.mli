(* The interpreter of format strings, for Printf and Format. *)
open CamlinternalFormatBasics

type argument

type 'out sink = {
  text : 'out -> string -> unit;
  action : 'out -> argument -> unit;
  printer : 'out -> argument -> argument -> unit;
  flush : 'out -> unit;
  layout : 'out -> layout -> string -> unit;
  enter : 'out -> box:bool -> directive list -> argument list -> argument list;
}

val directives : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> directive list
val collect : directive list -> (argument list -> 'r) -> 'a
val run : 'out sink -> 'out -> directive list -> argument list -> argument list
val plain : ('out -> string -> unit) -> ('out -> unit) -> ('out -> argument -> unit) -> ('out -> argument -> argument -> unit) -> 'out sink
val call : 'out -> argument -> unit
val call_with : 'out -> argument -> argument -> unit
val result : argument -> string
val result_with : argument -> argument -> string
val print : 'out sink -> ('out -> 'r) -> 'out -> ('a, 'b, 'c, 'r) format4 -> 'a
val print_fresh : 'out sink -> ('out -> 'r) -> (unit -> 'out) -> ('a, 'b, 'c, 'r) format4 -> 'a
val discard : ('out -> 'r) -> 'out -> ('a, 'b, 'c, 'r) format4 -> 'a
