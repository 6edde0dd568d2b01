type t = char

external code : char -> int = "%identity"
external unsafe_chr : int -> char = "%identity"
external create : int -> bytes = "caml_create_bytes"
external put : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external freeze : bytes -> string = "%bytes_to_string"
external format_int : string -> int -> string = "caml_format_int"
external hash_param : int -> int -> int -> 'a -> int = "caml_hash"

let chr n = if n land -256 = 0 then unsafe_chr n else invalid_arg "Char.chr"

let escaped = function
  | '\\' -> "\\\\"
  | '\'' -> "\\'"
  | '\n' -> "\\n"
  | '\t' -> "\\t"
  | '\r' -> "\\r"
  | '\b' -> "\\b"
  | ' ' .. '~' as c -> let b = create 1 in put b 0 c; freeze b
  | c -> "\\" ^ format_int "%03d" (code c)

let lowercase_ascii c = if 'A' <= c && c <= 'Z' then unsafe_chr (code c + 32) else c
let uppercase_ascii c = if 'a' <= c && c <= 'z' then unsafe_chr (code c - 32) else c
let compare a b = code a - code b
let equal (a : t) b = a = b
let seeded_hash seed (c : t) = hash_param 10 100 seed c
let hash c = seeded_hash 0 c
