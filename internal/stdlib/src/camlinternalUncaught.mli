(* The end of a program that an exception escapes from. *)

external describe : exn -> string = "caml_format_exception"
val print : (exn -> string) -> exn -> unit
val handler : (exn -> unit) ref
val report : exn -> 'a
