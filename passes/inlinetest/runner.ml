(* The template of the module that runs the tests of one file. A place is a
   location as the compiler prints it. *)

let verbose : bool = $1
let corrections : string = $2
let source : string = $3

(* Reports *)

let ran = ref 0
let failed = ref 0
let faults = ref 0

(* If standard error shares a file with a reopened standard output, its position
   has fallen behind. *)
let catch_up () =
  try
    flush stdout;
    flush stderr;
    seek_out stderr (out_channel_length stderr)
  with Sys_error _ -> ()

let say lines =
  catch_up ();
  List.iter prerr_endline lines

let title name = if name = "" then "Test" else "Test \"" ^ name ^ "\""
let current = ref ""
let running_at = ref ""

let fault place message details =
  incr faults;
  say ((place ^ ":") :: (!current ^ " " ^ message) :: details)

let raised place e details = fault place ("raised " ^ Printexc.to_string e ^ ".") details

let () =
  at_exit (fun () ->
      catch_up ();
      if !running_at <> "" then fault !running_at "ended the program." [];
      if !failed > 0 then begin
        say [ "FAILED " ^ string_of_int !failed ^ " / " ^ string_of_int !ran ^ " tests in " ^ source ];
        exit 2
      end)

(* A test counts as failed until it ends, since it may call exit. *)
let test_unit place name (body : unit -> unit) =
  let before = !faults in
  current := title name;
  incr ran;
  incr failed;
  running_at := place;
  (try body () with e -> raised place e []);
  running_at := "";
  if !faults = before then begin
    decr failed;
    if verbose then say [ place ^ ": " ^ title name ^ " passed." ]
  end

let test place name (body : unit -> bool) =
  test_unit place name (fun () -> if not (body ()) then fault place "is false." [])

let group place (body : unit -> unit) =
  try body () with e -> test_unit place "" (fun () -> raise e)

(* Comparing text *)

let is_blank line = String.trim line = ""

let rec skip_blank = function
  | line :: rest when is_blank line -> skip_blank rest
  | lines -> lines

let indentation line =
  let rec from i = if line.[i] = ' ' || line.[i] = '\t' then from (i + 1) else i in
  if is_blank line then max_int else from 0

(* The lines of a text without their common indentation, the space after them,
   and the blank ones at both ends. *)
let tidy text =
  let lines = skip_blank (List.rev (skip_blank (String.split_on_char '\n' text))) in
  let margin = List.fold_left (fun n line -> min n (indentation line)) max_int lines in
  let shift line =
    if is_blank line then "" else String.sub line margin (indentation line - margin) ^ String.trim line
  in
  List.rev_map shift lines

let diff expected actual =
  let mark sign lines rest = List.fold_left (fun rest line -> (sign ^ line) :: rest) rest lines in
  let rec common same a b =
    match (a, b) with
    | x :: a, y :: b when x = y -> common (x :: same) a b
    | _ -> (same, a, b)
  in
  let before, expected, actual = common [] expected actual in
  let after, expected, actual = common [] (List.rev expected) (List.rev actual) in
  mark " " before (mark "-" expected (mark "+" actual (mark " " (List.rev after) [])))

(* Capturing output. The library has no dup2, but open takes the lowest descriptor
   that is free. *)

external open_descriptor : string -> open_flag list -> int -> int = "caml_sys_open"
external close_descriptor : int -> unit = "caml_sys_close"

let append_to path = open_descriptor path [ Stdlib.Open_wronly; Stdlib.Open_append ] 0

let redirect path =
  close_descriptor 1;
  if append_to path <> 1 then failwith "cannot redirect standard output"

let flush_output () =
  Format.pp_print_flush Format.std_formatter ();
  flush stdout

let drain reader =
  flush_output ();
  really_input_string reader (in_channel_length reader - pos_in reader)

let captured = ref stdin
let output () = drain !captured

let capture body =
  flush_output ();
  let path = Filename.temp_file "expect" ".out" in
  let reader = open_in_bin path in
  let remove () = try Sys.remove path with Sys_error _ -> () in
  let saved = try append_to "/dev/fd/1" with Sys_error _ -> -1 in
  redirect path;
  remove ();
  captured := reader;
  body ();
  if saved >= 0 then begin
    redirect ("/dev/fd/" ^ string_of_int saved);
    close_descriptor saved;
    close_in reader
  end
  else
    (* There is no way back, so later output is passed on to standard error. *)
    at_exit (fun () ->
        prerr_string (drain reader);
        close_in reader;
        remove ())

(* Expectations *)

let unreached : string list ref = ref []

(* A correction is a line with the file, the offsets of the block's two ends, and
   the actual output. *)
let correct (file, start, stop) actual =
  let flags = [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_creat; Stdlib.Open_binary ] in
  let channel = open_out_gen flags 0o666 corrections in
  Printf.fprintf channel "%S %d %d %S\n" file start stop actual;
  close_out channel

let expect place span exact expected =
  unreached := List.filter (fun other -> other <> place) !unreached;
  let lines = if exact then String.split_on_char '\n' else tidy in
  let actual = output () in
  if lines actual <> lines expected then begin
    fault place "printed something else (-expected +actual):" (diff (lines expected) (lines actual));
    if corrections <> "" then correct span actual
  end

let unreachable place = fault place "reached this, which it should not." []

let expect_test place name blocks (body : unit -> unit) =
  test_unit place name (fun () ->
      capture (fun () ->
          let rest () = diff [] (tidy (output ())) in
          unreached := blocks;
          match body () with
          | exception e -> raised place e (rest ())
          | () ->
            List.iter (fun block -> fault block "never reached this." []) !unreached;
            let lines = rest () in
            if lines <> [] then fault place "printed more after its last expectation:" lines))
