(** Runs a test with the random numbers that it draws under ppx_inline_test, whatever ran before it, and leaves
    the program's generator as it was. *)
val with_fixed : (unit -> 'a) -> 'a
