open Calc

let value text = Result.bind (Reader.read text) (Expr.eval [ ("x", 6) ])
let tree text = Result.get_ok (Reader.read text)
let%test "precedence" = value "2 + x * 7 - 2" = Ok 42
let%test "parentheses" = value "(2 + x) / (5 - 1)" = Ok 2
let%test "to the left" = Expr.equal (tree "1 - 2 - 3") (tree "(1 - 2) - 3")
let%test "not to the right" = not (Expr.equal (tree "1 - 2 - 3") (tree "1 - (2 - 3)"))

let%expect_test "show" =
  print_string (Expr.show (tree "x + 1"));
  [%expect {| (Binary ((Var "x"), Add, (Int 1))) |}]

let%expect_test "sexp_of" =
  print_string (Sexplib0.Sexp.to_string_hum (Expr.sexp_of_t (tree "x + 1")));
  [%expect {| (Binary (Var x) Add (Int 1)) |}]

let%expect_test "errors" =
  [ "1 / 0"; "y"; "1 +"; "1 2"; "1 ? 2" ]
  |> List.iter (fun text -> print_endline (Result.get_error (value text)));
  [%expect
    {|
    division by zero
    y is unbound
    unexpected end
    unexpected (Number 2)
    unexpected character at column 2
    |}]
