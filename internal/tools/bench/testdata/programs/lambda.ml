(* kind: symbolic *)
(* Normalises Church numerals by substitution. *)

type term = Var of int | Lam of term | App of term * term

let rec shift by above = function
  | Var i as v -> if i >= above then Var (i + by) else v
  | Lam body -> Lam (shift by (above + 1) body)
  | App (f, x) -> App (shift by above f, shift by above x)

let rec subst depth arg = function
  | Var i as v -> if i = depth then shift depth 0 arg else if i > depth then Var (i - 1) else v
  | Lam body -> Lam (subst (depth + 1) arg body)
  | App (f, x) -> App (subst depth arg f, subst depth arg x)

let rec head = function
  | App (f, x) -> (match head f with Lam body -> head (subst 0 x body) | f -> App (f, x))
  | t -> t

let rec normal t = match head t with Lam body -> Lam (normal body) | App (f, x) -> App (normal f, normal x) | v -> v
let church n = let rec go n = if n = 0 then Var 0 else App (Var 1, go (n - 1)) in Lam (Lam (go n))
let times = Lam (Lam (Lam (App (Var 2, App (Var 1, Var 0)))))
let rec count = function Lam t -> count t | App (_, t) -> 1 + count t | Var _ -> 0
let rounds = 160

let () =
  let sum = ref 0 in
  for i = 1 to rounds do
    sum := !sum + count (normal (App (App (times, church (5 + (i mod 7))), App (church 5, church 3))))
  done;
  Printf.printf "%d\n" !sum
