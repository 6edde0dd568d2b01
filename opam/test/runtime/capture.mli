(** Capturing standard output and standard error in a temporary file. Captures nest. *)

(** A way to append both to the file at a path. It returns the function that undoes this. *)
type redirect = string -> unit -> unit

(** Redirects the descriptors, so that child processes and C code are captured too. *)
val by_descriptors : redirect

(** [run redirect body] gives [body] a function that takes the output since its last call. *)
val run : redirect -> ((unit -> string) -> unit) -> unit

val is_active : unit -> bool

(** Ends every capture, for a program that exits during one, and returns the output that was not taken. *)
val abandon : unit -> string
