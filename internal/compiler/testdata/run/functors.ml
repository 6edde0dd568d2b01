(* Functors: effects and state for each application, coercions, and higher orders. *)
module type Monoid = sig type t val zero : t val add : t -> t -> t val show : t -> string end
module Sum = struct let show = string_of_int let unused = () type t = int let add = ( + ) let zero = 0 end
module Product = struct type t = float let zero = 1. let add = ( *. ) let show = string_of_float end
module Fold (M : Monoid) = struct
  let () = print_endline ("applied to " ^ M.show M.zero)
  let calls = ref 0
  let all a = incr calls; Array.fold_left M.add M.zero a
  let pair a = [| a; M.add a a |]
end
module Both (A : Monoid) (B : Monoid) : Monoid with type t = A.t * B.t = struct
  type t = A.t * B.t
  let zero = (A.zero, B.zero)
  let add (a, b) (c, d) = (A.add a c, B.add b d)
  let show (a, b) = A.show a ^ "," ^ B.show b
end
module With_sum = Both (Sum)
module Pair = With_sum (Product)
module F1 = Fold (Sum)
module F2 = Fold (Sum)
module F3 = Fold (Product)
module F4 = Fold (Pair)
module type N = sig val n : int end
module Twice (F : N -> N) (X : N) = F (F (X))
module Wide (X : sig end) = struct let before = 0 let n = 5 end
module Double (X : N) = struct let extra = X.n let n = 2 * X.n end
module Sixteen = Twice (Twice (Double)) (struct let m = 0 let n = 1 end)
module Five = Twice (Wide) (Sixteen)
module Noisy (A : N) = struct
  let () = print_string "outer "
  module Inner (B : N) = struct let () = print_string "inner " let n = A.n - B.n end
end
module Minus (A : N) (B : N) = struct let n = A.n - B.n end
module Ordered = Minus (struct let n = print_string "first "; 1 end) (struct let n = print_string "second "; 2 end)
module Outer = Noisy (Sixteen)
module Eleven = Outer.Inner (Five)
module Same (X : N) = X
module Removed : Monoid with type t := int = Sum
module Descending = Set.Make (struct type t = int let compare a b = compare b a end)
let scaled k = let module M = Double (Same (struct let n = k end)) in M.n + M.extra
let () =
  Printf.printf "%d %d %g\n" (F1.all [| 1; 2 |]) (F1.all (F2.pair 3)) (F3.all (F3.pair 1.5));
  Printf.printf "%d %d %s\n" !F1.calls !F2.calls (Pair.show (F4.all (F4.pair (2, 3.))));
  Printf.printf "%d %d %d %d %d %s\n" Sixteen.n Five.n Ordered.n Eleven.n (scaled 7) Removed.(show (add zero 1));
  Descending.(iter print_int (of_list [ 1; 3; 2; 3 ])); print_newline ()
