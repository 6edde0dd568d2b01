type t = { mutable data : bytes; mutable used : int; first : bytes }

external allocate : int -> bytes = "caml_create_bytes"
external capacity : bytes -> int = "%bytes_length"
external size : string -> int = "%string_length"
external put : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external at : bytes -> int -> char = "%bytes_unsafe_get"
external copy : string -> int -> bytes -> int -> int -> unit = "caml_blit_string"
external view : bytes -> string = "%bytes_to_string"

let create n = let data = allocate (if n < 1 then 1 else n) in { data; used = 0; first = data }
let length b = b.used
let clear b = b.used <- 0
let reset b = b.used <- 0; b.data <- b.first
let outside total pos len = pos < 0 || len < 0 || pos > total - len
let slice b pos len = let s = allocate len in copy (view b.data) pos s 0 len; s
let to_bytes b = slice b 0 b.used
let contents b = view (to_bytes b)
let sub b pos len = if outside b.used pos len then invalid_arg "Buffer.sub" else view (slice b pos len)
let nth b i = if outside b.used i 1 then invalid_arg "Buffer.nth" else at b.data i
let truncate b n = if outside b.used 0 n then invalid_arg "Buffer.truncate" else b.used <- n
let output_buffer oc b = output oc b.data 0 b.used

let blit b from dst pos len =
  if outside b.used from len || outside (capacity dst) pos len then invalid_arg "Buffer.blit"
  else copy (view b.data) from dst pos len

let[@inline never] grow b extra =
  let data = allocate (max (2 * capacity b.data) (b.used + extra)) in
  copy (view b.data) 0 data 0 b.used;
  b.data <- data

(* Appends [n] unset bytes and returns their place. It may replace [b.data]. *)
let claim b n =
  let pos = b.used in
  if pos + n > capacity b.data then grow b n;
  b.used <- pos + n;
  pos

let add_char b c = let pos = claim b 1 in put b.data pos c
let append b s from len = let pos = claim b len in copy s from b.data pos len
let add_string b s = append b s 0 (size s)
let add_bytes b s = add_string b (view s)
let add_buffer b other = append b (view other.data) 0 other.used
let add_substring b s from len = if outside (size s) from len then invalid_arg "Buffer.add_substring" else append b s from len
let add_subbytes b s from len = if outside (capacity s) from len then invalid_arg "Buffer.add_subbytes" else append b (view s) from len

let rec add_channel b ic len =
  if len < 0 || len > 0x1ff_ffff_ffff_fff7 then invalid_arg "Buffer.add_channel";
  if len > 0 then begin
    if b.used = capacity b.data then grow b 1;
    match input ic b.data b.used (min len (capacity b.data - b.used)) with
    | 0 -> raise End_of_file
    | n -> b.used <- b.used + n; add_channel b ic (len - n)
  end

let add_substitute b f s =
  let n = size s and char i = at (Bytes.unsafe_of_string s) i in
  let rec word i = if i < n then match char i with 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> word (i + 1) | _ -> i else i in
  let rec closing left right depth i =
    if i = n then None
    else if char i = right && depth = 0 then Some i
    else closing left right (if char i = left then depth + 1 else if char i = right then depth - 1 else depth) (i + 1)
  in
  let rec go i =
    if i < n then
      match char i with
      | '\\' when i + 1 < n && char (i + 1) = '$' -> add_char b '$'; go (i + 2)
      | '$' when i + 1 < n && char (i + 1) = '(' -> bracketed i '(' ')'
      | '$' when i + 1 < n && char (i + 1) = '{' -> bracketed i '{' '}'
      | '$' when word (i + 1) > i + 1 -> variable (i + 1) (word (i + 1)) 0
      | c -> add_char b c; go (i + 1)
  and bracketed i left right =
    match closing left right 0 (i + 2) with Some stop -> variable (i + 2) stop 1 | None -> add_char b '$'; go (i + 1)
  and variable start stop skip = add_string b (f (String.sub s start (stop - start))); go (stop + skip) in
  go 0

let rec walk f b i () = if i < b.used then Seq.Cons (f i (at b.data i), walk f b (i + 1)) else Seq.Nil
let to_seq b = walk (fun _ c -> c) b 0
let to_seqi b = walk (fun i c -> (i, c)) b 0
let rec add_seq b s = match s () with Seq.Nil -> () | Seq.Cons (c, s) -> add_char b c; add_seq b s
let of_seq s = let b = create 32 in add_seq b s; b
let encode set n b x = let pos = claim b n in ignore (set b.data pos x)
let add_utf_8_uchar b u = encode Bytes.set_utf_8_uchar (Uchar.utf_8_byte_length u) b u
let add_utf_16be_uchar b u = encode Bytes.set_utf_16be_uchar (Uchar.utf_16_byte_length u) b u
let add_utf_16le_uchar b u = encode Bytes.set_utf_16le_uchar (Uchar.utf_16_byte_length u) b u
let add_int8 b n = encode Bytes.set_int8 1 b n
let add_uint8 b n = encode Bytes.set_uint8 1 b n
let add_uint16_ne b n = encode Bytes.set_uint16_ne 2 b n
let add_uint16_le b n = encode Bytes.set_uint16_le 2 b n
let add_uint16_be b n = encode Bytes.set_uint16_be 2 b n
let add_int16_ne b n = encode Bytes.set_int16_ne 2 b n
let add_int16_le b n = encode Bytes.set_int16_le 2 b n
let add_int16_be b n = encode Bytes.set_int16_be 2 b n
let add_int32_ne b n = encode Bytes.set_int32_ne 4 b n
let add_int32_le b n = encode Bytes.set_int32_le 4 b n
let add_int32_be b n = encode Bytes.set_int32_be 4 b n
let add_int64_ne b n = encode Bytes.set_int64_ne 8 b n
let add_int64_le b n = encode Bytes.set_int64_le 8 b n
let add_int64_be b n = encode Bytes.set_int64_be 8 b n
