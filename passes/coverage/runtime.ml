(* The template of the module that counts the visits to one file's points. At exit it
   appends records to the file of counts. Each has a heading, and then the counts of so
   many points. It is short and written at once, so programs may share the file. *)

let counts : int array = Array.make $1 0
let records : (string * int) list = $2

(* dune throws away what an action writes in its folder. It names the build context, such as
   _build/default, and leaves alone a file beside that. *)
let default_path =
  match Sys.getenv_opt "INSIDE_DUNE" with
  | Some context when $4 && not (Filename.is_relative context) && Sys.file_exists context ->
      Filename.concat (Filename.dirname context) $3
  | _ -> $3

let path =
  let name = match Sys.getenv_opt "GRAFT_COVERAGE" with None | Some "" -> default_path | Some name -> name in
  try if Filename.is_relative name then Filename.concat (Sys.getcwd ()) name else name
  with Sys_error _ -> name

let visit point = Array.unsafe_set counts point (Array.unsafe_get counts point + 1)

(* The first bytes of the file. A pipe or a terminal has none. *)
let first_bytes () =
  if not (Sys.file_exists path) then ""
  else
    let channel = open_in_gen [ Stdlib.Open_rdonly; Stdlib.Open_binary; Stdlib.Open_nonblock ] 0 path in
    let length = try max 0 (in_channel_length channel) with Sys_error _ -> 0 in
    let text = try really_input_string channel (min length 4096) with End_of_file -> "" in
    close_in channel;
    text

(* Whether a record's tag is at an offset of the text, perhaps after tags that were cut short. *)
let rec has_tag text offset =
  let tag = "#graft-counts " and left = String.length text - offset in
  let rec common n = if n < String.length tag && n < left && text.[offset + n] = tag.[n] then common (n + 1) else n in
  let n = common 0 in
  n = String.length tag || (n > 0 && (n = left || has_tag text (offset + n)))

(* Whether the text starts with a record of version 1: a quoted name, a digest and numbers. *)
let is_version_1 text =
  let line = List.hd (String.split_on_char '\n' text) in
  let is_made_of letters word =
    let rec from i = i = String.length word || (String.contains letters word.[i] && from (i + 1)) in
    from 0
  in
  match (String.index_opt line '"', String.split_on_char ' ' (List.hd (List.rev (String.split_on_char '"' line)))) with
  | Some 0, "" :: digest :: points :: _ ->
      (digest = "-" || (String.length digest = 16 && is_made_of "0123456789abcdef" digest))
      && is_made_of "0123456789:,-" points && String.contains points ':'
  | _ -> false

(* Raises Sys_error if the file is of another kind, which counts would damage. *)
let check () =
  let may_append =
    match first_bytes () with
    | "" -> not (Filename.check_suffix path ".ml" || Filename.check_suffix path ".mli")
    | text -> has_tag text 0 || is_version_1 text
  in
  if not may_append then
    raise (Sys_error (path ^ " is not a file of counts. Name another with -counts or GRAFT_COVERAGE."))

let save () =
  check ();
  let flags = [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_creat; Stdlib.Open_binary ] in
  let channel = open_out_gen flags 0o666 path in
  let write first (heading, points) =
    output_string channel heading;
    for point = first to first + points - 1 do
      output_string channel (" " ^ string_of_int counts.(point))
    done;
    output_string channel " .\n";
    flush channel;
    first + points
  in
  ignore (List.fold_left write 0 records);
  close_out channel

let () =
  try check ()
  with Sys_error reason ->
    prerr_endline ("The coverage counts cannot be saved: " ^ reason);
    exit 2

let () =
  at_exit (fun () ->
      try save () with Sys_error reason -> prerr_endline ("The coverage counts are lost: " ^ reason))
