(* What the compiler calls to force a lazy value that has no result yet. *)

exception Undefined

val force : 'a lazy_t -> 'a
