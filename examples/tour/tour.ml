(* Three passes in one chain:
   graft run -pass deriving -pass let -pass string examples/tour/tour.ml *)

type expr =
  | Number of int
  | Add of expr * expr
  | Divide of expr * expr
[@@deriving show { with_path = false }]

module Let_syntax = struct
  let bind x ~f = Option.bind x f
end

let rec eval = function
  | Number n -> Some n
  | Add (a, b) ->
    let%bind a = eval a in
    let%bind b = eval b in
    Some (a + b)
  | Divide (a, b) ->
    let%bind a = eval a in
    let%bind b = eval b in
    if b = 0 then None else Some (a / b)

let report e =
  match eval e with
  | Some n -> print_endline [%string "%{show_expr e} is %{n#Int}"]
  | None -> print_endline [%string "%{show_expr e} has no value"]

let () =
  report (Add (Number 40, Divide (Number 6, Number 3)));
  report (Divide (Number 1, Number 0))
