let debug = prerr_endline

let square x =
  debug ("squaring " ^ string_of_int x);
  x * x

let () = print_endline (string_of_int (square 7))
