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

(* The folders in which dune looks for packages, and so for this one if it has been moved. *)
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

(* dune writes the version of a package, if it has one, on a line of its own and with no indentation. *)
let version_in meta =
  let channel = open_in meta in
  let rec search () =
    match String.split_on_char '"' (input_line channel) with
    | [ "version = "; version; _ ] -> Some version
    | _ -> search ()
    | exception End_of_file -> None
  in
  Fun.protect search ~finally:(fun () -> close_in channel)

let version package =
  let ours = Filename.dirname (Filename.dirname (expected ())) in
  let meta folder = Filename.concat (Filename.concat folder package) "META" in
  match List.find_opt Sys.file_exists (List.map meta (library_folders () @ [ ours ])) with
  | None -> None
  | Some meta -> version_in meta
