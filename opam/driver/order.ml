(* Code generated from passes/passes.go by internal/tools/libraries. DO NOT EDIT. *)

let early =
  [
    ("optcomp", "");
    ("string", "");
  ]

let late =
  [
    ("test", "-library");
    ("jack", "");
    ("lox", "");
    ("microc", "");
    ("plus", "");
    ("let", "");
    ("deriving", "");
    ("compare", "");
    ("sexp_conv", "");
    ("hash", "");
    ("enumerate", "");
    ("globalize", "");
    ("blob", "");
    ("getenv", "");
    ("here", "");
    ("coverage", "");
  ]
