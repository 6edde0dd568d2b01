external process_id : unit -> int = "ppx_graft_test_getpid"

type counts = { mutable ran : int; mutable failed : int }

type t = {
  options : Options.t;
  mutable entered : (string * string) option; (* the library and the partition whose top level is running *)
  mutable groups : Host.test list; (* around the running code, the innermost first *)
  mutable partitions : string list;
  mutable delayed : string list; (* the failures that -verbose shows last, the latest first *)
  mutable running : Host.test option;
  process : int; (* not a child that a test forks *)
  log : out_channel Lazy.t;
  tests : counts;
  modules : counts;
}

let describe ({ site; name; _ } : Host.test) =
  let name = match Lazy.force name with "" -> "" | name -> ": " ^ name in
  Printf.sprintf "File %S, line %d, characters %d-%d%s" site.file site.line (fst site.columns) (snd site.columns) name

let describe_group group = "TEST_MODULE at " ^ String.uncapitalize_ascii (describe group)
let context t = String.concat "" (List.map (fun group -> "  in " ^ describe_group group ^ "\n") t.groups)

(* Choosing *)

let tags t test = List.concat_map (fun (test : Host.test) -> test.site.tags) (test :: t.groups)

(* A test belongs to the library that is being initialized, which for one in a functor is the one that applies it. *)
let is_candidate t test =
  Option.map fst t.entered = Some t.options.library
  && not (List.exists (fun tag -> List.mem tag t.options.dropped_tags) (tags t test))

let is_located (options : Options.t) (site : Site.t) =
  let matches (location : Options.location) =
    Filename.check_suffix ("/" ^ site.file) ("/" ^ location.suffix)
    && Option.value location.at_line ~default:site.line = site.line
  in
  let found = List.filter matches options.locations in
  List.iter (fun (location : Options.location) -> location.matched <- true) found;
  options.locations = [] || found <> []

let is_chosen t (test : Host.test) =
  let { Options.required_tags; matching; _ } = t.options in
  is_candidate t test
  && is_located t.options test.site
  && List.for_all (fun tag -> List.mem tag (tags t test)) required_tags
  && (matching = [] || List.exists (fun part -> Text.contains (describe test) ~part) matching)

let in_partition t run =
  let partition = Option.fold t.entered ~none:"" ~some:snd in
  if t.options.list_partitions <> `No then t.partitions <- partition :: t.partitions
  else if Option.value t.options.partition ~default:partition = partition then run ()

(* Running *)

let is_verbose t = t.options.verbose || t.options.list_names

let show_delayed t =
  if t.delayed <> [] then Printf.eprintf "\n%s\n%s%!" (String.make 70 '=') (String.concat "" (List.rev t.delayed))

let fail t counts message =
  counts.failed <- counts.failed + 1;
  let message = message ^ context t ^ "\n" in
  if is_verbose t then t.delayed <- message :: t.delayed else Printf.eprintf "%s%!" message;
  if t.options.stop_on_error then begin
    show_delayed t;
    t.running <- None;
    exit 2
  end

(* Runs a body, and returns the rest of the sentence that tells how it failed. *)
let attempt t (test : Host.test) body =
  let outer = t.running in
  t.running <- Some test;
  Fun.protect ~finally:(fun () -> t.running <- outer) @@ fun () ->
  match
    test.hook ();
    body ()
  with
  | true -> None
  | false -> Some " is false.\n"
  | exception e ->
    let is_users frame = frame <> "" && not (Text.contains frame ~part:"Ppx_graft_test_runtime") in
    let frames = List.filter is_users (String.split_on_char '\n' (Printexc.get_backtrace ())) in
    let backtrace = String.concat "" (List.map (fun frame -> "  " ^ frame ^ "\n") frames) in
    Some (" threw " ^ Printexc.to_string e ^ ".\n" ^ backtrace)

let run_test t test body =
  t.tests.ran <- t.tests.ran + 1;
  if t.options.log then Printf.fprintf (Lazy.force t.log) "%s\n%s%!" (describe test) (context t);
  if is_verbose t then Printf.printf "%s%!" (describe test);
  let start = Sys.time () in
  let failure = if t.options.list_names then None else Seed.with_fixed (fun () -> attempt t test body) in
  if is_verbose t then Printf.printf " (%.3f sec)\n%!" (Sys.time () -. start);
  Option.iter (fun how -> fail t t.tests (describe test ^ how)) failure

let test t test body = if is_chosen t test then in_partition t (fun () -> run_test t test body)

let run_group t group body =
  t.modules.ran <- t.modules.ran + 1;
  let outer = t.groups in
  t.groups <- group :: outer;
  let failure = attempt t group (fun () -> body (); true) in
  t.groups <- outer;
  Option.iter (fun how -> fail t t.modules (describe_group group ^ how)) failure

let group t group body = if is_candidate t group then in_partition t (fun () -> run_group t group body)

let expect_test t expect_test body =
  test t expect_test (fun () ->
      Capture.run (if Javascript.is_backend then Javascript.redirect else Capture.by_descriptors) body;
      true)

(* Whatever status a test exits with, the tests after it have not run. *)
let report_early_exit t =
  match t.running with
  | Some test when process_id () = t.process ->
    let output = Capture.abandon () in
    show_delayed t;
    Printf.eprintf "%s\nError: The program ended during this test.\n" (describe test);
    if output <> "" then Printf.eprintf "It had printed:\n%s\n" output;
    exit 2
  | _ -> ()

(* Ending. Each function returns an exit status. *)

let list_partitions t channel =
  List.iter (Printf.fprintf channel "%s\n%!") (List.sort_uniq String.compare t.partitions);
  0

let show_location ({ suffix; at_line; _ } : Options.location) =
  suffix ^ Option.fold at_line ~none:"" ~some:(Printf.sprintf ":%d")

let summarize t =
  let status code format = Printf.kfprintf (fun _ -> code) stderr format in
  let unmatched = List.filter (fun (location : Options.location) -> not location.matched) t.options.locations in
  show_delayed t;
  if t.tests.failed + t.modules.failed > 0 then
    let modules = if t.modules.failed = 0 then "" else Printf.sprintf ", %d TEST_MODULES" t.modules.failed in
    status 2 "FAILED %d / %d tests%s\n%!" t.tests.failed t.tests.ran modules
  else begin
    if t.options.show_counts then Printf.eprintf "%d tests ran, %d test_modules ran\n%!" t.tests.ran t.modules.ran;
    if unmatched <> [] then
      status 1 "Error: -only-test found no test at %s.\n%!" (String.concat ", " (List.map show_location unmatched))
    else if t.options.strict && t.tests.ran = 0 then status 1 "Error: No test ran, and -strict is given.\n%!"
    else 0
  end

let finish t write_corrections =
  match t.options.list_partitions with
  | `To_stdout -> exit (list_partitions t stdout)
  | `To_file path -> exit (list_partitions t (open_out path))
  | `No ->
    let status = summarize t in
    exit (max status (write_corrections ()))

let host (options : Options.t) : Host.t =
  let t =
    {
      options;
      entered = None;
      groups = [];
      partitions = [];
      delayed = [];
      running = None;
      process = process_id ();
      log = lazy (open_out (Filename.concat options.start_folder "inline_tests.log"));
      tests = { ran = 0; failed = 0 };
      modules = { ran = 0; failed = 0 };
    }
  in
  at_exit (fun () -> report_early_exit t);
  Printexc.record_backtrace true;
  {
    enter = (fun ~library ~file -> if t.entered = None then t.entered <- Some (library, Filename.basename file));
    leave = (fun ~library -> if Option.map fst t.entered = Some library then t.entered <- None);
    test = test t;
    group = group t;
    expect_test = expect_test t;
    print_exn = Exn_text.candidates;
    finish = finish t;
  }
