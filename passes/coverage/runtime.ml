(* The template of the module that counts the visits to one file's points. At exit it
   appends lines to the file of counts. Each has a heading, and then the counts of so
   many points. It is short and written at once, so programs may share the file. *)

let counts : int array = Array.make $1 0
let lines : (string * int) list = $2

let path =
  let name = match Sys.getenv_opt "GRAFT_COVERAGE" with None | Some "" -> $3 | Some name -> name in
  try if Filename.is_relative name then Filename.concat (Sys.getcwd ()) name else name
  with Sys_error _ -> name

let visit point = Array.unsafe_set counts point (Array.unsafe_get counts point + 1)

let save () =
  let flags = [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_creat; Stdlib.Open_binary ] in
  let channel = open_out_gen flags 0o666 path in
  let write first (heading, points) =
    output_string channel heading;
    for point = first to first + points - 1 do
      output_string channel (" " ^ string_of_int counts.(point))
    done;
    output_char channel '\n';
    flush channel;
    first + points
  in
  ignore (List.fold_left write 0 lines);
  close_out channel

let () =
  at_exit (fun () ->
      try save () with Sys_error reason -> prerr_endline ("The coverage counts are lost: " ^ reason))
