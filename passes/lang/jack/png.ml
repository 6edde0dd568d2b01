(* Black and white pictures as PNG files, with no compression. *)

let big_endian n = String.init 4 (fun i -> Char.chr ((n lsr (24 - (8 * i))) land 0xFF))

let crc text =
  let sum = ref 0xFFFFFFFF in
  String.iter
    (fun c ->
       sum := !sum lxor Char.code c;
       for _ = 1 to 8 do
         sum := (!sum lsr 1) lxor if !sum land 1 = 1 then 0xEDB88320 else 0
       done)
    text;
  !sum lxor 0xFFFFFFFF

let adler text =
  let low = ref 1 and high = ref 0 in
  String.iter
    (fun c ->
       low := (!low + Char.code c) mod 65521;
       high := (!high + !low) mod 65521)
    text;
  (!high lsl 16) lor !low

let chunk kind data = big_endian (String.length data) ^ kind ^ data ^ big_endian (crc (kind ^ data))

(* A zlib stream of one stored block, which holds at most 65,535 bytes. *)
let zlib data =
  let short n = String.init 2 (fun i -> Char.chr ((n lsr (8 * i)) land 0xFF)) in
  let length = String.length data in
  "\x78\x01\x01" ^ short length ^ short (lnot length) ^ data ^ big_endian (adler data)

(* The width is a multiple of 8. Each row starts with the byte of its filter, 0. *)
let of_pixels width height is_black =
  let stride = (width / 8) + 1 in
  let byte i =
    let y = i / stride and column = (i mod stride) - 1 in
    let bits = ref 0 in
    if column >= 0 then
      for x = 8 * column to (8 * column) + 7 do
        bits := (2 * !bits) + if is_black x y then 0 else 1
      done;
    Char.chr !bits
  in
  "\x89PNG\r\n\x1A\n"
  ^ chunk "IHDR" (big_endian width ^ big_endian height ^ "\001\000\000\000\000")
  ^ chunk "IDAT" (zlib (String.init (stride * height) byte))
  ^ chunk "IEND" ""
