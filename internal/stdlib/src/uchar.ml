type t = int

(* Bit 27 says whether it is valid, bits 24 to 26 hold the length, and the rest the character. *)
type utf_decode = int

external format_int : string -> int -> string = "caml_format_int"
external unsafe_to_char : int -> char = "%identity"
external hash_param : int -> int -> int -> 'a -> int = "caml_hash"

let min = 0
let max = 0x10ffff
let bom = 0xfeff
let rep = 0xfffd
let succ u = if u = max then invalid_arg "U+10FFFF has no successor" else if u = 0xd7ff then 0xe000 else u + 1
let pred u = if u = min then invalid_arg "U+0000 has no predecessor" else if u = 0xe000 then 0xd7ff else u - 1
let is_valid n = 0 <= n && n <= max && (n < 0xd800 || n > 0xdfff)
let of_int n = if is_valid n then n else invalid_arg (format_int "%X" n ^ " is not a Unicode scalar value")
let unsafe_of_int n = n
let to_int u = u
let is_char u = u < 256
let of_char = int_of_char
let to_char u = if is_char u then unsafe_to_char u else invalid_arg ("U+" ^ format_int "%04X" u ^ " is not a latin1 character")
let equal (a : t) b = a = b
let compare (a : t) b = compare a b
let seeded_hash seed (u : t) = hash_param 10 100 seed u
let hash u = seeded_hash 0 u
let utf_decode length u = (1 lsl 27) lor (length lsl 24) lor u
let utf_decode_invalid length = (length lsl 24) lor rep
let utf_decode_is_valid d = d lsr 27 = 1
let utf_decode_length d = (d lsr 24) land 7
let utf_decode_uchar d = d land 0xffffff
let utf_8_byte_length u = if u < 0x80 then 1 else if u < 0x800 then 2 else if u < 0x10000 then 3 else 4
let utf_16_byte_length u = if u < 0x10000 then 2 else 4
