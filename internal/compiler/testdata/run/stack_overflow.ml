(* Endless recursion raises Stack_overflow, and the program can go on. *)
let rec endless n = 1 + endless (n + 1)
let rec wide a b c d e f = let r = wide b c d e f (a + 1) in r + a + b + c + d + e + f
let () =
  let kept = List.init 5 string_of_int and total = ref 0.5 in
  (try total := 1.5; print_int (endless 0) with Stack_overflow -> print_endline "caught");
  (match wide 1 2 3 4 5 6 with n -> print_int n | exception Stack_overflow -> print_endline "caught again");
  Gc.full_major ();
  Printf.printf "%s %g\n" (String.concat "" kept) !total

(* The stack is as small as the tests of tail calls take it to be. *)
let rec depth n = if n = 0 then 0 else Sys.opaque_identity (depth (n - 1)) + 1
let () = try print_int (Sys.opaque_identity depth 300_000) with Stack_overflow -> print_endline "too deep"
