(* Calls under a constructor, and the order of their effects. *)
let t n = print_int n; n
let show l = print_string " ->"; List.iter (Printf.printf " %d") l; print_newline ()
let[@tail_mod_cons] rec map f = function [] -> [] | a :: l -> f a :: map f l
let[@tail_mod_cons] rec filter p = function [] -> [] | a :: l -> if p a then a :: filter p l else filter p l
let[@tail_mod_cons] rec double = function [] -> [] | a :: l -> t a :: t (a * 2) :: double l
let[@tail_mod_cons] rec flatten = function [] -> [] | l :: rest -> append l rest
and[@tail_mod_cons] append l rest = match l with [] -> flatten rest | a :: l -> a :: append l rest
type tree = Leaf of int | Node of tree * int * tree
let[@tail_mod_cons] rec mirror = function
  | Leaf n -> Leaf (t n)
  | Node (a, n, b) -> Node ((mirror [@tailcall]) b, t n, (mirror [@tailcall false]) a)
let rec leaves = function Leaf n -> [ n ] | Node (a, n, b) -> leaves a @ (n :: leaves b)
type stream = Stop | More of (float * stream)
let[@tail_mod_cons] rec halves f n = if n = 0 then Stop else More (f, halves (f /. 2.) (n - 1))
let rec sum = function Stop -> 0. | More (f, s) -> f +. sum s
let () =
  show (map t [ 1; 2; 3 ]);
  show (filter (fun n -> t n mod 2 = 0) [ 1; 2; 3; 4 ]);
  show (double [ 1; 3 ]);
  show (flatten [ []; [ 1; 2 ]; []; [ 3 ] ]);
  show (leaves (mirror (Node (Node (Leaf 1, 2, Leaf 3), 4, Leaf 5))));
  show (try map (fun n -> if t n = 2 then raise Exit else n) [ 1; 2; 3 ] with Exit -> []);
  let step = 3 in
  let[@tail_mod_cons] rec range a b = if a > b then [] else let next = a + step in a :: range next b in
  show (range 1 10); show (List.concat_map (range 0) [ 3; 6 ]);
  Printf.printf "%g %g\n" (sum (halves 1. 4)) (List.fold_left ( +. ) 0. (map float (range 1 3000)))
