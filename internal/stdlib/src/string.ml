type t = string

external length : string -> int = "%string_length"
external get : string -> int -> char = "%string_safe_get"
external unsafe_get : string -> int -> char = "%string_unsafe_get"
external unsafe_blit : string -> int -> bytes -> int -> int -> unit = "caml_blit_string"
external create : int -> bytes = "caml_create_bytes"
external put : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external unsafe_fill : bytes -> int -> int -> char -> unit = "caml_fill_bytes"
external freeze : bytes -> string = "%bytes_to_string"
external thaw : string -> bytes = "%bytes_of_string"
external hash_param : int -> int -> int -> 'a -> int = "caml_hash"

let empty = ""
let outside s pos len = pos < 0 || len < 0 || pos > length s - len
let make n c = let b = create n in unsafe_fill b 0 n c; freeze b
let init n f = let b = create n in for i = 0 to n - 1 do put b i (f i) done; freeze b
let slice s pos len = let b = create len in unsafe_blit s pos b 0 len; freeze b
let sub s pos len = if outside s pos len then invalid_arg "String.sub / Bytes.sub" else slice s pos len
let to_bytes s = thaw (slice s 0 (length s))
let of_bytes b = freeze (to_bytes (freeze b))

let blit src from dst pos len =
  if outside src from len || outside (freeze dst) pos len then invalid_arg "String.blit / Bytes.blit_string"
  else unsafe_blit src from dst pos len

let cat = ( ^ )

let concat sep = function
  | [] -> ""
  | first :: rest ->
      let gap = length sep in
      let rec total n = function [] -> n | s :: l -> total (n + gap + length s) l in
      let b = create (total (length first) rest) in
      let rec paste pos s l =
        unsafe_blit s 0 b pos (length s);
        match l with
        | [] -> freeze b
        | next :: l ->
            let pos = pos + length s in
            if gap > 0 then unsafe_blit sep 0 b pos gap;
            paste (pos + gap) next l
      in
      paste 0 first rest

let equal (a : t) b = a = b
let compare (a : t) b = compare a b
let seeded_hash seed (s : t) = hash_param 10 100 seed s
let hash s = seeded_hash 0 s
let iter f s = for i = 0 to length s - 1 do f (unsafe_get s i) done
let iteri f s = for i = 0 to length s - 1 do f i (unsafe_get s i) done
let map f s = init (length s) (fun i -> f (unsafe_get s i))
let mapi f s = init (length s) (fun i -> f i (unsafe_get s i))

let fold_left f init s =
  let acc = ref init in
  for i = 0 to length s - 1 do acc := f !acc (unsafe_get s i) done;
  !acc

let fold_right f s init =
  let acc = ref init in
  for i = length s - 1 downto 0 do acc := f (unsafe_get s i) !acc done;
  !acc

(* Searching *)

let rec skip_while p s i = if i < length s && p (unsafe_get s i) then skip_while p s (i + 1) else i
let for_all p s = skip_while p s 0 = length s
let exists p s = not (for_all (fun c -> not (p c)) s)
let rec occurs part s pos i = i = length part || (unsafe_get part i = unsafe_get s (pos + i) && occurs part s pos (i + 1))
let starts_with ~prefix s = length prefix <= length s && occurs prefix s 0 0
let ends_with ~suffix s = length suffix <= length s && occurs suffix s (length s - length suffix) 0
let rec forward s i c = if i >= length s then -1 else if unsafe_get s i = c then i else forward s (i + 1) c
let rec backward s i c = if i < 0 || unsafe_get s i = c then i else backward s (i - 1) c
let bad_start name = invalid_arg ("String." ^ name ^ " / Bytes." ^ name)
let after name s i c = if i < 0 || i > length s then bad_start name else forward s i c
let before name s i c = if i < -1 || i >= length s then bad_start name else backward s i c
let found i = if i < 0 then raise Not_found else i
let maybe i = if i < 0 then None else Some i
let index s c = found (forward s 0 c)
let index_opt s c = maybe (forward s 0 c)
let rindex s c = found (backward s (length s - 1) c)
let rindex_opt s c = maybe (backward s (length s - 1) c)
let index_from s i c = found (after "index_from" s i c)
let index_from_opt s i c = maybe (after "index_from_opt" s i c)
let rindex_from s i c = found (before "rindex_from" s i c)
let rindex_from_opt s i c = maybe (before "rindex_from_opt" s i c)
let contains s c = forward s 0 c >= 0
let contains_from s i c = after "contains_from" s i c >= 0
let rcontains_from s i c = if i < 0 then bad_start "rcontains_from" else before "rcontains_from" s i c >= 0

let split_on_char sep s =
  let rec go stop parts =
    let i = backward s (stop - 1) sep in
    let parts = slice s (i + 1) (stop - i - 1) :: parts in
    if i < 0 then parts else go i parts
  in
  go (length s) []

(* Transforming *)

let trim s =
  let blank = function ' ' | '\t' | '\n' | '\r' | '\012' -> true | _ -> false in
  let start = skip_while blank s 0 and stop = ref (length s) in
  while !stop > start && blank (unsafe_get s (!stop - 1)) do decr stop done;
  if !stop - start = length s then s else slice s start (!stop - start)

let escaped s =
  let plain c = ' ' <= c && c <= '~' && c <> '"' && c <> '\\' in
  let escape c = if c = '"' then "\\\"" else Char.escaped c in
  if for_all plain s then s
  else
    let b = create (fold_left (fun n c -> n + if plain c then 1 else length (escape c)) 0 s) in
    let write pos c =
      if plain c then (put b pos c; pos + 1) else let e = escape c in unsafe_blit e 0 b pos (length e); pos + length e
    in
    ignore (fold_left write 0 s);
    freeze b

let uppercase_ascii s = map Char.uppercase_ascii s
let lowercase_ascii s = map Char.lowercase_ascii s
let map_first f s = if length s = 0 then s else let b = to_bytes s in put b 0 (f (unsafe_get s 0)); freeze b
let capitalize_ascii s = map_first Char.uppercase_ascii s
let uncapitalize_ascii s = map_first Char.lowercase_ascii s
let rec walk f s i () = if i < length s then Seq.Cons (f i (unsafe_get s i), walk f s (i + 1)) else Seq.Nil
let to_seq s = walk (fun _ c -> c) s 0
let to_seqi s = walk (fun i c -> (i, c)) s 0

let of_seq chars =
  let rec go b n chars =
    match chars () with
    | Seq.Nil -> slice b 0 n
    | Seq.Cons (c, chars) -> let b = if n = length b then b ^ b else b in put (thaw b) n c; go b (n + 1) chars
  in
  go (freeze (create 64)) 0 chars

(* Binary integers. Every target is little-endian. *)

external to_int32 : int -> int32 = "%int32_of_int"
external to_int64 : int -> int64 = "%int64_of_int"
external shift64 : int64 -> int -> int64 = "%int64_lsl"
external or64 : int64 -> int64 -> int64 = "%int64_or"

let get_uint8 s i = int_of_char (get s i)
let get_int8 s i = (get_uint8 s i lxor 0x80) - 0x80
let get_uint16_le s i = get_uint8 s i lor (get_uint8 s (i + 1) lsl 8)
let get_uint16_be s i = (get_uint8 s i lsl 8) lor get_uint8 s (i + 1)
let get_int16_le s i = (get_uint16_le s i lxor 0x8000) - 0x8000
let get_int16_be s i = (get_uint16_be s i lxor 0x8000) - 0x8000
let uint32_le s i = get_uint16_le s i lor (get_uint16_le s (i + 2) lsl 16)
let uint32_be s i = (get_uint16_be s i lsl 16) lor get_uint16_be s (i + 2)
let get_int32_le s i = to_int32 (uint32_le s i)
let get_int32_be s i = to_int32 (uint32_be s i)
let halves high low = or64 (shift64 (to_int64 high) 32) (to_int64 low)
let get_int64_le s i = halves (uint32_le s (i + 4)) (uint32_le s i)
let get_int64_be s i = halves (uint32_be s i) (uint32_be s (i + 4))
let get_uint16_ne = get_uint16_le
let get_int16_ne = get_int16_le
let get_int32_ne = get_int32_le
let get_int64_ne = get_int64_le

(* Unicode *)

let decoded size code = Uchar.utf_decode size (Uchar.unsafe_of_int code)

let get_utf_8_uchar s i =
  (* Only the second byte's range depends on the first. *)
  let rec trail size k code low high =
    if k = size then decoded size code
    else
      let byte = if i + k < length s then get_uint8 s (i + k) else 0 in
      if byte < low || byte > high then Uchar.utf_decode_invalid k
      else trail size (k + 1) ((code lsl 6) lor (byte land 0x3f)) 0x80 0xbf
  in
  let lead = get_uint8 s i in
  if lead < 0x80 then decoded 1 lead
  else if lead < 0xc2 || lead > 0xf4 then Uchar.utf_decode_invalid 1
  else if lead < 0xe0 then trail 2 1 (lead land 0x1f) 0x80 0xbf
  else if lead < 0xf0 then trail 3 1 (lead land 0xf) (if lead = 0xe0 then 0xa0 else 0x80) (if lead = 0xed then 0x9f else 0xbf)
  else trail 4 1 (lead land 7) (if lead = 0xf0 then 0x90 else 0x80) (if lead = 0xf4 then 0x8f else 0xbf)

let get_utf_16 unit_at s i =
  let left = length s - i in
  if i < 0 || left <= 0 then invalid_arg "index out of bounds"
  else if left = 1 then Uchar.utf_decode_invalid 1
  else
    let high = unit_at s i in
    if high land 0xf800 <> 0xd800 then decoded 2 high
    else if high >= 0xdc00 then Uchar.utf_decode_invalid 2
    else if left < 4 then Uchar.utf_decode_invalid left
    else
      let low = unit_at s (i + 2) in
      if low land 0xfc00 <> 0xdc00 then Uchar.utf_decode_invalid 2
      else decoded 4 (0x10000 + ((high land 0x3ff) lsl 10) + (low land 0x3ff))

let get_utf_16be_uchar s i = get_utf_16 get_uint16_be s i
let get_utf_16le_uchar s i = get_utf_16 get_uint16_le s i

let rec valid decode s i =
  i = length s || let d = decode s i in Uchar.utf_decode_is_valid d && valid decode s (i + Uchar.utf_decode_length d)

let is_valid_utf_8 s = valid get_utf_8_uchar s 0
let is_valid_utf_16be s = valid get_utf_16be_uchar s 0
let is_valid_utf_16le s = valid get_utf_16le_uchar s 0
