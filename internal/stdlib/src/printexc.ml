(* graft records no backtraces: they are all empty, as in a program compiled without -g. *)

type t = exn = ..
type raw_backtrace = unit

(* The constructor and its arguments, with strings escaped. *)
external exception_to_string : exn -> string = "caml_exception_to_string"

let printers : (exn -> string option) list ref = ref []
let register_printer f = printers := f :: !printers

let use_printers e =
  let rec first = function
    | [] -> None
    | f :: rest -> (match f e with Some _ as text -> text | None | (exception _) -> first rest)
  in
  first !printers

let to_string_default e =
  let at (file, line, column) width what =
    "File \"" ^ file ^ "\", line " ^ string_of_int line ^ ", characters " ^ string_of_int column ^ "-"
    ^ string_of_int (column + width) ^ ": " ^ what
  in
  match e with
  | Out_of_memory -> "Out of memory"
  | Stack_overflow -> "Stack overflow"
  | Match_failure place -> at place 5 "Pattern matching failed"
  | Assert_failure place -> at place 6 "Assertion failed"
  | Undefined_recursive_module place -> at place 6 "Undefined recursive module"
  | _ -> exception_to_string e

let to_string e = match use_printers e with Some text -> text | None -> to_string_default e

let exn_slot_name e =
  let text = exception_to_string e in
  match String.index_opt text '(' with Some i -> String.sub text 0 i | None -> text

let complain e = prerr_endline ("Uncaught exception: " ^ to_string e)
let print f x = try f x with e -> complain e; raise e
let catch f x = try f x with e -> flush stdout; complain e; exit 2
let recording = ref false
let record_backtrace on = recording := on
let backtrace_status () = !recording
let get_raw_backtrace () = ()
let get_callstack _ = ()
let get_backtrace () = ""
let raw_backtrace_to_string () = ""
let raw_backtrace_length () = 0
let print_backtrace _ = ()
let print_raw_backtrace _ () = ()
let raise_with_backtrace e () = raise e
let default_uncaught_exception_handler e () = CamlinternalUncaught.print to_string e
let set_uncaught_exception_handler f = CamlinternalUncaught.handler := fun e -> f e ()
let () = set_uncaught_exception_handler default_uncaught_exception_handler
