type t = in_channel

type open_flag = Stdlib.open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc
  | Open_excl | Open_binary | Open_text | Open_nonblock

external isatty : t -> bool = "caml_sys_isatty"

let open_bin = open_in_bin
let open_text = open_in
let open_gen = open_in_gen
let close = close_in
let close_noerr = close_in_noerr
let using c f = Fun.protect ~finally:(fun () -> close_noerr c) (fun () -> f c)
let with_open_bin path f = using (open_bin path) f
let with_open_text path f = using (open_text path) f
let with_open_gen flags perm path f = using (open_gen flags perm path) f
let seek = LargeFile.seek_in
let pos = LargeFile.pos_in
let length = LargeFile.in_channel_length
let set_binary_mode = set_binary_mode_in
let is_binary_mode _ = true
let stdin = stdin
let attempt read ic = try Some (read ic) with End_of_file -> None
let input_char ic = attempt input_char ic
let input_byte ic = attempt input_byte ic
let input_line ic = attempt input_line ic
let input = input
let really_input ic b pos len = attempt (fun ic -> really_input ic b pos len) ic
let really_input_string ic len = attempt (fun ic -> really_input_string ic len) ic
let rec fold_lines f acc ic = match input_line ic with None -> acc | Some line -> fold_lines f (f acc line) ic
let[@tail_mod_cons] rec input_lines ic = match input_line ic with None -> [] | Some line -> line :: input_lines ic

let input_all ic =
  let b = Buffer.create 4096 in
  (try while true do Buffer.add_channel b ic 65536 done with End_of_file -> ());
  Buffer.contents b
