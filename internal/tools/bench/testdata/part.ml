(* A small evaluator. Copies of it make the file that compilers are timed on. *)

type operator = Plus | Minus | Times | Divide

type term =
  | Number of int
  | Variable of string
  | Binary of operator * term * term
  | Let of string * term * term

type report = { name : string; value : int; size : int }

exception Unbound of string

let symbol = function
  | Plus -> "+"
  | Minus -> "-"
  | Times -> "*"
  | Divide -> "/"

let rec show = function
  | Number n -> string_of_int n
  | Variable x -> x
  | Binary (op, a, b) -> Printf.sprintf "(%s %s %s)" (show a) (symbol op) (show b)
  | Let (x, a, b) -> Printf.sprintf "let %s = %s in %s" x (show a) (show b)

let rec size = function
  | Number _ | Variable _ -> 1
  | Binary (_, a, b) | Let (_, a, b) -> 1 + size a + size b

let rec evaluate env = function
  | Number n -> n
  | Variable x -> (
      match Names.find_opt x env with
      | Some n -> n
      | None -> raise (Unbound x))
  | Binary (op, a, b) -> (
      let x = evaluate env a and y = evaluate env b in
      match op with
      | Plus -> x + y
      | Minus -> x - y
      | Times -> x * y
      | Divide -> if y = 0 then 0 else x / y)
  | Let (x, a, b) -> evaluate (Names.add x (evaluate env a) env) b

let report term =
  let value = try evaluate Names.empty term with Unbound _ -> -1 in
  { name = show term; value; size = size term }

let () =
  [ Let ("x", Number 6, Binary (Times, Variable "x", Number 7)); Variable "y" ]
  |> List.map report
  |> List.iter (fun r -> Printf.printf "%s = %d (%d nodes)\n" r.name r.value r.size)
