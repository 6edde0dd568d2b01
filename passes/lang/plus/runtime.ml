type expr = Int of int | Sum of expr * expr

let read n =
  print_string ("read int: " ^ string_of_int n ^ "\n");
  n

let add left right =
  let sum = left + right in
  print_string ("plus: " ^ string_of_int left ^ " + " ^ string_of_int right ^ " = " ^ string_of_int sum ^ "\n");
  sum

let rec eval = function
  | Int n -> read n
  | Sum (first, second) ->
    let left = eval first in
    let right = eval second in
    add left right

let run exprs = List.iter (fun e -> ignore (eval e)) exprs
