(** The passes that have a library, each with its arguments, in the order in
    which they run. *)

val early : (string * string) list
(** Those that come before the user's own passes and ppxlib's rewriters. *)

val late : (string * string) list
(** Those that come after them. *)
