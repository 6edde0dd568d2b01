(* Records, inline records and unboxed types. *)
type tree = Leaf | Node of { left : tree; mutable weight : float; key : int; right : tree } | Flat of { x : float; y : float }
let rec insert k = function
  | Node n as t when k = n.key -> n.weight <- n.weight +. 1.; t
  | Node n -> if k < n.key then Node { n with left = insert k n.left } else Node { n with right = insert k n.right }
  | Leaf | Flat _ -> Node { left = Leaf; weight = 1.; key = k; right = Flat { x = 0.5; y = 0.25 } }
let rec show = function
  | Leaf -> ()
  | Flat { x; y } -> Printf.printf "(%g)" (x +. y)
  | Node { left; weight; key; right } -> show left; Printf.printf " %d:%g" key weight; show right
let same = function Node n -> Node n | t -> t
exception Counted of { name : string; mutable count : int }
type meters = Meters of float [@@unboxed]
type 'a wrap = { inside : 'a } [@@unboxed]
type inline = Inline of { only : string } [@@unboxed]
type span = { from : meters; mutable until : float wrap }
type poly = { apply : 'a. 'a list -> 'a list } [@@unboxed]
type first = { id : int; name : string }
type second = { name : string; id : int; mutable extra : int }
module Positive : sig type t = private { n : int } type u = private int val make : int -> t * u end = struct
  type t = { n : int } type u = int
  let make n = ({ n = abs n }, abs n)
end
let () =
  let t = List.fold_left (fun t k -> insert k t) Leaf [ 3; 1; 4; 1; 5; 3; 3 ] in
  let alias = same t in
  ignore (insert 3 alias); show t; print_newline ();
  (try try raise (Counted { name = "c"; count = 1 }) with Counted c as e -> c.count <- c.count + 1; raise e
   with Counted ({ name; _ } as c) -> (match Counted { c with name = name ^ name } with
     | Counted d -> d.count <- 9; Printf.printf "%s %d %d\n" d.name c.count d.count | _ -> ()));
  let lengths = Array.map (fun f -> Meters f) [| 1.5; 2.5 |] and wraps = [| { inside = 1.5 }; { inside = 2. } |] in
  lengths.(0) <- Meters 4.; wraps.(1) <- { (wraps.(0)) with inside = 8. } [@warning "-23"];
  let (Meters a) = lengths.(0) and { inside } = wraps.(1) in
  let s = { from = lengths.(1); until = wraps.(0) } in
  s.until <- { inside = s.until.inside +. a };
  let { from = Meters from; until } = s in
  Printf.printf "%g %g %g %g\n" a inside from until.inside;
  let (Inline r) = Inline { only = "only" } in
  Printf.printf "%s %b %b\n" r.only (Hashtbl.hash (Meters 1.) = Hashtbl.hash 1.) (Hashtbl.hash (Inline r) = Hashtbl.hash "only");
  let p = { apply = List.rev } in
  Printf.printf "%g %s\n" (List.hd (p.apply [ 1.; 2. ])) (List.hd (p.apply [ "a"; "b" ]));
  let (f : first) = { id = 1; name = "first" } and g = { id = 2; name = "second"; extra = 0 } in
  let copy = { g with id = 3 } and { extra; _ } = g in
  g.extra <- 7;
  Printf.printf "%d %s %d %s %d %d\n" f.id f.name copy.id copy.name copy.extra extra;
  let t, u = Positive.make (-4) in
  Printf.printf "%d %d\n" t.n (u :> int)
