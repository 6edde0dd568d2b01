(* exit runs each at_exit function once, the last first, and then flushes. *)
let () =
  at_exit (fun () -> print_endline "first registered");
  at_exit (fun () -> print_endline "exits again"; exit 7);
  at_exit (fun () -> prerr_endline "to standard error"; print_endline "last registered");
  print_endline "body";
  Fun.protect ~finally:(fun () -> print_endline "never") (fun () -> try exit 3 with _ -> print_endline "never")
