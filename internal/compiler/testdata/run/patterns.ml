(* Pattern matching: switches, or-patterns, guards and fall-through. *)
let each f l = List.iter (fun v -> Printf.printf "%s " (f v)) l; print_newline ()
let guard s b = print_string s; b
type t = A | B | C | D of int | E of t * t | F of { on : bool; rest : t list }
let dense = function -2 -> "m" | 0 | 2 -> "e" | 1 -> "a" | 3 -> "b" | 4 -> "c" | 6 -> "d" | _ -> "_"
let sparse = function
  | -4611686018427387904 -> "min" | 4611686018427387903 -> "max" | 1000 -> "k" | 0x100000000 -> "wide" | -1 -> "m" | _ -> "_"
let char = function
  | '\000' -> "nul" | 'a' | 'e' -> "vowel" | 'a' .. 'z' | 'Z' .. 'A' -> "letter" | '0' .. '9' -> "digit"
  | '\128' .. '\255' -> "high" | _ -> "_"
let string = function
  | "" -> "empty" | "\000" -> "nul" | "a" | "b" -> "short" | "abcdefg" -> "7" | "abcdefgh" -> "8" | "abcdefghi" -> "9"
  | "abcdefghj" -> "9j" | _ -> "_"
let boxed = function 0l, _, _ -> "l" | _, -1L, _ -> "L" | _, _, 5n -> "n" | 1l, 0x100000000L, _ -> "both" | _ -> "_"
let nested = function
  | E (D n, _) | E (_, D n) when guard "?" (n > 0) -> "d" ^ string_of_int n
  | E ((A | B), (A | C)) -> "ac"
  | E ((E (x, _) | x), (B as y)) when guard "!" (x = y) -> "same"
  | F { on = true; rest = [] | [ _ ] } -> "short"
  | F { rest = _ :: (D n | E (D n, _)) :: _; _ } -> "second" ^ string_of_int n
  | (D (0 | 1) | A) as v -> if v = A then "a" else "bit"
  | B | C | D _ | E _ | F _ -> "_"
[@@warning "-57"]
let three a b c = match a, b, c with _, false, true -> "1" | false, true, _ -> "2" | _, _, false -> "3" | _, _, true -> "4"
let swapped = function a, b, true | b, a, false -> string_of_int (a - b)
let whole a b = match a, b with (0, _ | _, 0) as p -> string_of_int (fst p + snd p) | _ -> "_"
let array = function [||] -> "0" | [| a |] | [| a; 0 |] | [| _; _; a |] -> string_of_int a | _ -> "_"
type cell = { mutable v : int option }
let () =
  let ints = [ min_int; -3; -2; -1; 0; 1; 2; 3; 4; 5; 6; 7; 1000; 0x100000000; 0x100000001; max_int ] in
  each dense ints; each sparse ints;
  each char [ '\000'; '/'; '0'; '9'; ':'; '@'; 'A'; 'Z'; '`'; 'a'; 'b'; 'e'; 'z'; '{'; '\127'; '\128'; '\255' ];
  each string [ ""; "\000"; "\000\000"; "a"; "b"; "c"; "abcdefg"; "abcdefg\000"; "abcdefgh"; "abcdefghi"; "abcdefghj"; "abcdefghk" ];
  each boxed [ (0l, 0L, 0n); (1l, -1L, 5n); (1l, 0L, 5n); (1l, 0x100000000L, 0n); (1l, 0L, 0n) ];
  let some = [ A; B; C; D 0; D 2; E (B, A) ] in
  each nested some;
  List.iter (fun a -> each (fun b -> nested (E (a, b))) some) some;
  each nested [ F { on = true; rest = [] }; F { on = false; rest = [ A ] }; F { on = true; rest = [ A; E (D 4, A) ] } ];
  each (fun n -> three (n land 4 > 0) (n land 2 > 0) (n land 1 > 0)) (List.init 8 Fun.id);
  each swapped [ (5, 3, true); (5, 3, false) ]; each (whole 4) [ 0; 1 ];
  each array [ [||]; [| 1 |]; [| 2; 0 |]; [| 2; 1 |]; [| 0; 0; 3 |]; [| 0; 0; 0; 0 |] ];
  each (fun c -> match c with { v = Some n as old } -> c.v <- None; string_of_int (n + Option.get old) | _ -> "_") [ { v = Some 2 } ];
  each (fun r -> let (Ok n | Error n) = r in n) [ Ok "ok"; Error "error" ]

(* A first row whose first alternative is a wildcard, above many rows that would be copied. *)
let wild = function
  | (_ | 1), 0 -> 0 | _, 1 -> 1 | _, 2 -> 2 | _, 3 -> 3 | _, 4 -> 4 | _, 5 -> 5 | _, 6 -> 6 | _, 7 -> 7 | _, 8 -> 8 | _, 9 -> 9
  | _, 10 -> 10 | _, 11 -> 11 | _, 12 -> 12 | _, 13 -> 13 | _, 14 -> 14 | _, 15 -> 15 | _, 16 -> 16 | _, 17 -> 17 | _, 18 -> 18
  | _, 19 -> 19 | _, 20 -> 20 | 0, _ -> 0 | 1, _ -> 1 | 2, _ -> 2 | 3, _ -> 3 | 4, _ -> 4 | 5, _ -> 5 | 6, _ -> 6 | 7, _ -> 7
  | 8, _ -> 8 | 9, _ -> 9 | 10, _ -> 10 | 11, _ -> 11 | 12, _ -> 12 | 13, _ -> 13 | 14, _ -> 14 | 15, _ -> 15 | 16, _ -> 16
  | 17, _ -> 17 | 18, _ -> 18 | 19, _ -> 19 | 20, _ -> 20 | _ -> -1
let () = List.iter (fun p -> print_int (wild p)) [ (1, 0); (3, 7); (5, 99); (99, 99) ]
