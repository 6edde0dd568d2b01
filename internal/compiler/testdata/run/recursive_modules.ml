(* Recursive modules, and their use before they are complete. *)
# 3 "recursive_modules.ml"
module rec Even : sig val test : int -> bool end = struct let test n = n = 0 || Odd.test (n - 1) end
and Odd : sig val test : int -> bool end = struct let test n = n <> 0 && Even.test (n - 1) end
module rec Tree : sig type t = Leaf of int | Node of Forest.t val compare : t -> t -> int val sum : t -> int end = struct
  type t = Leaf of int | Node of Forest.t
  let compare a b = match a, b with
    | Leaf a, Leaf b -> Int.compare a b | Node a, Node b -> Forest.compare a b | Leaf _, _ -> -1 | _ -> 1
  let sum = function Leaf n -> n | Node f -> Forest.fold (fun t n -> Tree.sum t + n) f 0
end
and Forest : Set.S with type elt = Tree.t = Set.Make (Tree)
module rec Types : sig type t = Nil | Cons of int * Types.t end = Types
module rec Unsafe : sig val base : int val get : unit -> int end = struct
  let () = print_endline "unsafe"
  let base = 40
  let saved = Safe.Inner.add
  let get () = saved base 1 + Lazy.force Safe.later
end
and Safe : sig val later : int Lazy.t module Inner : sig val add : int -> int -> int end end = struct
  let () = print_endline "safe"
  let later = lazy (Unsafe.base / 40)
  module Inner = struct let add a b = a + b end
end
module type Step = sig val run : int -> float end
module Fix (F : Step -> Step) = struct module rec M : Step = F (M) end
module Factorial = Fix (functor (Self : Step) -> struct let run n = if n = 0 then 1. else float n *. Self.run (n - 1) end)
let () =
  Printf.printf "%b %b\n" (Even.test 100) (Odd.test 100);
  let inner () = Tree.Node (Forest.of_list [ Leaf 2; Leaf 3; Leaf 2 ]) in
  Printf.printf "%d\n" (Tree.sum (Node (Forest.of_list [ inner (); Leaf 1; inner () ])));
  (match Types.Cons (1, Nil) with Cons (n, _) -> Printf.printf "%d\n" n | Nil -> ());
  Printf.printf "%d %g\n" (Unsafe.get ()) (Factorial.M.run 10);
  try
    let module Early = struct
      module rec A : sig val f : unit -> int end = struct let n = A.f () let f () = n end
    end in
    print_int (Early.A.f ())
  with Undefined_recursive_module (file, line, column) -> Printf.printf "undefined %s:%d:%d\n" file line column
