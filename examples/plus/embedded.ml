(* graft run -pass plus embedded.ml *)
let () = print_endline "OCaml before"

{%%plus| (+ 20 22) |}

let () = print_endline "OCaml after"
