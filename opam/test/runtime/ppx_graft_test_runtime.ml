module Defaults = Defaults
module Expect = Expect
module Host = Host
module Site = Site

(* None unless this program is a runner. *)
let host = ref (Option.map Schedule.host Options.current)
let set_host other = if Option.is_some !host then host := Some other
let with_host (use : Host.t -> unit) = Option.iter use !host

(* The files whose top level is running: more than one only if code is linked dynamically. *)
let files = ref []

let enter ~library ~file =
  with_host (fun host ->
      files := file :: !files;
      host.enter ~library ~file)

let leave ~library =
  with_host (fun host ->
      files := List.tl !files;
      host.leave ~library)

let test site name hook body = with_host (fun host -> host.test { site; name; hook } body)
let test_unit site name hook body = test site name hook (fun () -> body (); true)
let group site name hook body = with_host (fun host -> host.group { site; name; hook } body)

(* The build system would not look for corrections in another library's file, and one file's partition does not
   know what another's saw. *)
let check_file (site : Site.t) =
  match !files with
  | file :: _ when file <> site.file ->
    failwith (Printf.sprintf "An expect test must run from its own file, but %s runs one of %s." file site.file)
  | _ -> ()

let expect_test (site : Site.t) name hook ~run ~sanitize ~issue blocks body =
  with_host (fun host ->
      if Expect.is_running () then
        failwith (Printf.sprintf "The expect test at %s:%d is reached from another." site.file site.line);
      host.expect_test { site; name; hook } (fun take ->
          check_file site;
          let config = { Expect.sanitize; issue; print_exn = host.print_exn } in
          Results.record config ~file:site.file ~take blocks ~run body))

let exit () =
  match (!host, Options.current) with
  | Some host, Some options -> host.finish (fun () -> Results.write options)
  | _ ->
    Printf.eprintf "Usage: %s inline-test-runner LIBRARY [flags]\n" Sys.executable_name;
    exit 1
