(* Whatever only reads is String's function, on the same memory. *)

type t = bytes

external length : bytes -> int = "%bytes_length"
external get : bytes -> int -> char = "%bytes_safe_get"
external set : bytes -> int -> char -> unit = "%bytes_safe_set"
external create : int -> bytes = "caml_create_bytes"
external unsafe_get : bytes -> int -> char = "%bytes_unsafe_get"
external unsafe_set : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external unsafe_blit : bytes -> int -> bytes -> int -> int -> unit = "caml_blit_bytes"
external unsafe_blit_string : string -> int -> bytes -> int -> int -> unit = "caml_blit_string"
external unsafe_fill : bytes -> int -> int -> char -> unit = "caml_fill_bytes"
external unsafe_to_string : bytes -> string = "%bytes_to_string"
external unsafe_of_string : string -> bytes = "%bytes_of_string"
external view : bytes -> string = "%bytes_to_string"
external thaw : string -> bytes = "%bytes_of_string"
external view_all : bytes list -> string list = "%identity"
external thaw_all : string list -> bytes list = "%identity"

let empty = thaw ""
let outside b pos len = pos < 0 || len < 0 || pos > length b - len
let make n c = thaw (String.make n c)
let init n f = thaw (String.init n f)
let of_string = String.to_bytes
let to_string = String.of_bytes
let copy b = of_string (view b)
let sub_string b pos len = String.sub (view b) pos len
let sub b pos len = thaw (sub_string b pos len)
let fill b pos len c = if outside b pos len then invalid_arg "String.fill / Bytes.fill" else unsafe_fill b pos len c
let blit_string = String.blit

let blit src from dst pos len =
  if outside src from len || outside dst pos len then invalid_arg "Bytes.blit" else unsafe_blit src from dst pos len

let extend b left right =
  let add x y = let sum = x + y in if (x lxor sum) land (y lxor sum) < 0 then invalid_arg "Bytes.extend" else sum in
  let wider = create (add (add (length b) left) right) in
  let from = max 0 (-left) and pos = max 0 left in
  let len = min (length b - from) (length wider - pos) in
  if len > 0 then unsafe_blit b from wider pos len;
  wider

let concat sep parts = thaw (String.concat (view sep) (view_all parts))
let cat a b = thaw (view a ^ view b)
let split_on_char sep b = thaw_all (String.split_on_char sep (view b))
let map f b = thaw (String.map f (view b))
let mapi f b = thaw (String.mapi f (view b))
let trim b = of_string (String.trim (view b))
let unsafe_escape b = thaw (String.escaped (view b))
let escaped b = unsafe_escape (copy b)
let of_seq chars = thaw (String.of_seq chars)
let equal a b = String.equal (view a) (view b)
let compare a b = String.compare (view a) (view b)
let starts_with ~prefix b = String.starts_with ~prefix:(view prefix) (view b)
let ends_with ~suffix b = String.ends_with ~suffix:(view suffix) (view b)
let fold_left f acc b = String.fold_left f acc (view b)
let fold_right f b acc = String.fold_right f (view b) acc
let uppercase_ascii b = thaw (String.uppercase_ascii (view b))
let lowercase_ascii b = thaw (String.lowercase_ascii (view b))
let capitalize_ascii b = thaw (String.capitalize_ascii (view b))
let uncapitalize_ascii b = thaw (String.uncapitalize_ascii (view b))
let iter f b = String.iter f (view b)
let iteri f b = String.iteri f (view b)
let for_all f b = String.for_all f (view b)
let exists f b = String.exists f (view b)
let index b c = String.index (view b) c
let index_opt b c = String.index_opt (view b) c
let rindex b c = String.rindex (view b) c
let rindex_opt b c = String.rindex_opt (view b) c
let contains b c = String.contains (view b) c
let index_from b i c = String.index_from (view b) i c
let index_from_opt b i c = String.index_from_opt (view b) i c
let rindex_from b i c = String.rindex_from (view b) i c
let rindex_from_opt b i c = String.rindex_from_opt (view b) i c
let contains_from b i c = String.contains_from (view b) i c
let rcontains_from b i c = String.rcontains_from (view b) i c
let to_seq b = String.to_seq (view b)
let to_seqi b = String.to_seqi (view b)
let is_valid_utf_8 b = String.is_valid_utf_8 (view b)
let is_valid_utf_16be b = String.is_valid_utf_16be (view b)
let is_valid_utf_16le b = String.is_valid_utf_16le (view b)
let get_int8 b i = String.get_int8 (view b) i
let get_uint8 b i = String.get_uint8 (view b) i
let get_uint16_ne b i = String.get_uint16_ne (view b) i
let get_uint16_le b i = String.get_uint16_le (view b) i
let get_uint16_be b i = String.get_uint16_be (view b) i
let get_int16_ne b i = String.get_int16_ne (view b) i
let get_int16_le b i = String.get_int16_le (view b) i
let get_int16_be b i = String.get_int16_be (view b) i
let get_int32_ne b i = String.get_int32_ne (view b) i
let get_int32_le b i = String.get_int32_le (view b) i
let get_int32_be b i = String.get_int32_be (view b) i
let get_int64_ne b i = String.get_int64_ne (view b) i
let get_int64_le b i = String.get_int64_le (view b) i
let get_int64_be b i = String.get_int64_be (view b) i
let get_utf_8_uchar b i = String.get_utf_8_uchar (view b) i
let get_utf_16be_uchar b i = String.get_utf_16be_uchar (view b) i
let get_utf_16le_uchar b i = String.get_utf_16le_uchar (view b) i

(* Binary integers. Every target is little-endian. *)

external unsafe_chr : int -> char = "%identity"
external of_int32 : int32 -> int = "%int32_to_int"
external of_int64 : int64 -> int = "%int64_to_int"
external shift64 : int64 -> int -> int64 = "%int64_lsr"

let check b i size = if outside b i size then invalid_arg "index out of bounds"
let put b i n = unsafe_set b i (unsafe_chr (n land 255))
let little size b i n = check b i size; for k = 0 to size - 1 do put b (i + k) (n asr (8 * k)) done
let big size b i n = check b i size; for k = 0 to size - 1 do put b (i + size - 1 - k) (n asr (8 * k)) done
let set_int8 b i n = set b i (unsafe_chr (n land 255))
let set_int16_le b i n = little 2 b i n
let set_int16_be b i n = big 2 b i n
let set_int32_le b i n = little 4 b i (of_int32 n)
let set_int32_be b i n = big 4 b i (of_int32 n)
let set_int64_le b i n = little 8 b i (of_int64 n); put b (i + 7) (of_int64 (shift64 n 56))
let set_int64_be b i n = big 8 b i (of_int64 n); put b i (of_int64 (shift64 n 56))
let set_uint8 = set_int8
let set_uint16_le = set_int16_le
let set_uint16_be = set_int16_be
let set_uint16_ne = set_int16_le
let set_int16_ne = set_int16_le
let set_int32_ne = set_int32_le
let set_int64_ne = set_int64_le

(* Unicode *)

let set_utf_8_uchar b i u =
  let size = Uchar.utf_8_byte_length u and code = Uchar.to_int u in
  if size = 1 then (set_int8 b i code; 1)
  else if i > length b - size then 0
  else begin
    set_int8 b i ((0xff00 lsr size) lor (code lsr (6 * (size - 1))));
    for k = 1 to size - 1 do put b (i + k) (0x80 lor ((code lsr (6 * (size - 1 - k))) land 0x3f)) done;
    size
  end

let set_utf_16 set_unit b i u =
  check b i 1;
  let size = Uchar.utf_16_byte_length u and code = Uchar.to_int u in
  if i > length b - size then 0
  else if size = 2 then (set_unit b i code; 2)
  else begin
    set_unit b i (0xd800 lor ((code - 0x10000) lsr 10));
    set_unit b (i + 2) (0xdc00 lor (code land 0x3ff));
    4
  end

let set_utf_16be_uchar b i u = set_utf_16 set_int16_be b i u
let set_utf_16le_uchar b i u = set_utf_16 set_int16_le b i u
