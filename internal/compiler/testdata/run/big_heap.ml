(* A large heap that stays alive while much else dies. *)
type tree = Leaf | Node of tree * int * tree
let rec grow d n = if d = 0 then Leaf else Node (grow (d - 1) (2 * n), n, grow (d - 1) ((2 * n) + 1))
let rec sum = function Leaf -> 0 | Node (a, n, b) -> sum a + n + sum b
type chain = End | Link of chain * float
let () =
  let kept = grow 19 1 and chain = ref End in
  for i = 1 to 1_000_000 do chain := Link (!chain, float i) done;
  let text = String.init 20_000_000 (fun i -> Char.unsafe_chr (i land 255)) and floats = Array.init 2_000_000 float in
  let table = Hashtbl.create 1 and total = ref 0 in
  for i = 1 to 50_000 do Hashtbl.replace table (string_of_int i) (fun () -> i) done;
  for i = 1 to 40 do total := !total + sum (grow 14 i) + Bytes.length (Bytes.make 5_000_000 'x') done;
  Gc.compact ();
  let rec length acc = function End -> acc | Link (rest, f) -> length (acc +. f) rest in
  Printf.printf "%d %d %.0f\n" (sum kept) !total (length 0. !chain);
  Printf.printf "%d %.0f\n" (Char.code text.[19_999_999]) (Array.fold_left ( +. ) 0. floats);
  Printf.printf "%d\n" (Hashtbl.fold (fun k f n -> n + f () + String.length k) table 0)
