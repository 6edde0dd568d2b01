(* The template of the module that runs the tests of one file. A place is a
   location as the compiler prints it. *)

let verbose : bool = $1
let corrections : string = $2
let source : string = $3
let real_path : string = $4
let run_mark : string = $5

(* Reports *)

let ran = ref 0
let failed = ref 0
let faults = ref 0

(* While a test is captured, this is the channel that stderr was. *)
let reports = ref stderr

let say lines =
  flush stdout;
  List.iter (fun line -> output_string !reports (line ^ "\n")) lines;
  flush !reports

let title name = if name = "" then "Test" else "Test \"" ^ name ^ "\""
let current = ref ""
let running_at = ref ""

let fault place message details =
  incr faults;
  say ((place ^ ":") :: (!current ^ " " ^ message) :: details)

let raised place e details = fault place ("raised " ^ Printexc.to_string e ^ ".") details

(* Ends the capture in progress, if any. *)
let release = ref ignore

let () =
  at_exit (fun () ->
      !release ();
      if !running_at <> "" then fault !running_at "ended the program." [];
      if !failed > 0 then begin
        say [ "FAILED " ^ string_of_int !failed ^ " / " ^ string_of_int !ran ^ " tests in " ^ source ];
        exit 2
      end)

(* Each test draws the numbers that it does under ppx_inline_test, whatever ran before
   it, and leaves the program's generator as it was. *)
let seeded = lazy (Random.State.make [| 100; 200; 300 |])

(* A test counts as failed until it ends, since it may call exit. *)
let test_unit place name (body : unit -> unit) =
  let before = !faults in
  current := title name;
  incr ran;
  incr failed;
  running_at := place;
  let generator = Random.get_state () in
  Random.set_state (Lazy.force seeded);
  (try body () with e -> raised place e []);
  Random.set_state generator;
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

(* Capturing output. The library has no dup2, so descriptors stay as they are, and
   channels trade places: a channel is a block whose second word tells which it is. *)

external read_word : out_channel -> int -> bytes -> int -> int -> unit = "caml_blit_bytes"
external write_word : bytes -> int -> out_channel -> int -> int -> unit = "caml_blit_bytes"

let exchange a b =
  let size = Sys.word_size / 8 in
  let of_a = Bytes.create size and of_b = Bytes.create size in
  read_word a size of_a 0 size;
  read_word b size of_b 0 size;
  write_word of_b 0 a size size;
  write_word of_a 0 b size size

let flush_output () =
  Format.pp_print_flush Format.std_formatter ();
  Format.pp_print_flush Format.err_formatter ();
  flush stdout;
  flush stderr

let captured = ref stdin

let output () =
  flush_output ();
  really_input_string !captured (in_channel_length !captured - pos_in !captured)

let capture body =
  flush_output ();
  let path = Filename.temp_file "expect" ".out" in
  let append () = open_out_gen [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_binary ] 0 path in
  let out = append () and err = append () and reader = open_in_bin path in
  let remove () = try Sys.remove path with Sys_error _ -> () in
  let outer_reader = !captured and outer_reports = !reports and outer_release = !release in
  let trade () = exchange stdout out; exchange stderr err in
  let finish () =
    flush_output ();
    trade ();
    captured := outer_reader;
    reports := outer_reports;
    release := outer_release;
    close_out_noerr out;
    close_out_noerr err;
    close_in reader;
    remove () (* Windows could not while the file was open *)
  in
  remove ();
  trade ();
  captured := reader;
  if outer_reports == stderr then reports := err;
  release := (fun () -> finish (); outer_release ());
  body ();
  finish ()

(* Expectations *)

let unreached : string list ref = ref []

let refuse reason =
  say [ "Cannot write corrections: " ^ reason ^ "." ];
  exit 2

let starts_with_mark () =
  let channel = open_in_bin corrections in
  let start = try really_input_string channel (String.length run_mark) with End_of_file -> "" in
  close_in channel;
  start = run_mark

(* A pipe or a terminal has no length, and nothing to lose. *)
let is_empty channel = try out_channel_length channel = 0 with Sys_error _ -> true

let record line =
  if corrections <> "" then
    try
      let flags = [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_creat; Stdlib.Open_binary ] in
      let channel = open_out_gen flags 0o666 corrections in
      if not (is_empty channel || starts_with_mark ()) then
        refuse (corrections ^ " holds something else. Name a new file, or remove that one");
      output_string channel line;
      close_out channel
    with Sys_error reason -> refuse reason

(* The format of these lines is described in corrections.go. *)
let () = record (Printf.sprintf "%s %S %S\n" run_mark real_path source)

let correct (start, stop, stamp) actual = record (Printf.sprintf "%S %d %d %S %S\n" real_path start stop stamp actual)

(* What each site saw first. One that is reached again may see something else. *)
let first : (int * int * string, string) Hashtbl.t = Hashtbl.create 16

(* Takes the output since the last expectation, and returns its difference from what is
   expected, if any. [lines] keeps what matters of a text. *)
let check site lines expected =
  let actual = output () in
  (match Hashtbl.find_opt first site with
   | None -> Hashtbl.add first site actual
   | Some earlier -> if lines earlier <> lines actual then List.iter (correct site) [ earlier; actual ]);
  if lines actual = lines expected then None
  else begin
    correct site actual;
    Some (diff (lines expected) (lines actual))
  end

let expect place site exact expected =
  unreached := List.filter (fun other -> other <> place) !unreached;
  check site (if exact then String.split_on_char '\n' else tidy) expected
  |> Option.iter (fault place "printed something else (-expected +actual):")

let unreachable place = fault place "reached this, which it should not." []

let expect_test place site name blocks (body : unit -> unit) =
  test_unit place name (fun () ->
      capture (fun () ->
          unreached := blocks;
          match body () with
          | exception e -> raised place e (diff [] (tidy (output ())))
          | () ->
            List.iter (fun block -> fault block "never reached this." []) !unreached;
            check site tidy "" |> Option.iter (fault place "printed more after its last expectation:")))
