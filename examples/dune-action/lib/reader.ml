open Outcome

let unexpected = function
  | [] -> Error "unexpected end"
  | token :: _ -> Error [%string "unexpected %{Token.show token}"]

(* Operands with operators between them, grouped to the left. *)
let chain operators operand tokens =
  let rec more left = function
    | Token.Symbol c :: tokens when List.mem_assoc c operators ->
        let%bind right, tokens = operand tokens in
        more (Expr.Binary (left, List.assoc c operators, right)) tokens
    | tokens -> Ok (left, tokens)
  in
  let%bind first, tokens = operand tokens in
  more first tokens

let rec sum tokens = chain [ ('+', Expr.Add); ('-', Sub) ] product tokens
and product tokens = chain [ ('*', Expr.Mul); ('/', Div) ] atom tokens

and atom = function
  | Token.Number n :: rest -> Ok (Expr.Int n, rest)
  | Name name :: rest -> Ok (Var name, rest)
  | Symbol '(' :: rest -> (
      match%bind sum rest with
      | e, Symbol ')' :: rest -> Ok (e, rest)
      | _, rest -> unexpected rest)
  | tokens -> unexpected tokens

let read text =
  let%bind tokens = Token.scan text in
  match%bind sum tokens with e, [] -> Ok e | _, rest -> unexpected rest
