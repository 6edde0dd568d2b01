(* The primitives that read, write and swap the bytes of a number. *)
external get16 : string -> int -> int = "%caml_string_get16"
external get32 : bytes -> int -> int32 = "%caml_bytes_get32"
external get64 : string -> int -> int64 = "%caml_string_get64u"
external set16 : bytes -> int -> int -> unit = "%caml_bytes_set16"
external set32 : bytes -> int -> int32 -> unit = "%caml_bytes_set32u"
external set64 : bytes -> int -> int64 -> unit = "%caml_bytes_set64"
external swap16 : int -> int = "%bswap16"
external swap32 : int32 -> int32 = "%bswap_int32"
external swap64 : int64 -> int64 = "%bswap_int64"
external swap_native : nativeint -> nativeint = "%bswap_native"
let hide = Sys.opaque_identity
let attempt f = try f () with Invalid_argument s -> print_endline s
let s = "\001\130\003\244\005\006\007\248\255"
let () =
  Printf.printf "%x %lx %Lx\n" (get16 s 7) (get32 (Bytes.of_string s) 0) (get64 s 1);
  List.iter (fun i -> attempt (fun () -> Printf.printf "%x\n" (get16 s i))) [ -1; 0; 8; max_int; min_int ];
  let b = Bytes.make 15 '.' in
  set16 b 0 (hide (-2)); set32 b 2 (hide (-0x1020304l)); set64 b 6 (hide 0x8102030405060708L);
  attempt (fun () -> set64 b 8 0L);
  print_endline (String.escaped (Bytes.to_string b));
  Printf.printf "%x %lx %Lx %nx\n" (swap16 (hide 0x12f3f4)) (swap32 (hide 0x010203f4l)) (swap64 (hide 0x01020304050607f8L)) (swap_native (-2n));
  let a = Array.Floatarray.create 2 in
  Array.Floatarray.(set a 0 1.5; unsafe_set a 1 2.; print_float (get a 0 +. unsafe_get a 1 +. float (length a)));
  attempt (fun () -> Array.Floatarray.set a 2 0.)
