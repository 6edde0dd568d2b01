(** The functions of the C library that capturing needs. A negative result is a failure. *)

val dup : int -> int
val dup2 : int -> int -> int

(** Flushes the streams of C code. *)
val flush_streams : unit -> unit
