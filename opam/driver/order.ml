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
    ("jane", "");
    ("bench", "");
    ("log", "");
    ("sexp_message", "");
    ("sexp_value", "");
    ("assert", "");
    ("custom_printf", "");
    ("let", "");
    ("optional", "");
    ("tydi", "");
    ("ignore_instrumentation", "");
    ("yojson_conv", "");
    ("deriving", "");
    ("compare", "");
    ("sexp_conv", "");
    ("hash", "");
    ("enumerate", "");
    ("globalize", "");
    ("bin_prot", "");
    ("typerep_conv", "");
    ("fields_conv", "");
    ("variants_conv", "");
    ("quickcheck", "");
    ("string_conv", "");
    ("stable", "");
    ("stable_witness", "");
    ("fixed_literal", "");
    ("pipebang", "");
    ("cold", "");
    ("disable_unused_warnings", "");
    ("module_timer", "");
    ("lwt", "");
    ("cstruct", "");
    ("sedlex", "");
    ("blob", "");
    ("getenv", "");
    ("here", "");
    ("js_of_ocaml", "");
    ("coverage", "");
  ]
