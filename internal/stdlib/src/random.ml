external random_seed : unit -> int array = "caml_sys_random_seed"
external md5 : bytes -> int -> int -> string = "caml_md5_string"

module State = struct
  (* An L64X128 generator: the little-endian words a, s, x0 and x1. *)
  type t = bytes

  external next : t -> int64 = "caml_lxm_next"

  let of_words words =
    let t = Bytes.of_string words in
    let or_else offset n = if Bytes.get_int64_le t offset = 0L then Bytes.set_uint8 t offset n in
    Bytes.set_uint8 t 0 (Bytes.get_uint8 t 0 lor 1);
    or_else 16 1;
    or_else 24 2;
    t

  let make seed =
    let size = 8 * Array.length seed in
    let b = Bytes.create (size + 1) in
    Array.iteri (fun i n -> Bytes.set_int64_le b (8 * i) (Int64.of_int n)) seed;
    let digest mark = Bytes.set_uint8 b size mark; md5 b 0 (size + 1) in
    of_words (digest 1 ^ digest 2)

  let make_self_init () = make (random_seed ())
  let copy = Bytes.copy

  let split t =
    let b = Bytes.create 32 in
    for i = 0 to 3 do Bytes.set_int64_le b (8 * i) (next t) done;
    of_words (Bytes.unsafe_to_string b)

  let to_binary_string t = "lxm1:" ^ Bytes.to_string t

  let of_binary_string s =
    if String.length s = 37 && String.starts_with ~prefix:"lxm1:" s then of_words (String.sub s 5 32)
    else failwith "Random.State.of_binary_string: expected a format compatible with OCaml 5.3.0"

  let bits64 t = next t
  let bits32 t = Int64.to_int32 (next t)
  let nativebits t = Int64.to_nativeint (next t)
  let word t = Int64.to_int (next t)
  let bits t = word t land 0x3fff_ffff
  let bool t = next t < 0L

  let rec float t bound =
    match Int64.to_int (Int64.shift_right_logical (next t) 11) with 0 -> float t bound | n -> float_of_int n *. 0x1p-53 *. bound

  (* Draws under [mask] until one falls outside the last, partial multiple of [bound]. *)
  let rec below draw t bound mask =
    let r = draw t land mask in
    let n = r mod bound in
    if r - n > mask - bound + 1 then below draw t bound mask else n

  let rec within draw t low high = let r = draw t in if low <= r && r <= high then r else within draw t low high
  let mask_for n = if n <= 0x3fff_ffff then 0x3fff_ffff else if n <= 0x7fff_ffff then 0x7fff_ffff else max_int
  let int t bound = if bound <= 0 || bound > 0x3fff_ffff then invalid_arg "Random.int" else below word t bound 0x3fff_ffff
  let full_int t bound = if bound <= 0 then invalid_arg "Random.full_int" else below word t bound (mask_for bound)

  let int_in_range t ~min ~max =
    if min > max then invalid_arg "Random.int_in_range";
    let mask = mask_for (Stdlib.max max (lnot min)) and span = max - min + 1 in
    let signed t = let r = word t in if r land (mask + 1) = 0 then r land mask else r lor lnot mask in
    if 0 < span && span <= mask then min + below word t span mask else within signed t min max

  let below32 t bound = Int32.of_int (below (fun t -> word t lsr 1) t (Int32.to_int bound) 0x7fff_ffff)
  let int32 t bound = if bound <= 0l then invalid_arg "Random.int32" else below32 t bound

  let int32_in_range t ~min ~max =
    if min > max then invalid_arg "Random.int32_in_range";
    let span = Int32.succ (Int32.sub max min) in
    if span > 0l then Int32.add min (below32 t span) else within bits32 t min max

  let rec below64 t bound =
    let r = Int64.shift_right_logical (next t) 1 in
    let n = Int64.rem r bound in
    if Int64.sub r n > Int64.succ (Int64.sub Int64.max_int bound) then below64 t bound else n

  let int64 t bound = if bound <= 0L then invalid_arg "Random.int64" else below64 t bound

  let int64_in_range t ~min ~max =
    if min > max then invalid_arg "Random.int64_in_range";
    let span = Int64.succ (Int64.sub max min) in
    if span > 0L then Int64.add min (below64 t span) else within bits64 t min max

  let nativeint t bound = Int64.to_nativeint (int64 t (Int64.of_nativeint bound))

  let nativeint_in_range t ~min ~max =
    Int64.to_nativeint (int64_in_range t ~min:(Int64.of_nativeint min) ~max:(Int64.of_nativeint max))
end

let current = State.make [| 314159265 |]
let get_state () = State.copy current
let set_state t = Bytes.blit t 0 current 0 32
let full_init seed = set_state (State.make seed)
let init n = full_init [| n |]
let self_init () = full_init (random_seed ())
let bits () = State.bits current
let bool () = State.bool current
let bits32 () = State.bits32 current
let bits64 () = State.bits64 current
let nativebits () = State.nativebits current
let split () = State.split current
let int bound = State.int current bound
let full_int bound = State.full_int current bound
let int32 bound = State.int32 current bound
let int64 bound = State.int64 current bound
let nativeint bound = State.nativeint current bound
let float bound = State.float current bound
let int_in_range ~min ~max = State.int_in_range current ~min ~max
let int32_in_range ~min ~max = State.int32_in_range current ~min ~max
let int64_in_range ~min ~max = State.int64_in_range current ~min ~max
let nativeint_in_range ~min ~max = State.nativeint_in_range current ~min ~max
