type t = int32

external neg : int32 -> int32 = "%int32_neg"
external add : int32 -> int32 -> int32 = "%int32_add"
external sub : int32 -> int32 -> int32 = "%int32_sub"
external mul : int32 -> int32 -> int32 = "%int32_mul"
external div : int32 -> int32 -> int32 = "%int32_div"
external rem : int32 -> int32 -> int32 = "%int32_mod"
external logand : int32 -> int32 -> int32 = "%int32_and"
external logor : int32 -> int32 -> int32 = "%int32_or"
external logxor : int32 -> int32 -> int32 = "%int32_xor"
external shift_left : int32 -> int -> int32 = "%int32_lsl"
external shift_right : int32 -> int -> int32 = "%int32_asr"
external shift_right_logical : int32 -> int -> int32 = "%int32_lsr"
external of_int : int -> int32 = "%int32_of_int"
external to_int : int32 -> int = "%int32_to_int"
external of_float : float -> int32 = "caml_int32_of_float"
external to_float : int32 -> float = "caml_int32_to_float"
external of_string : string -> int32 = "caml_int32_of_string"
external bits_of_float : float -> int32 = "caml_int32_bits_of_float"
external float_of_bits : int32 -> float = "caml_int32_float_of_bits"
external format : string -> t -> string = "caml_int32_format"
external hash_param : int -> int -> int -> 'a -> int = "caml_hash"

let zero = 0l
let one = 1l
let minus_one = -1l
let max_int = 0x7fff_ffffl
let min_int = 0x8000_0000l
let succ n = add n one
let pred n = sub n one
let abs n = if n < zero then neg n else n
let lognot n = logxor n minus_one
let to_string n = format "%d" n
let of_string_opt s = try Some (of_string s) with Failure _ -> None
let min (a : t) b = if a <= b then a else b
let max (a : t) b = if a >= b then a else b
let equal (a : t) b = a = b
let compare (a : t) b = compare a b
let seeded_hash seed (x : t) = hash_param 10 100 seed x
let hash x = seeded_hash 0 x
let unsigned_compare a b = compare (logxor a min_int) (logxor b min_int)
let unsigned n = to_int n land 0xffff_ffff
let unsigned_to_int n = Some (unsigned n)
let unsigned_div a b = of_int (unsigned a / unsigned b)
let unsigned_rem a b = sub a (mul (unsigned_div a b) b)
