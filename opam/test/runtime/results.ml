(* A test in a functor runs many times, so no block is judged before the program ends. *)

type history = {
  block : Expect.block;
  comment_prefix : string;
  mutable seen : string option list; (* the latest first; None is a run that did not reach the block *)
}

(* By file, and then by the id of the block. *)
let files : (string, (int, history) Hashtbl.t) Hashtbl.t = Hashtbl.create 16

let find_or_add table key make =
  if not (Hashtbl.mem table key) then Hashtbl.add table key (make ());
  Hashtbl.find table key

let record config ~file ~take (test : Expect.test) ~run body =
  let histories = find_or_add files file (fun () -> Hashtbl.create 16) in
  let comment_prefix = Expect.comment_prefix config in
  let note (block : Expect.block) output =
    let history = find_or_add histories block.id (fun () -> { block; comment_prefix; seen = [] }) in
    history.seen <- output :: history.seen
  in
  let reached = Hashtbl.create 16 in
  let observe (block : Expect.block) output =
    Hashtbl.replace reached block.id ();
    note block (Some output)
  in
  let last, output = Expect.last_block config test (Expect.run config ~file ~take ~observe test ~run body) in
  observe last output;
  let note_if_missed (block : Expect.block) = if not (Hashtbl.mem reached block.id) then note block None in
  List.iter note_if_missed (test.ending :: test.trailing :: test.blocks)

(* The text for a block that no text would satisfy: all that it saw, under headings. *)
let conflict { block; comment_prefix; seen } =
  let what =
    match block.kind with
    | `Raises | `Returns -> "uncaught exception"
    | `Trailing _ -> "trailing output"
    | `Expect | `Exact | `If_reached | `Unreachable -> "test output"
  in
  let comment = comment_prefix ^ "expect_test: Test ran multiple times with different " ^ what ^ "s *)" in
  let count = List.length seen in
  let section index output =
    let title = Printf.sprintf "=== Output %d / %d ===" (index + 1) count in
    let padding = max 0 (String.length comment - String.length title) in
    let heading = String.make (padding / 2) '=' ^ title ^ String.make (padding - (padding / 2)) '=' in
    heading ^ "\n" ^ Option.value output ~default:("<expect test ran without " ^ what ^ ">")
  in
  String.concat "\n" (comment :: List.mapi section (List.rev seen))

type verdict = Right | Unreached | Should_be of string

let judge ({ block; seen; _ } as history) =
  let must_always_be_reached = block.kind = `Raises || block.kind = `Returns in
  match List.filter_map Fun.id seen with
  | [] -> if List.mem block.kind [ `Expect; `Exact; `Raises ] then Unreached else Right
  | output :: others ->
    let differs other = other <> output && Expect.lines block other <> Expect.lines block output in
    let is_conflict = List.exists differs others || (must_always_be_reached && List.mem None seen) in
    if is_conflict then Should_be (conflict history)
    else if Expect.accepts block output then Right
    else Should_be output

(* Files *)

let read_file path =
  let channel = open_in_bin path in
  Fun.protect ~finally:(fun () -> close_in channel) (fun () -> really_input_string channel (in_channel_length channel))

let write_file path text =
  let channel = open_out_bin path in
  output_string channel text;
  close_out channel

let byte_order_mark = "\xEF\xBB\xBF"

let corrected_text path faults =
  let text = read_file path in
  let skipped = if Text.starts_with text ~prefix:byte_order_mark then String.length byte_order_mark else 0 in
  let source = String.sub text skipped (String.length text - skipped) in
  let edits (block, verdict) =
    if not (Edit.fits ~source block) then raise (Sys_error (path ^ " is not the text that was compiled"));
    match verdict with
    | Right -> []
    | Unreached -> Edit.unreached ~source block
    | Should_be output -> Edit.expect ~source block output
  in
  (text, String.sub text 0 skipped ^ Edit.apply ~source (List.concat_map edits faults))

let show_diff (options : Options.t) path corrected =
  let command = Option.value options.diff_command ~default:"diff -u" in
  flush_all ();
  ignore (Sys.command (String.concat " " [ command; Filename.quote path; Filename.quote corrected; "1>&2" ]))

let write_one (options : Options.t) file histories =
  let path = Options.source_path options file in
  let corrected = path ^ ".corrected" in
  let add_fault _ history faults =
    match judge history with Right -> faults | verdict -> (history.block, verdict) :: faults
  in
  let faults = List.sort compare (Hashtbl.fold add_fault histories []) in
  try
    if Sys.file_exists corrected then Sys.remove corrected;
    match if faults = [] then ("", "") else corrected_text path faults with
    | before, after when before = after -> 0
    | _, after ->
      write_file corrected after;
      if options.in_place then begin
        Sys.rename corrected path;
        0
      end
      else if options.diff_command = Some "-" then 0 (* the build system compares the files *)
      else begin
        show_diff options path corrected;
        2
      end
  with Sys_error reason ->
    List.iter (fun ((block : Expect.block), _) -> Printf.eprintf "%s: this expectation fails.\n" block.place) faults;
    Printf.eprintf "Cannot write the corrections: %s.\n%!" reason;
    1

let write options =
  let by_name = List.sort (fun (a, _) (b, _) -> String.compare a b) (List.of_seq (Hashtbl.to_seq files)) in
  List.fold_left (fun status (file, histories) -> max status (write_one options file histories)) 0 by_name
