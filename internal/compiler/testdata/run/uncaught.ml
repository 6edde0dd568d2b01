(* An uncaught exception is reported after the at_exit functions, with status 2. *)
module Inner = struct exception Broken of int * string * float * int list end
let () = at_exit (fun () -> print_endline "at exit"; prerr_endline "before the report")
let rec descend n = if n = 0 then raise (Inner.Broken (-3, "a \"text\"", 1.5, [ 1 ])) else 1 + descend (n - 1)
let () = print_string "buffered\n"
let _ = try descend 100 with Not_found -> 0
let () = print_endline "never"
