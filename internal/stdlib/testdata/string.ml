let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let ints l = "[" ^ String.concat ";" (List.map string_of_int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ string_of_int n
let seed = ref 7
let rand n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 8) mod n

let str name f = show name (fun () -> String.escaped (f ()))
let int name f = show name (fun () -> string_of_int (f ()))
let bool name f = show name (fun () -> string_of_bool (f ()))
let bytes name f = str name (fun () -> Bytes.to_string (f ()))

let () =
  [ ""; " \t a,b,,C\"'\\\200\n" ] |> List.iter (fun s ->
    let open String in
    List.iter (fun f -> str "map" (fun () -> f s)) [ trim; escaped; uppercase_ascii; lowercase_ascii; capitalize_ascii; cat "x"; (fun s -> of_seq (to_seq s)) ];
    str "split" (fun () -> concat "|" (split_on_char ',' s));
    bool "affixes" (fun () -> starts_with ~prefix:" \t" s && ends_with ~suffix:"\n" s);
    int "index" (fun () -> (100 * index s ',') + rindex s ',');
    [ -2; -1; 0; 5; length s; length s + 1 ] |> List.iter (fun i ->
      int "index_from" (fun () -> index_from s i ','); int "rindex_from" (fun () -> rindex_from s i ',');
      show "index_from_opt" (fun () -> opt (index_from_opt s i ',')); show "rindex_from_opt" (fun () -> opt (rindex_from_opt s i ','));
      bool "contains_from" (fun () -> contains_from s i 'a'); bool "rcontains_from" (fun () -> rcontains_from s i 'a');
      str "sub" (fun () -> sub s i 2);
      let changed name f = bytes name (fun () -> let b = Bytes.of_string s in f b; b) in
      changed "fill" (fun b -> Bytes.fill b i 2 '*'); changed "blit" (fun b -> Bytes.blit b 0 b i 4); changed "blit_string" (fun b -> blit "xy" 0 b i 2);
      changed "set_int16" (fun b -> Bytes.set_int16_be b i (-2)); changed "set_int32" (fun b -> Bytes.set_int32_le b i 0x81020304l);
      changed "set_int64" (fun b -> Bytes.set_int64_be b i 0x8102030405060708L);
      changed "set_utf_8" (fun b -> print_int (Bytes.set_utf_8_uchar b i (Uchar.of_int 0x20ac)));
      changed "set_utf_16" (fun b -> print_int (Bytes.set_utf_16le_uchar b i (Uchar.of_int 0x1f600)));
      show "get" (fun () -> ints [ get_int8 s i; get_int16_le s i; get_uint16_be s i; Int32.to_int (get_int32_be s i) ] ^ Int64.to_string (get_int64_le s i))));
  bytes "extend" (fun () -> Bytes.extend (Bytes.of_string "abcd") (-1) (-1));
  bytes "extend" (fun () -> Bytes.extend (Bytes.of_string "abcd") max_int 1);
  str "make" (fun () -> String.make (-1) 'a');
  let edges = "\x00\x7f\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xd8\xdb\xdc\xdf\xe0\xed\xef\xf0\xf4\xf5" in
  String.[ (get_utf_8_uchar, is_valid_utf_8); (get_utf_16be_uchar, is_valid_utf_16be); (get_utf_16le_uchar, is_valid_utf_16le) ]
  |> List.iter (fun (decode, valid) ->
    let sum = ref 0 in
    for _ = 1 to 20000 do
      let s = String.init (1 + rand 4) (fun _ -> edges.[rand 20]) in
      let d = decode s 0 in
      sum := Hashtbl.hash (!sum, valid s, Uchar.utf_decode_is_valid d, Uchar.utf_decode_length d, Uchar.to_int (Uchar.utf_decode_uchar d))
    done;
    int "decode" (fun () -> !sum));
  List.iter (fun f -> int "uchar" (fun () -> Uchar.to_int (f ())))
    Uchar.[ (fun () -> succ max); (fun () -> pred min); (fun () -> of_int 0xd800); (fun () -> succ (of_int 0xd7ff)); (fun () -> of_char (to_char bom)) ];
  str "chars" (fun () -> String.concat "" (List.init 256 (fun i -> Char.escaped (Char.uppercase_ascii (Char.chr i)))));
  int "chr" (fun () -> Char.code (Char.chr 256));
  let buffer name f = str name (fun () -> let b = Buffer.create 1 in Buffer.add_string b "abc"; f b; Buffer.contents b) in
  let open Buffer in
  buffer "self" (fun b -> add_buffer b b; add_char b (nth b 1); truncate b 5; add_string b (sub b 1 2));
  buffer "numbers" (fun b -> add_int8 b (-1); add_uint16_be b 258; add_int32_le b 7l; add_int64_be b (-9L));
  buffer "unicode" (fun b -> List.iter (fun n -> let u = Uchar.of_int n in add_utf_8_uchar b u; add_utf_16be_uchar b u) [ 65; 0xe9; 0x20ac; 0x10ffff ]);
  List.iter (buffer "bad")
    [ (fun b -> truncate b 4); (fun b -> ignore (nth b 3)); (fun b -> ignore (sub b 2 2)); (fun b -> add_substring b "x" 1 1);
      (fun b -> add_subbytes b Bytes.empty 0 1); (fun b -> blit b 0 Bytes.empty 0 1); (fun b -> add_channel b stdin (-1)); reset ];
  List.iter (fun s -> buffer s (fun b -> add_substitute b String.uppercase_ascii s))
    [ "$a $(b c) ${d{e}}f"; "\\$a \\\\$b \\x\\"; "$"; "$ $$a"; "$(a"; "${a $b" ];
  List.iter (fun s -> str "digest" (fun () -> Digest.to_hex (Digest.of_hex (Digest.to_hex (Digest.string s))))) [ ""; "graft" ];
  List.iter (fun s -> str "of_hex" (fun () -> Digest.of_hex s)) [ "00"; String.make 32 'z' ];
  str "labels" (fun () -> StdLabels.(String.concat ~sep:"," (List.map [ 0; 1 ] ~f:(fun pos -> String.sub "abc" ~len:2 ~pos))))
