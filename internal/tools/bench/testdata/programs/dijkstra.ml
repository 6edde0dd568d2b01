(* kind: functors *)
(* Shortest paths, by a functor over a graph and a pairing heap. *)

module Heap (O : Set.OrderedType) = struct
  type t = Empty | Tree of O.t * t list

  let meld a b =
    match (a, b) with
    | Empty, h | h, Empty -> h
    | Tree (x, xs), Tree (y, ys) -> if O.compare x y <= 0 then Tree (x, b :: xs) else Tree (y, a :: ys)

  let push x h = meld (Tree (x, [])) h
  let rec pairs = function [] -> Empty | [ h ] -> h | a :: b :: rest -> meld (meld a b) (pairs rest)
  let pop = function Empty -> None | Tree (x, children) -> Some (x, pairs children)
end

module type GRAPH = sig
  val size : int
  val fold_edges : (int -> int -> 'a -> 'a) -> int -> 'a -> 'a
end

module Paths (G : GRAPH) = struct
  module H = Heap (struct
    type t = int * int

    let compare (a, _) (b, _) = Int.compare a b
  end)

  let from source =
    let best = Array.make G.size max_int in
    let relax distance target cost heap =
      if distance + cost < best.(target) then (best.(target) <- distance + cost; H.push (distance + cost, target) heap) else heap
    in
    let rec go heap =
      match H.pop heap with
      | None -> best
      | Some ((distance, v), heap) -> go (if distance > best.(v) then heap else G.fold_edges (relax distance) v heap)
    in
    go (relax 0 source 0 H.Empty)
end

module Torus = Paths (struct
  let side = 100
  let size = side * side

  let fold_edges f v acc =
    List.fold_left (fun acc step -> let w = (v + step + size) mod size in f w (1 + (v * 7 lxor w mod 19)) acc) acc [ 1; -1; side; -side ]
end)

let rounds = 160

let () =
  let sum = ref 0 in
  for i = 1 to rounds do sum := Array.fold_left ( + ) !sum (Torus.from (i * 37 mod 10000)) done;
  Printf.printf "%d\n" !sum
