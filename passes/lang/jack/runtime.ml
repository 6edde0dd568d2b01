(* The Hack computer: words, memory and a console. To the classes of the operating
   system, this module is the class Host. *)

(* Stopping *)

exception Halt

let files : string array ref = ref [||]
let failure : string option ref = ref None

(* The line that last called the operating system or recurred, times 2^24, plus its
   file's number. *)
let site = ref 0
let[@inline] enter at = site := at
let halt () : int = raise Halt

let explain message =
  let place =
    if !site = 0 then ""
    else "File \"" ^ !files.(!site land 0xFFFFFF) ^ "\", line " ^ string_of_int (!site lsr 24) ^ ":\n"
  in
  failure := Some (place ^ "Error: " ^ message)

let stop message : int =
  explain message;
  halt ()

let fail code =
  stop
    (match code with
     | 1 -> "Sys.wait was given a negative time."
     | 2 -> "Array.new was given a size that is not positive."
     | 3 -> "Division by zero."
     | 4 -> "Math.sqrt was given a negative number."
     | 5 -> "Memory.alloc was given a size that is not positive."
     | 6 -> "The heap is full."
     | 7 -> "The pixel is outside the screen."
     | 8 -> "The line is outside the screen."
     | 9 -> "The rectangle is outside the screen, or its corners are swapped."
     | 12 -> "The circle's center is outside the screen."
     | 13 -> "The circle does not fit on the screen."
     | 14 -> "String.new was given a negative length."
     | 15 | 16 -> "The index is outside the string."
     | 17 -> "The string is full."
     | 18 -> "The string is empty."
     | 19 -> "The number does not fit in the string."
     | 20 -> "The cursor would be outside the screen."
     | _ -> "The program called Sys.error with " ^ string_of_int code ^ ".")

(* Sys.error, which may be the program's own. *)
let on_error = ref fail

(* Words, from -32768 to 32767 *)

type word = int

let wrap n = (n lsl 47) asr 47

let[@inline never] divide_by_zero at =
  if at <> 0 then enter at;
  !on_error 3

let div at a b = if b = 0 then divide_by_zero at else wrap (a / b)
let[@inline] of_bool b = if b then -1 else 0
let shift a n = wrap (a lsl n)
let root a = int_of_float (sqrt (float_of_int a))

(* Calls f on each character of a UTF-8 text. *)
let iter_chars f text =
  let i = ref 0 in
  while !i < String.length text do
    let first = Char.code text.[!i] in
    let code = ref (first land if first < 0xC0 then 0x7F else if first < 0xE0 then 0x1F else 0x0F) in
    incr i;
    while first >= 0xC0 && !i < String.length text && Char.code text.[!i] land 0xC0 = 0x80 do
      code := (!code lsl 6) lor (Char.code text.[!i] land 0x3F);
      incr i
    done;
    f (if !code land 0x7FFF = !code then !code else Char.code '?')
  done

let new_string at create append text =
  let length = ref 0 in
  iter_chars (fun _ -> incr length) text;
  enter at;
  let s = ref (create !length) in
  iter_chars (fun c -> s := append !s c) text;
  !s

(* Output *)

let new_line = 128
let back_space = 129
let row = ref 0
let line_is_empty = ref true

let putChar c =
  let byte b = print_char (Char.unsafe_chr b) in
  let next shift = byte (0x80 lor ((c lsr shift) land 0x3F)) in
  line_is_empty := c = new_line;
  if c = new_line then (print_char '\n'; row := (!row + 1) mod 23)
  else if c = back_space then print_char '\b'
  else if c = 9 || (32 <= c && c < 127) then byte c
  else if c < 160 then print_char '?'
  else if c < 0x800 then (byte (0xC0 lor (c lsr 6)); next 0)
  else (byte (0xE0 lor (c lsr 12)); next 6; next 0);
  0

let print_literal text =
  iter_chars (fun c -> ignore (putChar c)) text;
  0

let putInt n = print_literal (string_of_int n)

(* A stream has no cursor: another row is a new line. *)
let moveTo new_row =
  if new_row <> !row && not !line_is_empty then ignore (putChar new_line);
  row := new_row;
  0

let show () =
  flush stdout;
  0

(* Input *)

let typed : int list ref = ref [] (* the rest of the current line *)
let at_end = ref false

(* A terminal sends ESC [ and a letter for the arrows, End and Home, or ESC [ and a
   digit and ~ for the keys around them. *)
let rec to_keys keys = function
  | [] | [ 13 ] -> List.rev (new_line :: keys)
  | 27 :: 91 :: ((65 | 66 | 67 | 68 | 70 | 72) as c) :: rest ->
    to_keys ([| 131; 133; 132; 130; 0; 135; 0; 134 |].(c - 65) :: keys) rest
  | 27 :: 91 :: c :: 126 :: rest when 49 <= c && c <= 54 ->
    to_keys ([| 134; 138; 139; 135; 136; 137 |].(c - 49) :: keys) rest
  | 27 :: rest -> to_keys (140 :: keys) rest
  | (8 | 127) :: rest -> to_keys (back_space :: keys) rest
  | c :: rest -> to_keys (c :: keys) rest

let refill () =
  match !typed with
  | [] when not !at_end -> (
      flush stdout;
      match input_line stdin with
      | line ->
        let chars = ref [] in
        iter_chars (fun c -> chars := c :: !chars) line;
        typed := to_keys [] (List.rev !chars)
      | exception (End_of_file | Sys_error _) -> at_end := true)
  | _ -> ()

let out_of_input () = stop "The program waits for a key, but its input has ended."

let getChar () =
  refill ();
  match !typed with
  | [] -> out_of_input ()
  | c :: rest -> typed := rest; c

(* The number of keys before the next end of a line. *)
let lineLength () =
  refill ();
  min 32767 (max 0 (List.length !typed - 1))

(* Each key is down for [hold] readings of the keyboard, and then up for as many. *)
let hold = 4
let patience = 1_000_000
let key = ref 0
let readings = ref 0

let[@inline never] keyPressed () =
  if !readings = 0 then begin
    refill ();
    key := if !at_end then 0 else getChar ()
  end;
  let pressed = if !readings < hold then !key else 0 in
  incr readings;
  if !readings = 2 * hold && not !at_end then readings := 0;
  if !readings > patience then out_of_input () else pressed

(* Memory, whose addresses have 15 bits *)

let screen = 16384
let keyboard = 24576
let ram : int array = Array.make 32768 0
let[@inline] field this i : int = Array.unsafe_get ram ((this + i) land 0x7FFF)
let[@inline] store a i (v : int) = Array.unsafe_set ram ((a + i) land 0x7FFF) v

let load a i =
  let address = (a + i) land 0x7FFF in
  if address = keyboard then keyPressed () else Array.unsafe_get ram address

let is_black x y = (ram.(screen + (y * 32) + (x / 16)) lsr (x land 15)) land 1 = 1

(* The heap's books are kept outside the memory, where no program can damage them.
   At the start of each block stands its size, negated if it is in use. *)
let heap_start = 2048
let blocks : int array = Array.make screen 0
let () = blocks.(heap_start) <- screen - heap_start
let first_free = ref heap_start (* no free block lies lower *)

(* Returns the lowest free block that is large enough, or 0. *)
let rec find_block at size =
  if at >= screen then 0
  else
    let length = blocks.(at) in
    if length < 0 then begin
      if at = !first_free then first_free := at - length;
      find_block (at - length) size
    end
    else if length >= size then at
    else if at + length < screen && blocks.(at + length) > 0 then begin
      blocks.(at) <- length + blocks.(at + length);
      blocks.(at + length) <- 0;
      find_block at size
    end
    else find_block (at + length) size

let alloc size =
  let at = find_block !first_free size in
  if at <> 0 then begin
    if blocks.(at) > size then blocks.(at + size) <- blocks.(at) - size;
    blocks.(at) <- -size;
    Array.fill ram at size 0
  end;
  at

let free at =
  if heap_start <= at && at < screen && blocks.(at) < 0 then begin
    blocks.(at) <- -blocks.(at);
    if at < !first_free then first_free := at
  end;
  0

(* A whole run *)

let run names error main =
  files := names;
  on_error := error;
  try main () with
  | Halt -> ()
  | Stack_overflow -> explain "Stack overflow."

(* The file is replaced whole or not at all. *)
let save path contents =
  let partial = path ^ ".partial" in
  try
    let file = open_out_bin partial in
    output_string file contents;
    close_out file;
    Sys.rename partial path
  with Sys_error reason ->
    (try Sys.remove partial with Sys_error _ -> ());
    let earlier = match !failure with Some message -> message ^ "\n" | None -> "" in
    failure := Some (earlier ^ "Error: The screen cannot be saved in " ^ path ^ " (" ^ reason ^ ").")

let finish () =
  flush stdout;
  match !failure with
  | None -> ()
  | Some message ->
    if not !line_is_empty then prerr_newline ();
    prerr_endline message;
    exit 1
