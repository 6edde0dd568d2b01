open Sexplib0.Sexp_conv
open Outcome

type op = Add | Sub | Mul | Div
[@@deriving show { with_path = false }, eq, sexp_of]

type t = Int of int | Var of string | Binary of t * op * t
[@@deriving show { with_path = false }, eq, sexp_of]

let rec eval variables = function
  | Int n -> Ok n
  | Var name ->
      Option.to_result ~none:[%string "%{name} is unbound"] (List.assoc_opt name variables)
  | Binary (left, op, right) -> (
      let%bind x = eval variables left and y = eval variables right in
      match op with
      | Add -> Ok (x + y)
      | Sub -> Ok (x - y)
      | Mul -> Ok (x * y)
      | Div -> if y = 0 then Error "division by zero" else Ok (x / y))
