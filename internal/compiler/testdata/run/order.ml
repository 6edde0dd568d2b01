(* The order in which operands, arguments and fields are evaluated. *)
let t s v = print_string s; v
let line name v = ignore (Sys.opaque_identity v); print_endline (" " ^ name)
type r = { a : int; mutable b : int; c : int }
type f = { x : float; mutable y : float }
type v = Pair of int * int | Inline of { p : int; q : int }
exception Two of int * int
let add3 a b c = a + b + c
let[@inline never] far3 a b c = a + b + c
let staged a = print_string "<"; fun b -> print_string ">"; fun c -> a + b + c
let () =
  line "known" (add3 (t "a" 1) (t "b" 2) (t "c" 3));
  line "not inlined" (far3 (t "a" 1) (t "b" 2) (t "c" 3));
  line "computed" ((t "f" add3) (t "a" 1) (t "b" 2) (t "c" 3));
  line "partial" (add3 (t "a" 1) (t "b" 2));
  line "over" (staged (t "a" 1) (t "b" 2) (t "c" 3));
  line "nested" (((staged (t "a" 1)) (t "b" 2)) (t "c" 3));
  line "literal function" ((fun a _ c -> c - a) (t "a" 1) (t "b" 2) (t "c" 3));
  line "pipe" (t "a" 1 |> t "f" succ |> t "g" succ);
  line "pipe into partial" (t "c" 1 |> staged (t "a" 1) (t "b" 2));
  line "at" (t "g" succ @@ t "f" succ @@ t "a" 1);
  line "int" (t "a" 1 + t "b" 2 * t "c" 3 - t "d" 4 / t "e" 5);
  line "absorbed" (t "a" 1 * 0 + (t "b" 2 land 0) + t "c" 3 mod 1);
  line "float" (t "a" 1. +. t "b" 2. *. t "c" 3.);
  line "int64" (Int64.add (t "a" 1L) (t "b" 2L));
  line "greater" (t "a" 1 > t "b" 2, t "c" 1. >= t "d" 2., compare (t "e" "") (t "f" ""));
  line "and, or" (t "a" true && t "b" false && t "c" true || t "d" true || t "e" true);
  line "and as a value" ((t "f" ( && )) (t "a" false) (t "b" true));
  line "and as a prefix" (( && ) (t "a" false) (t "b" true));
  line "tuple" (t "a" 1, t "b" 2, t "c" 3);
  line "list" [ t "a" 1; t "b" 2; t "c" 3 ];
  line "append" (t "a" [ 1 ] @ t "b" [ 2 ], t "c" "" ^ t "d" "");
  line "array" [| t "a" 1; t "b" 2; t "c" 3 |];
  line "float array" [| t "a" 1.; t "b" 2. |];
  line "record" { b = t "b" 2; c = t "c" 3; a = t "a" 1 };
  line "float record" { y = t "y" 1.; x = t "x" 2. };
  line "with" { (t "r" { a = 1; b = 2; c = 3 }) with c = t "c" 0; a = t "a" 0 };
  line "constructor" (Pair (t "a" 1, t "b" 2));
  line "inline record" (Inline { q = t "q" 1; p = t "p" 2 });
  line "exception" (Two (t "a" 1, t "b" 2));
  line "tag" (`T (t "a" 1, t "b" 2));
  line "get" (t "a" [| 1 |]).(t "i" 0);
  line "set" ((t "a" [| 1 |]).(t "i" 0) <- t "v" 2);
  line "set out of bounds" (try (t "a" [| 1 |]).(t "i" 1) <- t "v" 2 with Invalid_argument _ -> ());
  line "field" ((t "r" { a = 1; b = 2; c = 3 }).b <- t "v" 2);
  line "assign" (t "r" (ref 0) := t "v" 1);
  line "let and" (let a = t "a" 1 and b = t "b" 2 in b - a);
  line "let tuple" (let a, b = (t "a" 1, t "b" 2) in b - a);
  line "let nested tuple" (let (a, b), c = ((t "a" 1, t "b" 2), t "c" 3) in a + b + c);
  line "match tuple" (match (t "a" 1, t "b" 2) with 0, _ -> 0 | a, b -> a + b);
  line "match tuple, one case" (match (t "a" 1, t "b" 2) with a, b -> a + b);
  line "match tuple, named" (match (t "a" 1, t "b" 2) with p -> p);
  line "match tuple, exception" (match (t "a" 1, t "b" 2) with a, b -> a + b | exception Exit -> 0);
  line "fst" (fst (t "a" 1, t "b" 2));
  line "for" (for _ = t "a" 1 to t "b" 2 do print_string "." done);
  line "downto" (for _ = t "a" 1 downto t "b" 2 do print_string "." done);
  line "printf" (Printf.printf "%d%d" (t "a" 1) (t "b" 2))

(* A read must not move past a write. *)
let () =
  let r = ref 1 in
  let a = !r + (r := 10; 0) in
  let b = (r := 20; 0) + !r in
  let c, d, e = (!r, (incr r; !r), !r) in
  let f = let old = !r in r := 0; old in
  let g = add3 (r := 5; 0) !r (r := 7; 0) in
  Printf.printf "%d %d %d %d %d %d %d\n" a b c d e f g;
  let x = ref 1. and cells = [| 1 |] and s = { a = 0; b = 1; c = 0 } in
  Printf.printf "%g\n" ((x := 2.; 100.) +. !x);
  Printf.printf "%d\n" ((cells.(0) <- 2; 100) + cells.(0));
  Printf.printf "%d\n" { s with a = (s.b <- 9; 0) }.b;
  let n = ref 3 in
  for i = 1 to !n do n := 0; print_int i done;
  print_newline ()
