(* Loops at the ends of the integers, and variables that change places. *)
let count first last = let n = ref 0 in for _ = first to last do incr n done; !n
let count_down first last = let n = ref 0 in for _ = first downto last do incr n done; !n
let rec rotate n a b c x y = if n = 0 then Printf.printf "%d %d %d %g %g\n" a b c x y else rotate (n - 1) b c a y x
let rec captures n acc = if n = 0 then acc else captures (n - 1) ((fun () -> n) :: acc)
let fibonacci n =
  let a = ref 0L and b = ref 1L in
  for _ = 1 to n do let x, y = (!b, Int64.add !a !b) in a := x; b := y done;
  !a
let () =
  List.iter (fun (a, b) -> Printf.printf "%d/%d " (count a b) (count_down b a))
    [ (1, 0); (0, 0); (-2, 2); (max_int - 2, max_int); (min_int, min_int + 1); (max_int, min_int); (max_int, max_int) ];
  print_newline ();
  for n = 0 to 3 do rotate n 1 2 3 0.5 1.5 done;
  List.iter (fun f -> print_int (f ())) (captures 4 []);
  Printf.printf " %Ld\n" (fibonacci 100);
  let i = ref 0 and previous = ref 0 in
  while previous := !i; incr i; !i < 4 && (print_int !previous; true) do print_char ',' done;
  Printf.printf " %d %d\n" !previous !i;
  let zero = Sys.opaque_identity 0 and none = Sys.opaque_identity [||] in
  for _ = 1 to zero do print_int ((1 / zero) + none.(0)) done;
  let cell = [| 0 |] in
  let alias = Sys.opaque_identity cell in
  while cell.(0) < 3 do alias.(0) <- cell.(0) + 1; print_int cell.(0) done;
  (try for i = 1 to 9 do for j = i downto 1 do if i * j = 12 then raise Exit; print_int j done done with Exit -> ());
  print_newline ()
