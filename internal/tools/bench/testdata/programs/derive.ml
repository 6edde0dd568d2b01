(* kind: symbolic *)
(* Differentiates and simplifies expressions. *)

type expr = Num of int | X | Add of expr * expr | Mul of expr * expr | Pow of expr * int | Sin of expr | Cos of expr

let rec add a b =
  match (a, b) with
  | Num m, Num n -> Num (m + n)
  | Num 0, e | e, Num 0 -> e
  | Add (x, y), z -> add x (add y z)
  | _ -> Add (a, b)

let rec mul a b =
  match (a, b) with
  | Num m, Num n -> Num (m * n)
  | Num 0, _ | _, Num 0 -> Num 0
  | Num 1, e | e, Num 1 -> e
  | e, (Num _ as n) -> mul n e
  | Num m, Mul (Num n, e) -> mul (Num (m * n)) e
  | _ -> Mul (a, b)

let pow e = function 0 -> Num 1 | 1 -> e | n -> Pow (e, n)

let rec derive = function
  | Num _ -> Num 0
  | X -> Num 1
  | Add (a, b) -> add (derive a) (derive b)
  | Mul (a, b) -> add (mul (derive a) b) (mul a (derive b))
  | Pow (e, n) -> mul (mul (Num n) (pow e (n - 1))) (derive e)
  | Sin e -> mul (Cos e) (derive e)
  | Cos e -> mul (mul (Num (-1)) (Sin e)) (derive e)

let rec weigh = function
  | Num n -> n land 7
  | X -> 1
  | Add (a, b) | Mul (a, b) -> weigh a + weigh b + 1
  | Pow (e, _) | Sin e | Cos e -> weigh e + 2

let rounds = 130

let () =
  let sum = ref 0 in
  for i = 1 to rounds do
    let e = ref (Mul (Sin (Pow (X, 2 + (i mod 5))), Cos (Add (X, Num i)))) in
    for _ = 1 to 8 do e := derive !e done;
    sum := !sum + weigh !e
  done;
  Printf.printf "%d\n" !sum
