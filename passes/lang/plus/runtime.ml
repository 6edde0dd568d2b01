(* The values that wait for a sum, latest first. *)
let operands = ref []

let read n =
  print_string ("read int: " ^ string_of_int n ^ "\n");
  operands := n :: !operands

let add () =
  match !operands with
  | right :: left :: rest ->
    let sum = left + right in
    print_string ("plus: " ^ string_of_int left ^ " + " ^ string_of_int right ^ " = " ^ string_of_int sum ^ "\n");
    operands := sum :: rest
  | _ -> assert false

(* Starts an expression at the top level. *)
let start () = operands := []
