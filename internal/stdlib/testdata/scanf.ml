let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)

open Scanf

let each inputs f = List.iter (fun s -> show (String.escaped s) (fun () -> String.escaped (f s))) inputs

let () =
  each [ "12 ab"; "-1_0\n\tx y"; "x"; ""; "99999999999999999999 a"; "-" ] (fun s -> sscanf s "%d %s" (Printf.sprintf "%d,%s"));
  each [ "0x1f ff 17 123"; "0b11 A 7 9"; "010 g"; "0 1 8" ] (fun s -> sscanf s "%i %x %o %2Lu" (Printf.sprintf "%d,%d,%d,%Ld"));
  each [ "1.5"; "-2e3x"; ".5"; "7"; "e"; "0x1.8p1"; "1e" ] (fun s -> sscanf s "%f" string_of_float);
  each [ "1.5"; "7"; "0x1.8p1" ] (fun s -> sscanf s "%F" string_of_float);
  each [ "\"a\\n\\065\\x41\" '\\t' true"; "\"a"; "\"\\q\""; "\"\" 'a' maybe" ] (fun s -> sscanf s "%S %C %B" (Printf.sprintf "%s,%c,%b"));
  each [ "key=some value;rest"; "=;"; "key:" ] (fun s -> sscanf s "%[a-z]=%s@;%n%_s%!" (Printf.sprintf "%s,%s,%d"));
  each [ "a\r\nbc"; "ab" ] (fun s -> sscanf s "%c\n%0c%c" (Printf.sprintf "%c%c%c"));
  each [ "(1,2)"; "(1;2)" ] (fun s -> Option.value ~default:"none" (sscanf_opt s "(%r,%d)" (fun t -> bscanf t "%d" succ) (Printf.sprintf "%d,%d")));
  each [ "x" ] (fun s -> ksscanf s (fun _ e -> Printexc.to_string e) "%d" string_of_int);
  each [ "a\\tb"; "a\"b" ] unescaped
