(** Something for each built-in pass. *)

[%%define greeting "hello"]

[%%if ocaml_version >= (4, 13, 0) && greeting = "hello"]

type t = A of int | B of { name : string } [@@deriving show, eq]

[%%else]

type t = unit

[%%endif]

let place = [%here]
let home = [%getenv_opt "GREETING"]
let source = [%blob "all.ml"]
let text n = [%string "n = %{n#Int:4}\n"] ^ {%string|%{show (A n)}|}

let sum a b =
  let%map x = a and y = b in
  x + y

let%test "equal" = equal (A 1) (A 1)

let%expect_test "text" =
  print_string (text 1);
  [%expect {| n =    1 |}]
