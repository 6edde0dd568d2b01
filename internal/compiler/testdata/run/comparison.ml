(* Polymorphic comparison and hashing. *)
type v = A | B of int | C | D of string * float | E of { n : int }
type p = { x : float; y : float }
let order l =
  List.iter (fun a -> List.iter (fun b ->
    let c = compare a b in
    assert ((a = b) = (c = 0) && (a < b) = (c < 0) && (a >= b) = (c >= 0));
    print_char "<=>".[c + 1]) l; print_char ' ') l;
  List.iter (fun a -> Printf.printf " %d" (Hashtbl.hash a)) l;
  print_newline ()
let attempt f = print_endline (try string_of_bool (f ()) with Invalid_argument s -> s)
type chain = End | Link of chain * int
let rec chain n acc = if n = 0 then acc else chain (n - 1) (Link (acc, n))
let () =
  order [ A; B 1; B (-1); C; D ("a", 1.); D ("a", 0.); E { n = 0 } ];
  order [ ""; "a"; "a\000"; "b"; "\255"; "abcdefg"; "abcdefgh"; "abcdefgi"; "bbcdefga" ];
  order [ [||]; [| 9 |]; [| 1; 2 |]; [| 1; 3 |] ];
  order [ [||]; [| 9. |]; [| 1.; 2. |] ];
  order [ []; [ 9 ]; [ 1; 2 ]; [ 1 ] ];
  order [ { x = 1.; y = 2. }; { x = 1.; y = -2. }; { x = 0.; y = 9. } ];
  order [ `A; `Zebra; `Long_enough_to_wrap; `B 1; `C 0; `B 0 ];
  order [ Int64.min_int; -1L; 0L; Int64.max_int ];
  order [ (Int32.min_int, 1n); (1l, -1n); (1l, 1n) ];
  order [ None; Some None; Some (Some min_int); Some (Some max_int) ];
  order [ ref '\255'; ref 'a' ];
  order [ (true, ()); (false, ()) ];
  order [ Bytes.of_string "b"; Bytes.of_string "ab" ];
  attempt (fun () -> succ = pred);
  attempt (fun () -> (1, succ) = (2, pred));
  attempt (fun () -> let f x = x + 1 in compare f f = 0);
  attempt (fun () -> let f x = x + 1 in f = f);
  attempt (fun () -> Failure "a" = Failure "a" && Not_found <> Exit);
  attempt (fun () -> chain 2000 End = chain 2000 End);
  attempt (fun () -> let r = ref 1 in r == r && r != ref 1 && r = ref 1);
  attempt (fun () -> let fresh () = [| 1; 2 |] in fresh () != fresh ())
