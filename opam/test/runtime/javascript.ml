let is_backend = match Sys.backend_type with Other _ -> true | Native | Bytecode -> false

(* What is behind a channel. *)
type state

external get_state : out_channel -> state = "ppx_graft_test_get_channel"
external set_state : out_channel -> state -> unit = "ppx_graft_test_set_channel"

let redirect path =
  let file = open_out_gen [ Open_wronly; Open_append; Open_binary ] 0 path in
  let saved = List.map (fun channel -> (channel, get_state channel)) [ stdout; stderr ] in
  List.iter (fun (channel, _) -> set_state channel (get_state file)) saved;
  fun () ->
    List.iter (fun (channel, state) -> set_state channel state) saved;
    close_out file
