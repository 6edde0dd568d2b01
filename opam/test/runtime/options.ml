type location = { suffix : string; at_line : int option; mutable matched : bool }

type t = {
  library : string;
  start_folder : string;
  mutable list_partitions : [ `No | `To_stdout | `To_file of string ];
  mutable partition : string option;
  mutable locations : location list;
  mutable matching : string list;
  mutable required_tags : string list;
  mutable dropped_tags : string list;
  mutable list_names : bool;
  mutable verbose : bool;
  mutable stop_on_error : bool;
  mutable strict : bool;
  mutable show_counts : bool;
  mutable log : bool;
  mutable in_place : bool;
  mutable diff_command : string option;
  mutable source_tree_root : string option;
}

let defaults library =
  {
    library;
    start_folder = Sys.getcwd ();
    list_partitions = `No;
    partition = None;
    locations = [];
    matching = [];
    required_tags = [];
    dropped_tags = [ "disabled" ];
    list_names = false;
    verbose = false;
    stop_on_error = false;
    strict = false;
    show_counts = false;
    log = false;
    in_place = false;
    diff_command = None;
    source_tree_root = None;
  }

(* FILE, FILE:LINE, or a location as the compiler prints it. *)
let parse_location text =
  let location suffix at_line = { suffix; at_line; matched = false } in
  let with_line file line = location file (Some line) in
  try
    if not (Text.starts_with (String.trim text) ~prefix:"File \"") then
      if String.contains text ':' then Scanf.sscanf text "%[^:]:%d%!" with_line else location text None
    else if Text.contains text ~part:"line" && Text.contains text ~part:"\"," then
      Scanf.sscanf text " File %S , line %d" with_line
    else Scanf.sscanf text " File %S %!" (fun file -> location file None)
  with Scanf.Scan_failure _ | Failure _ | End_of_file ->
    raise (Arg.Bad (Printf.sprintf "-only-test takes FILE or FILE:LINE, not %s" text))

let flags o =
  let switch name set doc = (name, Arg.Unit set, " " ^ doc) in
  let valued name set doc = (name, Arg.String set, doc) in
  let without tag = List.filter (fun other -> other <> tag) in
  let drop_tag tag =
    o.dropped_tags <- tag :: o.dropped_tags;
    o.required_tags <- without tag o.required_tags
  in
  let require_tag tag =
    o.required_tags <- tag :: o.required_tags;
    o.dropped_tags <- without tag o.dropped_tags
  in
  [
    valued "-only-test"
      (fun text -> o.locations <- o.locations @ [ parse_location text ])
      "FILE[:LINE] Run the tests that start there";
    valued "-matching" (fun text -> o.matching <- text :: o.matching) "TEXT Run the tests whose place or name has TEXT";
    valued "-require-tag" require_tag "TAG Run only the tests that have TAG";
    valued "-drop-tag" drop_tag "TAG Skip the tests that have TAG";
    valued "-partition" (fun name -> o.partition <- Some name) "NAME Run the tests of one partition";
    switch "-list-partitions" (fun () -> o.list_partitions <- `To_stdout) "List the partitions, which are the files";
    valued "-list-partitions-into-file" (fun path -> o.list_partitions <- `To_file path) "FILE The same, into FILE";
    switch "-list-test-names" (fun () -> o.list_names <- true) "List the tests instead of running them";
    switch "-verbose" (fun () -> o.verbose <- true) "Show each test and its time";
    switch "-stop-on-error" (fun () -> o.stop_on_error <- true) "Stop at the first test that is false or raises";
    switch "-strict" (fun () -> o.strict <- true) "Fail if no test runs";
    switch "-show-counts" (fun () -> o.show_counts <- true) "Show how many tests ran";
    switch "-log" (fun () -> o.log <- true) "List the tests that run in inline_tests.log";
    switch "-in-place" (fun () -> o.in_place <- true) "Correct the expectations in the sources";
    valued "-diff-cmd" (fun command -> o.diff_command <- Some command) "COMMAND Show corrections with it; - shows none";
    valued "-source-tree-root" (fun path -> o.source_tree_root <- Some path) "FOLDER Where the sources' names start";
    switch "-no-color" ignore "Has no effect";
    valued "-diff-path-prefix" ignore "PREFIX Has no effect";
  ]

let parse program library arguments =
  let options = defaults library in
  let refuse word = raise (Arg.Bad ("unexpected argument " ^ word)) in
  let usage = Printf.sprintf "Usage: %s inline-test-runner %s [flags]" program library in
  let words = Array.of_list (program :: arguments) in
  match Arg.parse_argv ~current:(ref 0) words (Arg.align (flags options)) refuse usage with
  | () -> options
  | exception Arg.Help text ->
    print_string text;
    exit 0
  | exception Arg.Bad text ->
    prerr_string text;
    exit 1

let current =
  match Array.to_list Sys.argv with
  | program :: "inline-test-runner" :: library :: arguments -> Some (parse program library arguments)
  | _ -> None

let source_path options file =
  let from folder path = if Filename.is_relative path then Filename.concat folder path else path in
  let in_tree = from options.start_folder (from (Option.value options.source_tree_root ~default:".") file) in
  if Sys.file_exists in_tree then in_tree else from options.start_folder (Filename.basename file)
