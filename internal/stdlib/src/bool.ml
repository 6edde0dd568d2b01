type t = bool = false | true

external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external hash_param : int -> int -> int -> 'a -> int = "caml_hash"

let not b = not b
let to_int b = if b then 1 else 0
let to_float b = if b then 1. else 0.
let to_string = string_of_bool
let equal (a : t) b = a = b
let compare (a : t) b = compare a b
let seeded_hash seed (x : t) = hash_param 10 100 seed x
let hash x = seeded_hash 0 x
