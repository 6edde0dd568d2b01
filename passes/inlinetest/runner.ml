(* The template of the module that runs the tests of one file, each when the program reaches it. It follows the
   modules that it shares with opam/test/runtime, and has the same entry points as the library there.
   recorder.ml and expecter.ml continue it, in the files that need them. *)

let verbose : bool = $1
let source : string = $2
let only : string = $3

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
