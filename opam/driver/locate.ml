let name = "graft.exe"

(* Where the package was installed, or where it was built if it is part of the
   user's workspace. *)
let expected () =
  let text = Binary.installed in
  if text.[0] <> '=' then Binary.built
  else
    let colon = String.index text ':' in
    let length = int_of_string (String.sub text 1 (colon - 1)) in
    Filename.concat (String.sub text (colon + 1) length) name

(* For a package that has been moved: the folders in which dune looks for it. *)
let library_folders () =
  let folders variable =
    match Sys.getenv_opt variable with
    | None -> []
    | Some list -> String.split_on_char (if Sys.win32 then ';' else ':') list
  in
  List.concat_map folders [ "OCAMLPATH"; "DUNE_OCAML_HARDCODED" ]
  |> List.filter (( <> ) "")

let graft () =
  let path = expected () in
  if Sys.file_exists path then Ok path
  else
    let inside folder = Filename.concat (Filename.concat folder "ppx_graft") name in
    List.map inside (library_folders ())
    |> List.find_opt Sys.file_exists
    |> Option.to_result ~none:path
