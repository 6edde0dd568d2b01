let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)

open Printf

let () =
  List.iter (fun n -> printf "%d|%5i|%-5d|%05d|%+d|% d|%.3d|%8.3d|%#d|%u|%x|%#X|%#08x|%#.4x|%#o|%*d|%0*d|%.*d\n" n n n n n n n n n n n n n n n (-4) n 6 n 4 n)
    [ 0; 42; -42; 1234567; min_int ];
  printf "%ld %lx %Lu %#Ld %nd %5Lo\n" (-1l) (-1l) (-1L) (-123456L) 3n 8L;
  List.iter (fun x -> printf "%f|%.0f|%9.2f|%-9.1f|%09.2f|%+.1e|%E|%g|%G|%F|%.3F|%+F|%#F|%h|%.2H|%*.*f\n" x x x x x x x x x x x x x x x 7 1 x)
    [ 0.; -0.; 2.5; -1234.5678; 1e21; 1e-7; 3.; infinity; neg_infinity; nan ];
  printf "%s|%5s|%-5s|%*s|%S|%8S|%c|%C|%C|%b|%6B|%%|%@|%,%!\n" "a" "b" "c" 3 "d" "e\"\n'" "f" 'g' '\'' '\200' true false;
  printf "@[<v %d>@ @,@;<1 2>@]@.@?@@@%%@<3>@{<a>@}@x@\n" 2;
  printf "%a %t\n" (fun oc -> fprintf oc "<%d>") 1 (fun oc -> output_string oc "t");
  print_endline (sprintf "%a %t" (fun () -> sprintf "<%d>") 1 (fun () -> "t"));
  printf "%(%d%s%)|%{%d%s%a%}\n" "<%3d %S>" 1 "a" "%x%s%a";
  printf ("%d" ^^ " %s\n") 1 (string_of_format ("%d" ^^ "x"));
  let partial = printf "nothing is printed %s %s %d %d %d\n" "until" in
  print_endline "partial";
  partial "the last" 1 2 3; partial "and again" 4 5 6;
  let tag = sprintf "%s=%d" "x" in
  print_endline (tag 1 ^ tag 2);
  let b = Buffer.create 1 in
  kbprintf (fun b -> bprintf b "%a" Buffer.add_string) b "%d" 1 "!";
  ifprintf stdout "%d %a" 1 (fun _ _ -> assert false) ();
  ikfprintf (fun b -> print_endline (Buffer.contents b)) b "%*d" 1 2;
  show "ksprintf" (fun () -> ksprintf failwith "%d%s" 1 "a")
