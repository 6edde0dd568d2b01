(* Recursion ten million deep, with young values and handlers in the frames. *)
let depth = 10_000_000
let rec sum n = if n = 0 then 0 else n + sum (n - 1)
let rec build n = if n = 0 then [] else n :: build (n - 1)
let rec held n = if n = 0 then 0. else let cell = Sys.opaque_identity (ref n) in let below = held (n - 1) in below +. float !cell
let rec fall n = if n = 0 then raise Exit else 1 + fall (n - 1)
let rec guarded n = if n = 0 then raise Not_found else try 1 + guarded (n - 1) with Exit -> 0
let[@tail_mod_cons] rec map f = function [] -> [] | a :: l -> f a :: map f l
let () =
  Printf.printf "%d\n" (sum depth);
  Printf.printf "%d\n" (List.fold_right ( + ) (map succ (build (depth / 5))) 0);
  Printf.printf "%.0f\n" (held (depth / 10));
  Printf.printf "%d\n" (try fall depth with Exit -> -1);
  Printf.printf "%d\n" (try guarded (depth / 10) with Not_found -> -2)
