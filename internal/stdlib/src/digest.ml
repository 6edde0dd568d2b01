module type S = sig
  type t = string
  val hash_length : int
  val compare : t -> t -> int
  val equal : t -> t -> bool
  val string : string -> t
  val bytes : bytes -> t
  val substring : string -> int -> int -> t
  val subbytes : bytes -> int -> int -> t
  val channel : in_channel -> int -> t
  val file : string -> t
  val output : out_channel -> t -> unit
  val input : in_channel -> t
  val to_hex : t -> string
  val of_hex : string -> t
end

module MD5 = struct
  type t = string

  external md5 : string -> int -> int -> t = "caml_md5_string"
  external format_int : string -> int -> string = "caml_format_int"

  let hash_length = 16
  let compare = String.compare
  let equal = String.equal
  let string s = md5 s 0 (String.length s)
  let bytes b = string (Bytes.unsafe_to_string b)
  let substring s pos len = if pos < 0 || len < 0 || pos > String.length s - len then invalid_arg "Digest.substring" else md5 s pos len
  let subbytes b pos len = substring (Bytes.unsafe_to_string b) pos len
  let channel ic len = string (if len < 0 then In_channel.input_all ic else really_input_string ic len)
  let file path = In_channel.with_open_bin path (fun ic -> channel ic (-1))
  let output = output_string
  let input ic = really_input_string ic hash_length

  let to_hex d =
    if String.length d <> hash_length then invalid_arg "Digest.to_hex";
    String.fold_left (fun hex c -> hex ^ format_int "%02x" (int_of_char c)) "" d

  let of_hex s =
    let is_hex = function '0' .. '9' | 'a' .. 'f' | 'A' .. 'F' -> true | _ -> false in
    if String.length s <> 2 * hash_length then invalid_arg "Digest.from_hex";
    if not (String.for_all is_hex s) then invalid_arg "Digest.of_hex";
    String.init hash_length (fun i -> char_of_int (int_of_string ("0x" ^ String.sub s (2 * i) 2)))
end

include MD5

let from_hex = of_hex
