(* Code generated from passes/passes.go by internal/tools/libraries. DO NOT EDIT. *)

let early =
  [
    ("optcomp", "");
    ("string", "");
  ]

let late =
  [
    ("coverage", "");
    ("jack", "");
    ("lox", "");
    ("microc", "");
    ("plus", "");
    ("test", "");
    ("let", "");
    ("deriving", "");
    ("blob", "");
    ("getenv", "");
    ("here", "");
  ]
