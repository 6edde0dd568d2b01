let linked = ref []
let add name = linked := name :: !linked

let versions = ref []

let found package version = versions := (package, version) :: !versions

let look_up package =
  if not (List.mem_assoc package !versions) then
    Option.iter (found package) (Locate.version package)

let version_flags (package, version) = [ "-runtime"; package ^ "=" ^ version ]

let pass_flags flag passes =
  List.filter (fun (name, _) -> List.mem name !linked) passes
  |> List.concat_map (fun (name, args) -> [ flag; name ^ " " ^ args ])

let fail message =
  prerr_endline ("Error: " ^ message);
  exit 2

(* Windows has no exec: its imitation ends this process while the new one runs. *)
let exec path argv =
  if not Sys.win32 then Unix.execv path argv
  else
    let child = Unix.create_process path argv Unix.stdin Unix.stdout Unix.stderr in
    match Unix.waitpid [] child with
    | _, WEXITED status -> exit status
    | _, (WSIGNALED _ | WSTOPPED _) -> exit 2

let run flags =
  match Locate.graft () with
  | Error path -> fail (path ^ " is missing. Install ppx_graft again.")
  | Ok graft -> (
      let argv =
        List.concat
          [
            [ graft; "ppx-driver"; "-driver"; Sys.executable_name ];
            [ "-ocaml-version"; Sys.ocaml_version ];
            pass_flags "-early" Order.early;
            pass_flags "-late" Order.late;
            List.concat_map version_flags !versions;
            flags;
            "--" :: List.tl (Array.to_list Sys.argv);
          ]
      in
      try exec graft (Array.of_list argv)
      with Unix.Unix_error (error, _, _) ->
        fail (graft ^ " cannot be run: " ^ Unix.error_message error))

let main () = run []
