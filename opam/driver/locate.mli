(** Finds the package's own copy of graft. [PATH] plays no part, since opam has
    another program of that name. *)

val graft : unit -> (string, string) result
(** The path of the executable, or else where it should have been. *)
