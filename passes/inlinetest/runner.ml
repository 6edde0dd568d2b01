(* The template of the module that runs the tests of one file, each when the program reaches it. It follows the
   modules that it shares with opam/test/runtime, and has the same entry points as the library there. *)

let verbose : bool = $1
let corrections : string = $2
let source : string = $3
let real_path : string = $4
let run_mark : string = $5
let only : string = $6

(* Reports *)

let ran = ref 0
let failed = ref 0
let faults = ref 0

(* What waits for the end of a capture. *)
let reports = Buffer.create 80

let show_reports () =
  if not (Capture.is_active ()) then begin
    flush stdout;
    prerr_string (Buffer.contents reports);
    flush stderr;
    Buffer.clear reports
  end

let say lines =
  List.iter (fun line -> Buffer.add_string reports (line ^ "\n")) lines;
  show_reports ()

let title name = if name = "" then "Test" else "Test \"" ^ name ^ "\""
let current = ref ""
let running_at = ref ""

let fault place message details =
  incr faults;
  say ((place ^ ":") :: (!current ^ " " ^ message) :: details)

let raised place e details = fault place ("raised " ^ Printexc.to_string e ^ ".") details

let () =
  at_exit (fun () ->
      ignore (Capture.abandon ());
      if !running_at <> "" then fault !running_at "ended the program." [];
      if !failed > 0 then begin
        say [ "FAILED " ^ string_of_int !failed ^ " / " ^ string_of_int !ran ^ " tests in " ^ source ];
        exit 2
      end)

(* Plain tests *)

(* A test counts as failed until it ends, since it may call exit. *)
let count place name (body : unit -> unit) =
  let before = !faults and outer_title = !current and outer_place = !running_at in
  current := title name;
  incr ran;
  incr failed;
  running_at := place;
  (try Seed.with_fixed body with e -> raised place e []);
  current := outer_title;
  running_at := outer_place;
  if !faults = before then begin
    decr failed;
    if verbose then say [ place ^ ": " ^ title name ^ " passed." ]
  end

let is_enabled (site : Site.t) = not (List.mem "disabled" site.Site.tags)

let test_unit (site : Site.t) name (hook : unit -> unit) (body : unit -> unit) =
  if is_enabled site && Text.contains (Lazy.force name) ~part:only then
    count site.Site.place (Lazy.force name) (fun () -> hook (); body ())

let test (site : Site.t) name hook (body : unit -> bool) =
  test_unit site name hook (fun () -> if not (body ()) then fault site.Site.place "is false." [])

let group (site : Site.t) (_ : string Lazy.t) (hook : unit -> unit) (body : unit -> unit) =
  try if is_enabled site then (hook (); body ()) with e -> count site.Site.place "" (fun () -> raise e)

(* Capturing output. Where descriptors cannot be redirected, channels trade places: a channel is a block whose
   second word tells which it is. *)

external read_word : out_channel -> int -> bytes -> int -> int -> unit = "caml_blit_bytes"
external write_word : bytes -> int -> out_channel -> int -> int -> unit = "caml_blit_bytes"

let exchange a b =
  let size = Sys.word_size / 8 in
  let of_a = Bytes.create size and of_b = Bytes.create size in
  read_word a size of_a 0 size;
  read_word b size of_b 0 size;
  write_word of_b 0 a size size;
  write_word of_a 0 b size size

let by_channels path =
  let append () = open_out_gen [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_binary ] 0 path in
  let out = append () and err = append () in
  let trade () = exchange stdout out; exchange stderr err in
  trade ();
  fun () ->
    trade ();
    close_out_noerr out;
    close_out_noerr err

let redirect = if Libc.works then Capture.by_descriptors else by_channels

(* Corrections *)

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

let correct (start, stop) stamp lines =
  record (Printf.sprintf "%S %d %d %S %S\n" real_path start stop stamp (String.concat "\n" lines))

(* Expect tests *)

(* What each block saw first. One that is reached again may see something else. *)
let first : (int, string list) Hashtbl.t = Hashtbl.create 16

(* Reports output that a block does not accept. Its corrections are for the text at [span]. *)
let check ~stamp ~span (block : Expect.block) message output =
  let { Expect.id; place; expected; _ } = block in
  let actual = Expect.lines block output in
  (match Hashtbl.find_opt first id with
   | None -> Hashtbl.add first id actual
   | Some earlier -> if earlier <> actual then List.iter (correct span stamp) [ earlier; actual ]);
  if not (Expect.accepts block output) then begin
    correct span stamp actual;
    fault place message (Text.diff (Expect.lines block expected) actual)
  end

let observe ~stamp (block : Expect.block) output =
  if block.Expect.kind = `Unreachable then fault block.Expect.place "reached this, which it should not." []
  else check ~stamp ~span:block.Expect.span block "printed something else (-expected +actual):" output

let check_reached (block : Expect.block) =
  let { Expect.id; kind; place; _ } = block in
  if (kind = `Expect || kind = `Exact) && not (Hashtbl.mem first id) then fault place "never reached this." []

let check_outcome ~stamp ~span config (test : Expect.test) outcome =
  let { Expect.blocks; trailing; ending } = test in
  let expects_exception = ending.Expect.kind = `Raises in
  match outcome with
  | Expect.Raised (e, rest) when not expects_exception -> raised ending.Expect.place e (Text.diff [] (Text.tidy rest))
  | Expect.Raised _ ->
    List.iter check_reached blocks;
    let _, text = Expect.last_block config test outcome in
    check ~stamp ~span:ending.Expect.span ending "raised something else (-expected +actual):" text
  | Expect.Returned rest ->
    List.iter check_reached blocks;
    check ~stamp ~span trailing "printed more after its last expectation:" rest;
    if expects_exception then fault ending.Expect.place "raised no exception." []

(* [span] is the whole test's. *)
let expect_test site name hook ~stamp ~span ~(run : (unit -> 'io) -> unit) ~sanitize ~issue test (body : unit -> 'io) =
  test_unit site name hook (fun () ->
      let config = { Expect.sanitize; issue; print_exn = Exn_text.candidates } in
      Capture.run redirect (fun take ->
          Expect.run config ~file:source ~take ~observe:(observe ~stamp) test ~run body
          |> check_outcome ~stamp ~span config test));
  show_reports ()
