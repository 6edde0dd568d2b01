(* Writes graft.exe and binary.ml in the current folder, which is this one's
   copy under _build. The argument is the way up from there to the root of the
   build context, such as "../..". *)

let target = "graft.exe"

let fail message =
  prerr_endline ("Error: " ^ message);
  exit 1

let variable name =
  match Sys.getenv_opt name with Some "" -> None | value -> value

(* The last [n] names in [path], put under [root]. *)
let rec move path n ~root =
  if n = 0 then root
  else
    let parent = move (Filename.dirname path) (n - 1) ~root in
    Filename.concat parent (Filename.basename path)

(* The root of graft's repository, which may be anywhere in dune's workspace,
   or just above it. *)
let repository ~way_up =
  let dots = String.fold_left (fun n c -> if c = '.' then n + 1 else n) 0 way_up in
  let depth = dots / 2 in
  match variable "DUNE_SOURCEROOT" with
  | None -> fail "dune has not set DUNE_SOURCEROOT."
  | Some root ->
      let here = move (Sys.getcwd ()) depth ~root in
      Filename.dirname (Filename.dirname here)

(* Where the opam file of a release unpacks the binary for this system. *)
let prebuilt ~repository =
  let name = if Sys.win32 || Sys.cygwin then "graft.exe" else "graft" in
  Filename.concat (Filename.concat repository "prebuilt") name

let copy source =
  let input = open_in_bin source in
  let flags = [ Open_wronly; Open_creat; Open_trunc; Open_binary ] in
  let output = open_out_gen flags 0o755 target in
  output_string output (really_input_string input (in_channel_length input));
  close_out output;
  close_in input

(* graft builds a Go pass against the sources or the version that Go records in
   it. A copy inside another repository must not get the version of that one. *)
let build ~repository ~output =
  (* Go's usual cache is read-only in opam's sandbox. dune removes this one. *)
  if variable "OPAM_PACKAGE_NAME" <> None then
    Unix.putenv "GOCACHE" (Filename.concat (Filename.get_temp_dir_name ()) "go-cache");
  let is_clone = Sys.file_exists (Filename.concat repository ".git") in
  let version = if is_clone then [] else [ "-buildvcs=false" ] in
  let args = [ "build"; "-C"; repository ] @ version @ [ "-o"; output; "./cmd/graft" ] in
  if Sys.command (Filename.quote_command "go" args) <> 0 then
    fail
      "graft could not be built. That needs Go on PATH, and graft's Go modules, \
       which opam's sandbox cannot download: run \"go mod download\" in a \
       checkout first. Or set GRAFT_BINARY to the absolute path of a built graft."

(* "dune install" looks for this text in each file that it copies, and writes
   the package's folder over it. The length is that of the whole text. *)
let placeholder =
  let length = 4096 in
  let text = Printf.sprintf "%%%%DUNE_PLACEHOLDER:%d:location:libexec:9:ppx_graft" length in
  text ^ String.make (length - String.length text) '%'

let describe path =
  let output = open_out_bin "binary.ml" in
  Printf.fprintf output "let built = %S\n" path;
  Printf.fprintf output "let installed = Sys.opaque_identity %S\n" placeholder;
  Printf.fprintf output "let digest = %S\n" (Digest.to_hex (Digest.file path));
  close_out output

let () =
  let path = Filename.concat (Sys.getcwd ()) target in
  (match variable "GRAFT_BINARY" with
  | None ->
      let repository = repository ~way_up:Sys.argv.(1) in
      let released = prebuilt ~repository in
      if Sys.file_exists released then copy released else build ~repository ~output:path
  | Some source when Filename.is_relative source || not (Sys.file_exists source) ->
      fail ("GRAFT_BINARY must be the absolute path of a file, and " ^ source ^ " is not.")
  | Some source -> copy source);
  describe path
