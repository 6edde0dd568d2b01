type redirect = string -> unit -> unit

external open_descriptor : string -> open_flag list -> int -> int = "caml_sys_open"
external close_descriptor : int -> unit = "caml_sys_close"

let checked result = if result < 0 then raise (Sys_error "cannot redirect the output of an expect test") else result

let by_descriptors path =
  let file = open_descriptor path [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_binary ] 0 in
  let saved = List.map (fun standard -> (standard, checked (Libc.dup standard))) [ 1; 2 ] in
  List.iter (fun (standard, _) -> ignore (checked (Libc.dup2 file standard))) saved;
  close_descriptor file;
  let restore (standard, copy) =
    ignore (checked (Libc.dup2 copy standard));
    close_descriptor copy
  in
  fun () -> List.iter restore saved

let flush_output () =
  Format.pp_print_flush Format.std_formatter ();
  Format.pp_print_flush Format.err_formatter ();
  flush stdout;
  flush stderr;
  Libc.flush_streams ()

type t = { take : unit -> string; finish : unit -> unit }

(* The innermost comes first. *)
let active : t list ref = ref []
let is_active () = match !active with [] -> false | _ :: _ -> true

let run (redirect : redirect) body =
  flush_output ();
  let path = Filename.temp_file "expect" ".out" in
  let remove () = try Sys.remove path with Sys_error _ -> () in
  let reader = open_in_bin path in
  let restore = redirect path in
  remove ();
  let outer = !active in
  let take () =
    flush_output ();
    really_input_string reader (in_channel_length reader - pos_in reader)
  in
  let finish () =
    active := outer;
    flush_output ();
    restore ();
    close_in reader;
    remove () (* Windows could not while the file was open *)
  in
  active := { take; finish } :: outer;
  Fun.protect (fun () -> body take) ~finally:finish

let rec abandon () =
  match !active with
  | [] -> ""
  | capture :: _ ->
    let output = capture.take () in
    capture.finish ();
    abandon () ^ output
