(** Finds the package's own copy of graft, and other packages. [PATH] plays no
    part, since opam has another program called graft. *)

val graft : unit -> (string, string) result
(** The path of the executable, or else where it should have been. *)

val version : string -> string option
(** The version of a package, if it is installed now and states one. *)
