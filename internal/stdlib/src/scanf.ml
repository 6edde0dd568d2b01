open CamlinternalFormatBasics

exception Scan_failure of string

module Scanning = struct
  type in_channel = {
    name : string;
    read : unit -> char;
    close : unit -> unit;
    mutable ahead : int;  (* the next character; -1 if not read yet; -2 at the end *)
    mutable chars : int;
    mutable lines : int;
    mutable tokens : int;
  }

  type scanbuf = in_channel
  type file_name = string

  let make name read close = { name; read; close; ahead = -1; chars = 0; lines = 0; tokens = 0 }

  let peek t =
    if t.ahead = -1 then begin
      t.ahead <- (try int_of_char (t.read ()) with End_of_file -> -2);
      if t.ahead = 10 then t.lines <- t.lines + 1
    end;
    t.ahead

  let skip t = t.ahead <- -1; t.chars <- t.chars + 1
  let of_channel name ic = make name (fun () -> input_char ic) (fun () -> close_in ic)
  let from_channel ic = of_channel "unnamed Stdlib input channel" ic
  let from_function read = make "unnamed function" read ignore

  let from_string s =
    let pos = ref 0 in
    make "unnamed character string" (fun () -> if !pos = String.length s then raise End_of_file else (incr pos; s.[!pos - 1])) ignore

  let stdin = of_channel "-" stdin
  let open_in path = if path = "-" then stdin else of_channel path (open_in path)
  let open_in_bin = open_in
  let from_file = open_in
  let from_file_bin = open_in
  let close_in t = t.close ()
  let end_of_input t = peek t < 0
  let beginning_of_input t = t.chars = 0 && t.ahead < 0
  let name_of_input t = t.name
end

open Scanning

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c
type ('a, 'b, 'c, 'd) scanner_opt = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c
type value

external magic : 'a -> 'b = "%identity"

let bad message = raise (Scan_failure message)
let quoted c = "'" ^ Char.escaped c ^ "'"
let look t = if peek t < 0 then raise End_of_file else Char.unsafe_chr t.ahead
let sees t p = peek t >= 0 && p (Char.unsafe_chr t.ahead)
let mismatch wanted t = bad ("looking for " ^ quoted wanted ^ ", found " ^ quoted (look t))
let exactly t c = if look t = c then skip t else mismatch c t
let is_blank = function ' ' | '\t' | '\n' | '\r' -> true | _ -> false

let expect t = function
  | ' ' -> while sees t is_blank do skip t done
  | '\n' -> if look t = '\r' then skip t; exactly t '\n'
  | c -> exactly t c

(* A token being read, of at most [left] more characters. *)
type token = { from : Scanning.in_channel; text : Buffer.t; mutable left : int }

let drop k = skip k.from; k.left <- k.left - 1
let keep k = Buffer.add_char k.text (look k.from); drop k
let more k p = k.left > 0 && sees k.from p
let accept k set = more k (String.contains set) && (keep k; true)
let keep_while k p = while more k p do keep k done
let contents k = k.from.tokens <- k.from.tokens + 1; Buffer.contents k.text
let decimal = "0123456789"
let hexadecimal = "0123456789abcdefABCDEF"
let rec digits k set = if accept k set then digits k set else if more k (( = ) '_') then (drop k; digits k set)

let too_short what = bad ("scanning of " ^ what ^ " failed: the specified length was too short for token")

let some_digits k name set =
  if k.left = 0 then too_short (if name = "decimal" then "decimal digits" else "digits");
  let c = look k.from in
  if not (accept k set) then
    bad ("character " ^ quoted c ^ " is not a " ^ (if name = "decimal" then name else "valid " ^ name) ^ " digit");
  digits k set

let integer k letter =
  let unsigned = function
    | 'x' | 'X' -> some_digits k "hexadecimal" hexadecimal
    | 'o' -> some_digits k "octal" "01234567"
    | 'b' -> some_digits k "binary" "01"
    | _ -> some_digits k "decimal" decimal
  in
  if letter = 'd' || letter = 'i' then ignore (accept k "+-") else Buffer.add_string k.text ("0" ^ String.make 1 letter);
  if letter = 'i' && accept k "0" then
    if more k (String.contains "xXob") then (let base = look k.from in keep k; unsigned base) else digits k decimal
  else unsigned letter;
  contents k

let real k letter precision =
  let hex_allowed = letter = 'F' || letter = 'h' || letter = 'H' in
  ignore (look k.from, accept k "+-");
  if hex_allowed && more k (String.contains "nNiI") then keep_while k (fun c -> String.contains "nafity" (Char.lowercase_ascii c))
  else begin
    let hex = hex_allowed && accept k "0" && accept k "xX" in
    let set = if hex then hexadecimal else decimal in
    digits k set;
    let dotted = accept k "." in
    if dotted then begin
      let spare = k.left - min k.left precision in
      k.left <- k.left - spare;
      digits k set;
      k.left <- k.left + spare
    end;
    if accept k (if hex then "pP" else "eE") then (ignore (accept k "+-"); some_digits k "decimal" decimal)
    else if letter = 'F' && (not dotted) && not hex then bad "no dot or exponent part found in float token"
  end;
  float_of_string (contents k)

(* The characters of an OCaml literal *)

let next k what =
  if k.left = 0 then too_short what;
  if peek k.from < 0 then bad ("scanning of " ^ what ^ " failed: premature end of file occurred before end of token");
  look k.from

let escape k =
  let illegal c = bad ("illegal escape character " ^ quoted c) in
  let code set n = String.init n (fun _ -> let c = next k "a Char" in if String.contains set c then (drop k; c) else illegal c) in
  match next k "a Char" with
  | '0' .. '9' ->
      let s = code decimal 3 in
      if int_of_string s > 255 then bad ("bad character decimal encoding \\" ^ s) else Char.chr (int_of_string s)
  | 'x' -> drop k; Char.chr (int_of_string ("0x" ^ code hexadecimal 2))
  | c -> (match String.index_opt "\\'\"ntbr" c with Some i -> drop k; "\\'\"\n\t\b\r".[i] | None -> illegal c)

let delimiter k c = exactly k.from c; k.left <- k.left - 1

let char_literal k =
  delimiter k '\'';
  let c = next k "a Char" in
  drop k;
  Buffer.add_char k.text (if c = '\\' then escape k else c);
  ignore (next k "a Char");
  delimiter k '\'';
  (contents k).[0]

let string_literal k =
  delimiter k '"';
  while next k "a String" <> '"' do
    if look k.from <> '\\' then keep k
    else begin
      drop k;
      if next k "a String" = '\r' then drop k;
      if next k "a String" = '\n' then (drop k; while more k (( = ) ' ') do drop k done) else Buffer.add_char k.text (escape k)
    end
  done;
  drop k;
  contents k

let boolean k =
  k.left <- (match look k.from with 't' -> 4 | 'f' -> 5 | c -> bad ("the character " ^ quoted c ^ " cannot start a boolean"));
  keep_while k (fun c -> not (is_blank c));
  match contents k with "true" -> true | "false" -> false | s -> bad ("invalid boolean '" ^ s ^ "'")

(* [stop] is the character of an @ after the conversion. *)
let convert t c stop : value =
  let size = function Given n -> n | Absent -> max_int | Star -> invalid_arg "scanf: bad conversion \"%*\"" in
  if String.contains c.flags '-' then invalid_arg "scanf: bad conversion \"%-\"";
  let k = { from = t; text = Buffer.create 16; left = size c.width } in
  match (c.letter, stop) with
  | 's', None -> keep_while k (fun c -> not (is_blank c)); magic (contents k)
  | 's', Some stop -> keep_while k (( <> ) stop); if more k (( = ) stop) then drop k; magic (contents k)
  | '[', _ ->
      keep_while k (fun x -> stop <> Some x && String.contains c.detail x);
      (match stop with Some stop when peek t >= 0 -> exactly t stop | _ -> ());
      magic (contents k)
  | 'S', _ -> magic (string_literal k)
  | 'c', _ when k.left = 0 -> magic (look t)
  | 'c', _ -> keep k; magic (contents k).[0]
  | 'C', _ -> magic (char_literal k)
  | ('b' | 'B'), _ -> magic (boolean k)
  | 'n', _ -> magic t.chars
  | 'l', _ -> magic t.lines
  | ('N' | 'L'), _ -> magic t.tokens
  | ('f' | 'e' | 'E' | 'g' | 'G' | 'F' | 'h' | 'H'), _ -> magic (real k c.letter (size c.precision))
  | _ -> (
      let s = integer k c.letter in
      match c.box with
      | 'l' -> magic (Int32.of_string s)
      | 'L' -> magic (Int64.of_string s)
      | 'n' -> magic (Nativeint.of_string s)
      | _ -> magic (int_of_string s))

let bare letter = Convert { letter; box = ' '; flags = ""; width = Absent; precision = Absent; detail = "" }

(* Returns the values that were read, last first. *)
let rec scan t directives readers values =
  let opening box = Layout (Indication box, "@" ^ String.make 1 box) in
  match directives with
  | [] -> values
  | d :: rest -> (
      let d, push = match d with Skip d -> (d, fun _ -> values) | d -> (d, fun (x : value) -> x :: values) in
      let instead directives = scan t directives readers values in
      match ((match d with Decimal -> bare 'd' | Verbatim -> bare 's' | d -> d), rest, readers) with
      | (Text s | Layout (_, s)), _, _ -> String.iter (expect t) s; instead rest
      | Open_box inner, _, _ -> instead ((opening '[' :: inner) @ rest)
      | Open_tag inner, _, _ -> instead ((opening '{' :: inner) @ rest)
      | Flush, _, _ -> if end_of_input t then instead rest else bad "end of input not found"
      | Reader, _, read :: readers -> scan t rest readers (push (read t))
      | Convert ({ letter = 's' | '['; _ } as c), Layout (_, s) :: rest, _ ->
          scan t (Text (String.sub s 2 (String.length s - 2)) :: rest) readers (push (convert t c (Some s.[1])))
      | Convert ({ letter = 's'; _ } as c), Open_box inner :: rest, _ -> scan t (inner @ rest) readers (push (convert t c (Some '[')))
      | Convert ({ letter = 's'; _ } as c), Open_tag inner :: rest, _ -> scan t (inner @ rest) readers (push (convert t c (Some '{')))
      | Convert c, _, _ -> scan t rest readers (push (convert t c None))
      | Printer, _, _ -> invalid_arg "scanf: bad conversion \"%a\""
      | Action, _, _ -> invalid_arg "scanf: bad conversion \"%t\""
      | _ -> invalid_arg "scanf: graft cannot read formats with %{ or %(")

let general t failed succeeded (Format (directives, text)) =
  let run readers f =
    match scan t directives readers [] with
    | values -> succeeded (List.fold_right (fun x (f : value) -> (magic f : value -> value) x) values f)
    | exception ((Scan_failure _ | Failure _ | End_of_file) as e) -> failed t e
    | exception Invalid_argument why -> invalid_arg (why ^ " in format \"" ^ String.escaped text ^ "\"")
  in
  let rec take readers = function
    | [] -> (magic (fun f -> run (List.rev readers) f) : value)
    | (Reader | Skip Reader) :: rest -> magic (fun read -> take (read :: readers) rest)
    | _ :: rest -> take readers rest
  in
  magic (take [] directives)

let report t = function
  | Scan_failure why | Failure why -> bad ("scanf: bad input at char number " ^ string_of_int t.chars ^ ": " ^ why)
  | e -> raise e

let kscanf t failed format = general t failed magic format
let bscanf t format = kscanf t report format
let bscanf_opt t format = general t (fun _ _ -> None) (fun x -> Some x) format
let ksscanf s failed format = kscanf (from_string s) failed format
let sscanf s format = bscanf (from_string s) format
let sscanf_opt s format = bscanf_opt (from_string s) format
let scanf format = bscanf stdin format
let scanf_opt format = bscanf_opt stdin format

let unescaped s =
  let t = from_string ("\"" ^ s ^ "\"") in
  try
    let text = string_literal { from = t; text = Buffer.create 16; left = max_int } in
    if end_of_input t then text else bad "end of input not found"
  with e -> report t e
