type position = { pos_fname : string; pos_lnum : int; pos_bol : int; pos_cnum : int }

type lexbuf = {
  refill_buff : lexbuf -> unit; mutable lex_buffer : bytes; mutable lex_buffer_len : int; mutable lex_abs_pos : int;
  mutable lex_start_pos : int; mutable lex_curr_pos : int; mutable lex_last_pos : int; mutable lex_last_action : int;
  mutable lex_eof_reached : bool; mutable lex_mem : int array; mutable lex_start_p : position;
  mutable lex_curr_p : position;
}

type lex_tables = {
  lex_base : string; lex_backtrk : string; lex_default : string; lex_trans : string; lex_check : string;
  lex_base_code : string; lex_backtrk_code : string; lex_default_code : string; lex_trans_code : string;
  lex_check_code : string; lex_code : string;
}

let dummy_pos = { pos_fname = ""; pos_lnum = 0; pos_bol = 0; pos_cnum = -1 }
let origin = { pos_fname = ""; pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }

let make positions refill_buff lex_buffer lex_buffer_len lex_eof_reached =
  let p = if positions then origin else dummy_pos in
  { refill_buff; lex_buffer; lex_buffer_len; lex_eof_reached; lex_abs_pos = 0; lex_start_pos = 0; lex_curr_pos = 0;
    lex_last_pos = 0; lex_last_action = 0; lex_mem = [||]; lex_start_p = p; lex_curr_p = p }

(* Drops the text before the current token, and grows the buffer if n more bytes still do not fit. *)
let make_room b n =
  let dropped = b.lex_start_pos and old = b.lex_buffer in
  let kept = b.lex_buffer_len - dropped in
  if kept + n > Bytes.length old then b.lex_buffer <- Bytes.create (2 * (kept + n));
  Bytes.blit old dropped b.lex_buffer 0 kept;
  b.lex_abs_pos <- b.lex_abs_pos + dropped;
  b.lex_start_pos <- 0;
  b.lex_curr_pos <- b.lex_curr_pos - dropped;
  b.lex_last_pos <- b.lex_last_pos - dropped;
  b.lex_buffer_len <- kept;
  Array.map_inplace (fun at -> if at >= 0 then at - dropped else at) b.lex_mem

let from_function ?(with_positions = true) read =
  let chunk = Bytes.create 512 in
  let refill b =
    let n = max 0 (read chunk (Bytes.length chunk)) in
    if n = 0 then b.lex_eof_reached <- true;
    if b.lex_buffer_len + n > Bytes.length b.lex_buffer then make_room b n;
    Bytes.blit chunk 0 b.lex_buffer b.lex_buffer_len n;
    b.lex_buffer_len <- b.lex_buffer_len + n
  in
  make with_positions refill (Bytes.create 1024) 0 false

let from_channel ?with_positions channel = from_function ?with_positions (fun chunk n -> input channel chunk 0 n)

let from_string ?(with_positions = true) s =
  make with_positions (fun b -> b.lex_eof_reached <- true) (Bytes.of_string s) (String.length s) true

let set_position b p =
  b.lex_curr_p <- { p with pos_fname = b.lex_curr_p.pos_fname };
  b.lex_abs_pos <- p.pos_cnum

let set_filename b pos_fname = b.lex_curr_p <- { b.lex_curr_p with pos_fname }
let with_positions b = b.lex_curr_p != dummy_pos
let sub_lexeme b start stop = Bytes.sub_string b.lex_buffer start (stop - start)
let sub_lexeme_opt b start stop = if start < 0 then None else Some (sub_lexeme b start stop)
let sub_lexeme_char b i = Bytes.get b.lex_buffer i
let sub_lexeme_char_opt b i = if i < 0 then None else Some (sub_lexeme_char b i)
let lexeme b = sub_lexeme b b.lex_start_pos b.lex_curr_pos
let lexeme_char b i = sub_lexeme_char b (b.lex_start_pos + i)
let lexeme_start_p b = b.lex_start_p
let lexeme_end_p b = b.lex_curr_p
let lexeme_start b = b.lex_start_p.pos_cnum
let lexeme_end b = b.lex_curr_p.pos_cnum

let new_line b =
  let p = b.lex_curr_p in
  if with_positions b then b.lex_curr_p <- { p with pos_lnum = p.pos_lnum + 1; pos_bol = p.pos_cnum }

let flush_input b =
  b.lex_curr_pos <- 0;
  b.lex_abs_pos <- 0;
  b.lex_buffer_len <- 0;
  if with_positions b then b.lex_curr_p <- { origin with pos_fname = b.lex_curr_p.pos_fname }

(* The tables are of 16-bit numbers. A state's row starts at its base, and owns the entries whose check is the state. *)
let[@inline] entry table i = String.get_int16_le table (2 * i)

let[@inline] lookup base check trans default state c =
  if entry check (base + c) = state then entry trans (base + c) else entry default state

(* Runs the moves between the cells that hold the bounds of [as] patterns. 255 ends them, or stands for [mark]. *)
let rec move code pc (cells : int array) mark =
  let target = String.get_uint8 code pc in
  if target < 255 then begin
    let source = String.get_uint8 code (pc + 1) in
    cells.(target) <- (if source = 255 then mark else cells.(source));
    move code (pc + 2) cells mark
  end

let end_of_input = 256

let rec scan t moves b state =
  let base = entry t.lex_base state in
  if base < 0 then begin
    if moves then move t.lex_code (entry t.lex_base_code state) b.lex_mem (-1);
    -base - 1
  end
  else if b.lex_curr_pos >= b.lex_buffer_len && not b.lex_eof_reached then (b.refill_buff b; scan t moves b state)
  else begin
    let action = entry t.lex_backtrk state and at = b.lex_curr_pos in
    if action >= 0 then begin
      if moves then move t.lex_code (entry t.lex_backtrk_code state) b.lex_mem (-1);
      b.lex_last_pos <- at;
      b.lex_last_action <- action
    end;
    let c = if at < b.lex_buffer_len then (b.lex_curr_pos <- at + 1; Bytes.get_uint8 b.lex_buffer at) else end_of_input in
    let next = lookup base t.lex_check t.lex_trans t.lex_default state c in
    if next < 0 then begin
      b.lex_curr_pos <- b.lex_last_pos;
      if b.lex_last_action < 0 then failwith "lexing: empty token";
      b.lex_last_action
    end
    else begin
      if moves then begin
        let pc = lookup (entry t.lex_base_code state) t.lex_check_code t.lex_trans_code t.lex_default_code state c in
        if pc > 0 then move t.lex_code pc b.lex_mem b.lex_curr_pos
      end;
      if c = end_of_input then b.lex_eof_reached <- false;
      scan t moves b next
    end
  end

let token moves t state b =
  b.lex_start_pos <- b.lex_curr_pos;
  b.lex_last_pos <- b.lex_curr_pos;
  b.lex_last_action <- -1;
  let action = scan t moves b state in
  if with_positions b then begin
    b.lex_start_p <- b.lex_curr_p;
    b.lex_curr_p <- { b.lex_curr_p with pos_cnum = b.lex_abs_pos + b.lex_curr_pos }
  end;
  action

let engine t state b = token false t state b
let new_engine t state b = token true t state b
