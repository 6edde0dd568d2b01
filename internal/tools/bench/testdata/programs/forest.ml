(* kind: gc *)
(* Short-lived trees beside a long-lived forest that is slowly replaced. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

type tree = Leaf | Node of tree * int * tree

let rec grow depth n = if depth = 0 then Leaf else Node (grow (depth - 1) (2 * n), n, grow (depth - 1) ((2 * n) + 1))
let rec total = function Leaf -> 0 | Node (l, n, r) -> total l + n + total r
let rounds = 1200

let () =
  let forest = Array.init 256 (grow 12) and sum = ref 0 in
  for i = 1 to rounds do
    sum := (!sum + total (grow 13 i)) land 0xffffffff;
    forest.(random 256) <- grow 12 i
  done;
  Printf.printf "%d\n" (Array.fold_left (fun sum t -> sum + total t) !sum forest)
