(* Strings and bytes around word boundaries, and format strings. *)
let attempt f = print_endline (try f () with Invalid_argument s | Failure s -> s)
let () =
  for n = 0 to 17 do
    let s = String.init n (fun i -> Char.chr (97 + i)) in
    Printf.printf "%d %s %b %d %d\n" (String.length s) s (s = String.sub (s ^ "\000") 0 n) (compare s (s ^ "\000")) (Hashtbl.hash s);
    assert (try ignore s.[n]; false with Invalid_argument _ -> true)
  done;
  Printf.printf "%S %S %C %d\n" "\x41\o101\065\u{e9}\t\
                                 joined" {x|a\n"|x} '\'' (Char.code "\255".[0]);
  let b = Bytes.make 12 '\000' in
  Bytes.set_int64_le b 1 0x8877665544332211L; Bytes.set_int16_be b 10 (-2);
  Printf.printf "%lx %lx %d %d %d %Lx\n" (Bytes.get_int32_le b 5) (Bytes.get_int32_be b 1) (Bytes.get_int8 b 8)
    (Bytes.get_uint16_le b 7) (Bytes.get_int16_be b 10) (Bytes.get_int64_be b 4);
  attempt (fun () -> Int64.to_string (Bytes.get_int64_le b 5));
  attempt (fun () -> String.sub "abc" 2 2);
  attempt (fun () -> string_of_int (int_of_string "1x"));
  attempt (fun () -> let b = Bytes.of_string "abcdefghij" in Bytes.blit b 0 b 2 8; Bytes.to_string b);
  let buffer = Buffer.create 1 in
  for i = 1 to 30 do Printf.bprintf buffer "%d," i done;
  attempt (fun () -> String.concat "|" (String.split_on_char ',' (Buffer.contents buffer)));
  Printf.printf "[%5s][%-5s][%*d][%.*f][% d][%#x][%B][%%][%a][%t]\n%!" "a" "b" 4 7 2 3.14159 5 255 true
    output_string "printer" (fun out -> output_char out 't');
  let later = Printf.printf "late %d %s\n" 1 in
  print_string "early "; later "a"; later "b";
  Printf.ksprintf print_endline ("%d" ^^ "-%(%s%)") 1 "<%s>" "inner";
  Printf.ifprintf stdout "%d" 1;
  Format.printf "@[<v 2>box@,@[<hov>%a@]@]@." (Format.pp_print_list ~pp_sep:Format.pp_print_space Format.pp_print_int) (List.init 40 Fun.id)
let () = Printf.printf "%b %b\n" ("a" = "sixteen_letters_") ("sixteen_letters_" <> "")
