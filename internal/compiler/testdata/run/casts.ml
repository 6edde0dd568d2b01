(* An array that starts out with dummies is not flat, even once it holds floats. *)
let[@inline] dummies n = Array.make n (Obj.magic 0)
let[@inline] put a i v = a.(i) <- v
let[@inline] get a i = a.(i)
let () =
  let a = dummies 3 in
  for i = 0 to 2 do put a i (float i +. 0.1) done;
  Gc.full_major ();
  for i = 0 to 2 do print_float (get a i +. 1.); print_newline () done
let describe v = let v = Obj.repr v in if Obj.is_int v then print_endline "int" else Printf.printf "%d %d\n" (Obj.tag v) (Obj.size v)
let () = describe 1; describe (1, 2); describe "eight888"; describe 1.5; describe [| 1.; 2. |]; describe (Error 1); describe 1L
let () = print_endline (Obj.obj (Obj.field (Obj.repr (1, "second")) 1))

(* A recursive value that is no block may mention its group in what it drops. *)
let rec n = let _ = ref (n, f) in 42 and f () = n
let () = print_int (f ())
