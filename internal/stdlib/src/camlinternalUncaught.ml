(* The end of a program that an exception escapes from. *)

external describe : exn -> string = "caml_format_exception"
external sys_exit : int -> 'a = "caml_sys_exit"

let print to_string e = prerr_endline ("Fatal error: exception " ^ to_string e)
let handler = ref (fun e -> print describe e)

let report e =
  (try do_at_exit () with _ -> ());
  (try !handler e with _ -> print describe e);
  flush_all ();
  sys_exit 2
