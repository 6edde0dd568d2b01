(* Tail calls of each arity: known, mutual and through a closure. They would
   overflow the stack if they kept their frames. *)
let rounds = 300_007
let digits l = String.concat " " (List.map string_of_int l)
let rec self1 n = if n = 0 then digits [] else self1 (n - 1)
let rec self2 n a = if n = 0 then digits [ a ] else self2 (n - 1) a
let rec self3 n a b = if n = 0 then digits [ a; b ] else self3 (n - 1) b a
let rec self4 n a b c = if n = 0 then digits [ a; b; c ] else self4 (n - 1) b c a
let rec self5 n a b c d = if n = 0 then digits [ a; b; c; d ] else self5 (n - 1) b c d a
let rec self6 n a b c d e = if n = 0 then digits [ a; b; c; d; e ] else self6 (n - 1) b c d e a
let rec self7 n a b c d e f = if n = 0 then digits [ a; b; c; d; e; f ] else self7 (n - 1) b c d e f a
let rec self8 n a b c d e f g = if n = 0 then digits [ a; b; c; d; e; f; g ] else self8 (n - 1) b c d e f g a
let rec self9 n a b c d e f g h = if n = 0 then digits [ a; b; c; d; e; f; g; h ] else self9 (n - 1) b c d e f g h a
let rec self10 n a b c d e f g h i = if n = 0 then digits [ a; b; c; d; e; f; g; h; i ] else self10 (n - 1) b c d e f g h i a
let rec self11 n a b c d e f g h i j = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j ] else self11 (n - 1) b c d e f g h i j a
let rec self12 n a b c d e f g h i j k = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k ] else self12 (n - 1) b c d e f g h i j k a
let rec self13 n a b c d e f g h i j k l = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l ] else self13 (n - 1) b c d e f g h i j k l a
let rec self14 n a b c d e f g h i j k l m = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l; m ] else self14 (n - 1) b c d e f g h i j k l m a
let rec self15 n a b c d e f g h i j k l m z = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l; m; z ] else self15 (n - 1) b c d e f g h i j k l m z a
let rec self16 n a b c d e f g h i j k l m z o = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l; m; z; o ] else self16 (n - 1) b c d e f g h i j k l m z o a
let rec self17 n a b c d e f g h i j k l m z o p = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l; m; z; o; p ] else self17 (n - 1) b c d e f g h i j k l m z o p a
let rec self18 n a b c d e f g h i j k l m z o p q = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l; m; z; o; p; q ] else self18 (n - 1) b c d e f g h i j k l m z o p q a
let rec self19 n a b c d e f g h i j k l m z o p q r = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l; m; z; o; p; q; r ] else self19 (n - 1) b c d e f g h i j k l m z o p q r a
let rec self20 n a b c d e f g h i j k l m z o p q r s = if n = 0 then digits [ a; b; c; d; e; f; g; h; i; j; k; l; m; z; o; p; q; r; s ] else self20 (n - 1) b c d e f g h i j k l m z o p q r s a
let () =
  print_endline (self1 rounds);
  print_endline (self2 rounds 1);
  print_endline (self3 rounds 1 2);
  print_endline (self4 rounds 1 2 3);
  print_endline (self5 rounds 1 2 3 4);
  print_endline (self6 rounds 1 2 3 4 5);
  print_endline (self7 rounds 1 2 3 4 5 6);
  print_endline (self8 rounds 1 2 3 4 5 6 7);
  print_endline (self9 rounds 1 2 3 4 5 6 7 8);
  print_endline (self10 rounds 1 2 3 4 5 6 7 8 9);
  print_endline (self11 rounds 1 2 3 4 5 6 7 8 9 10);
  print_endline (self12 rounds 1 2 3 4 5 6 7 8 9 10 11);
  print_endline (self13 rounds 1 2 3 4 5 6 7 8 9 10 11 12);
  print_endline (self14 rounds 1 2 3 4 5 6 7 8 9 10 11 12 13);
  print_endline (self15 rounds 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
  print_endline (self16 rounds 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
  print_endline (self17 rounds 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
  print_endline (self18 rounds 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17);
  print_endline (self19 rounds 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
  print_endline (self20 rounds 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19)
(* Each call has one more argument than its caller, and the last has one again. *)
let rec grow1 n = if n <= 0 then n else grow2 n 1
and grow2 n a = grow3 n 2 a
and grow3 n a b = grow4 n 3 a b
and grow4 n a b c = grow5 n 4 a b c
and grow5 n a b c d = grow6 n 5 a b c d
and grow6 n a b c d e = grow7 n 6 a b c d e
and grow7 n a b c d e f = grow8 n 7 a b c d e f
and grow8 n a b c d e f g = grow9 n 8 a b c d e f g
and grow9 n a b c d e f g h = grow10 n 9 a b c d e f g h
and grow10 n a b c d e f g h i = grow11 n 10 a b c d e f g h i
and grow11 n a b c d e f g h i j = grow12 n 11 a b c d e f g h i j
and grow12 n a b c d e f g h i j k = grow13 n 12 a b c d e f g h i j k
and grow13 n a b c d e f g h i j k l = grow14 n 13 a b c d e f g h i j k l
and grow14 n a b c d e f g h i j k l m = grow15 n 14 a b c d e f g h i j k l m
and grow15 n a b c d e f g h i j k l m z = grow16 n 15 a b c d e f g h i j k l m z
and grow16 n a b c d e f g h i j k l m z o = grow17 n 16 a b c d e f g h i j k l m z o
and grow17 n a b c d e f g h i j k l m z o p = grow18 n 17 a b c d e f g h i j k l m z o p
and grow18 n a b c d e f g h i j k l m z o p q = grow19 n 18 a b c d e f g h i j k l m z o p q
and grow19 n a b c d e f g h i j k l m z o p q r = grow20 n 19 a b c d e f g h i j k l m z o p q r
and grow20 n a b c d e f g h i j k l m z o p q r s = grow1 (n - (a + b + c + d + e + f + g + h + i + j + k + l + m + z + o + p + q + r + s) / 19)
let () = Printf.printf "%d\n" (grow1 (rounds + 3))
let rec narrow n x = if n = 0 then x else wide (n - 1) x 1. 2 3. 4 5. 6 7. 8 9. 10 11. 12 13. 14 15. 16 17. 18.
and wide n x a b c d e f g h i j k l m o p q r s =
  narrow n (x +. a +. c +. e +. g +. i +. k +. m +. p +. r +. s -. float (b + d + f + h + j + l + o + q))
let unknown = ref (fun _ _ _ _ _ _ _ _ _ _ _ _ _ _ -> 0)
let () = unknown := fun n a b c d e f g h i j k l m -> if n = 0 then a - m else !unknown (n - 1) b c d e f g h i j k l m a
let () =
  Printf.printf "%.1f\n" (narrow rounds 0.5);
  Printf.printf "%d\n" (!unknown rounds 1 2 3 4 5 6 7 8 9 10 11 12 13)
