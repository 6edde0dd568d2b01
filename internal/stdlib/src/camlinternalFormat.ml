(* The interpreter of format strings, for Printf and Format. The type checker has matched the
   arguments with the directives, so they travel untyped. *)

open CamlinternalFormatBasics

type argument

type 'out sink = {
  text : 'out -> string -> unit;
  action : 'out -> argument -> unit;  (* %t *)
  printer : 'out -> argument -> argument -> unit;  (* %a *)
  flush : 'out -> unit;
  layout : 'out -> layout -> string -> unit;
  enter : 'out -> box:bool -> directive list -> argument list -> argument list;
}

external magic : 'a -> 'b = "%identity"
external length : string -> int = "%string_length"
external get : string -> int -> char = "%string_unsafe_get"
external create : int -> bytes = "caml_create_bytes"
external put : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external fill : bytes -> int -> int -> char -> unit = "caml_fill_bytes"
external blit : string -> int -> bytes -> int -> int -> unit = "caml_blit_string"
external freeze : bytes -> string = "%bytes_to_string"
external format_int : string -> int -> string = "caml_format_int"
external format_int32 : string -> int32 -> string = "caml_int32_format"
external format_int64 : string -> int64 -> string = "caml_int64_format"
external format_nativeint : string -> nativeint -> string = "caml_nativeint_format"
external format_float : string -> float -> string = "caml_format_float"
external format_hex : float -> int -> char -> string = "caml_hexstring_of_float"

let directives (Format (list, _)) = list
let single c = let b = create 1 in put b 0 c; freeze b
let has flag c = String.contains c.flags flag

let pad c width s =
  let size = abs width and n = length s in
  if n >= size then s
  else
    let left = width < 0 || has '-' c in
    let zeros = (not left) && has '0' c in
    let b = create size in
    fill b 0 size (if zeros then '0' else ' ');
    (* Zeros go after a sign or a base. *)
    let kept =
      if not zeros then 0
      else
        match get s 0 with
        | '+' | '-' | ' ' -> 1
        | '0' when n > 1 && (get s 1 = 'x' || get s 1 = 'X') -> 2
        | _ -> 0
    in
    blit s 0 b 0 kept;
    blit s kept b (if left then 0 else size - n + kept) (n - kept);
    freeze b

let sign c = if has '+' c then "+" else if has ' ' c then " " else ""

(* Widens an integer to [precision] digits. *)
let widen precision s =
  let head = match get s 0 with '+' | '-' | ' ' -> 1 | '0' when length s > 1 && (get s 1 = 'x' || get s 1 = 'X') -> 2 | _ -> 0 in
  let digits = length s - head in
  let missing = precision - if head = 0 then length s else digits in
  if missing <= 0 then s else String.sub s 0 head ^ String.make missing '0' ^ String.sub s head digits

let rec group_digits s =
  let n = length s in
  if n > 3 && get s (n - 4) >= '0' then group_digits (String.sub s 0 (n - 3)) ^ "_" ^ String.sub s (n - 3) 3 else s

let integer c precision x =
  let s =
    match c.box with
    | 'l' -> format_int32 c.detail (magic x)
    | 'L' -> format_int64 c.detail (magic x)
    | 'n' -> format_nativeint c.detail (magic x)
    | _ -> format_int c.detail (magic x)
  in
  let s = match c.letter with ('d' | 'i' | 'u') when length c.flags > 0 && has '#' c -> group_digits s | _ -> s in
  if precision > 0 then widen precision s else s

let decimal_float c precision letter x =
  format_float (if length c.detail > 0 then c.detail else "%" ^ sign c ^ "." ^ string_of_int precision ^ single letter) x

let hex_float c precision x = format_hex x precision (if has '+' c then '+' else if has ' ' c then ' ' else '-')

let ocaml_float c precision x =
  if x <> x then "nan"
  else if x = infinity then "infinity"
  else if x = neg_infinity then "neg_infinity"
  else if has '#' c then hex_float c precision x
  else
    let s = decimal_float c precision 'g' x in
    if String.contains s '.' || String.contains s 'e' then s else s ^ "."

(* [precision] is negative if there is none. *)
let convert c precision x =
  match c.letter with
  | 's' -> magic x
  | 'S' -> "\"" ^ String.escaped (magic x) ^ "\""
  | 'c' -> single (magic x)
  | 'C' -> "'" ^ Char.escaped (magic x) ^ "'"
  | 'b' | 'B' -> string_of_bool (magic x)
  | 'f' | 'e' | 'E' | 'g' | 'G' -> decimal_float c precision c.letter (magic x)
  | 'F' -> ocaml_float c precision (magic x)
  | 'h' -> hex_float c precision (magic x)
  | 'H' -> String.uppercase_ascii (hex_float c precision (magic x))
  | '[' -> invalid_arg "Printf: bad conversion %["
  | _ -> integer c precision x

let rec arity n = function
  | [] -> n
  | d :: rest ->
      let more =
        match d with
        | Text _ | Layout _ | Flush -> 0
        | Decimal | Verbatim | Action | Reader | Summary _ -> 1
        | Printer -> 2
        | Convert c -> 1 + (if c.width == Star then 1 else 0) + if c.precision == Star then 1 else 0
        | Substitute inner -> arity 1 inner
        | Open_box inner | Open_tag inner | Skip (Substitute inner) -> arity 0 inner
        | Skip _ -> 0
      in
      arity (n + more) rest

let collect list (finish : argument list -> 'r) =
  let rec reverse acc = function [] -> acc | x :: l -> reverse (x :: acc) l in
  let rec one_by_one n taken : argument =
    if n = 0 then magic (finish (reverse [] taken)) else magic (fun x -> one_by_one (n - 1) (x :: taken))
  in
  match arity 0 list with
  | 0 -> magic (finish [])
  | 1 -> magic (fun a -> finish [ a ])
  | 2 -> magic (fun a b -> finish [ a; b ])
  | 3 -> magic (fun a b c -> finish [ a; b; c ])
  | n -> magic (one_by_one n [])

let rec run sink out list (args : argument list) =
  match list with
  | [] -> args
  | d :: rest -> (
      match (d, args) with
      | Text s, _ -> sink.text out s; run sink out rest args
      | Decimal, x :: args -> sink.text out (format_int "%d" (magic x)); run sink out rest args
      | Verbatim, x :: args -> sink.text out (magic x); run sink out rest args
      | Convert ({ width = Star; _ } as c), width :: args -> conversion sink out c (magic width) rest args
      | Convert c, _ -> conversion sink out c (match c.width with Given n -> n | _ -> 0) rest args
      | Printer, f :: x :: args -> sink.printer out f x; run sink out rest args
      | Action, f :: args -> sink.action out f; run sink out rest args
      | Flush, _ -> sink.flush out; run sink out rest args
      | Layout (layout, source), _ -> sink.layout out layout source; run sink out rest args
      | Open_box inner, _ -> run sink out rest (sink.enter out ~box:true inner args)
      | Open_tag inner, _ -> run sink out rest (sink.enter out ~box:false inner args)
      | Summary s, _ :: args -> sink.text out s; run sink out rest args
      | Substitute _, format :: args -> run sink out rest (run sink out (directives (magic format)) args)
      | _ -> invalid_arg "Printf: bad conversion %_")

and conversion sink out c width rest args =
  let emit precision x args =
    let s = convert c precision x in
    sink.text out (if width = 0 then s else pad c width s);
    run sink out rest args
  in
  match (c.precision, args) with
  | Star, precision :: x :: args ->
      let precision : int = magic precision in
      emit (match c.letter with 'h' | 'H' -> precision | _ -> abs precision) x args
  | Given precision, x :: args -> emit precision x args
  | _, x :: args -> emit (-1) x args
  | _, [] -> args

let rec plain text flush action printer =
  let layout out _ source = text out source in
  let enter out ~box inner args =
    text out (if box then "@[" else "@{");
    run (plain text flush action printer) out inner args
  in
  { text; flush; action; printer; layout; enter }

let call out f = (magic f : _ -> unit) out
let call_with out f (x : argument) = (magic f : _ -> _ -> unit) out x
let result f = (magic f : unit -> string) ()
let result_with f (x : argument) = (magic f : unit -> _ -> string) () x

let print sink finish out format =
  let list = directives format in
  collect list (fun args -> ignore (run sink out list args); finish out)

let print_fresh sink finish start format =
  let list = directives format in
  collect list (fun args -> let out = start () in ignore (run sink out list args); finish out)

let discard finish out format = collect (directives format) (fun _ -> finish out)
