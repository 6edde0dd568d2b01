(* This variable is set when graft runs this program again, as a pass. *)
let as_pass = "GRAFT_DRIVER_AS_PASS"

let run_graft () =
  let theirs = List.tl (Array.to_list Sys.argv) in
  let self = Filename.quote Sys.executable_name ^ " -as-ppx" in
  let ours = [ "-ppx"; self; "-ocaml-version"; Sys.ocaml_version ] in
  Unix.putenv as_pass "1";
  try Unix.execvp "graft" (Array.of_list (("graft" :: theirs) @ ours))
  with Unix.Unix_error (error, _, _) ->
    prerr_endline ("Error: cannot run graft: " ^ Unix.error_message error);
    exit 2

let main () =
  if Sys.getenv_opt as_pass = None then run_graft ()
  else Ppxlib.Driver.standalone ()
