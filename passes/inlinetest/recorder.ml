(* The part of the runner that writes the file of -corrections. *)

let corrections : string = $1
let real_path : string = $2
let run_mark : string = $3

let refuse reason =
  say [ "Cannot write corrections: " ^ reason ^ "." ];
  exit 2

let starts_with_mark () =
  let channel = open_in_bin corrections in
  let start = try really_input_string channel (String.length run_mark) with End_of_file -> "" in
  close_in channel;
  start = run_mark

(* A pipe or a terminal has no length, and nothing to lose. *)
let is_empty channel = try out_channel_length channel = 0 with Sys_error _ -> true

let record line =
  try
    let flags = [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_creat; Stdlib.Open_binary ] in
    let channel = open_out_gen flags 0o666 corrections in
    if not (is_empty channel || starts_with_mark ()) then
      refuse (corrections ^ " holds something else. Name a new file, or remove that one");
    output_string channel line;
    close_out channel
  with Sys_error reason -> refuse reason

(* The format of these lines is described in corrections.go. *)
let () = record (Printf.sprintf "%s %S %S\n" run_mark real_path source)

let correct (start, stop) stamp lines =
  record (Printf.sprintf "%S %d %d %S %S\n" real_path start stop stamp (String.concat "\n" lines))
