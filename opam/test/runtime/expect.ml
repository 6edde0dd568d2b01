type block = {
  id : int;
  kind : [ `Expect | `Exact | `If_reached | `Unreachable | `Trailing of int | `Raises | `Returns ];
  place : string;
  span : int * int;
  column : int;
  literal : (int * int) option;
  delimiter : string option;
  expected : string;
}

type test = { blocks : block list; trailing : block; ending : block }

type config = {
  sanitize : string -> string;
  issue : [ `CR | `Warning_for_collector_testing ];
  print_exn : exn -> string list;
}

let comment_prefix config = if config.issue = `CR then "(* CR " else "(* "

(* Backtraces. Files that ppx_expect has corrected hold this warning, so its words are fixed. *)

let backtrace_warning =
  [
    "expect_test_collector: This test expectation appears to contain a backtrace.";
    "This is strongly discouraged as backtraces are fragile.";
    "Please change this test to not include a backtrace. *)";
  ]

let frame_marks = [ "Raised at "; "Called from "; "Raised by primitive operation " ]
let has_any parts text = List.exists (fun part -> Text.contains text ~part) parts

let flag_backtrace config output =
  if has_any frame_marks output then comment_prefix config ^ String.concat "\n   " backtrace_warning ^ "\n\n" ^ output
  else output

let without_backtrace text =
  let matters line = line <> "" && not (has_any (("Re-raised at " :: frame_marks) @ backtrace_warning) line) in
  List.filter matters (List.map String.trim (Text.tidy text))

(* Matching *)

let lines block text = if block.kind = `Exact then String.split_on_char '\n' text else Text.tidy text

let accepts block actual =
  match block.kind with
  | `Unreachable | `Returns -> false
  | `Raises when has_any frame_marks block.expected ->
    (* The frames are those of the runner that wrote them. *)
    without_backtrace actual = without_backtrace block.expected
  | `Expect | `Exact | `If_reached | `Trailing _ | `Raises -> lines block actual = lines block block.expected

(* Running *)

type outcome = Returned of string | Raised of exn * string
type running = { config : config; file : string; take : unit -> string; observe : block -> string -> unit }

let current : running option ref = ref None
let is_running () = Option.is_some !current

(* The blocks of all the tests so far, since a function that holds one may outlive its test. *)
let known : (string * int, block) Hashtbl.t = Hashtbl.create 16

let running () =
  match !current with
  | Some test -> test
  | None -> failwith "An expectation was reached while no expect test was running."

let output () =
  let test = running () in
  test.config.sanitize (test.take ())

let reach id =
  let test = running () in
  test.observe (Hashtbl.find known (test.file, id)) (flag_backtrace test.config (output ()))

let run config ~file ~take ~observe test ~(run : (unit -> 'io) -> unit) body =
  List.iter (fun block -> Hashtbl.replace known (file, block.id) block) test.blocks;
  let outer = !current in
  current := Some { config; file; take; observe };
  let rest () = match take () with "" -> "" | rest -> flag_backtrace config (config.sanitize rest) in
  let start () =
    ignore (take ()) (* what [run] prints before this is no part of the test *);
    body ()
  in
  Fun.protect
    ~finally:(fun () -> current := outer)
    (fun () -> match run start with () -> Returned (rest ()) | exception e -> Raised (e, rest ()))

let last_block config test = function
  | Returned rest -> (test.trailing, rest)
  | Raised (e, rest) ->
    let suffix = if Text.tidy rest = [] then "" else "\nTrailing output\n---------------\n" ^ rest in
    let texts = List.map (fun text -> text ^ suffix) (config.print_exn e) in
    (test.ending, Option.value (List.find_opt (accepts test.ending) texts) ~default:(List.hd texts))
