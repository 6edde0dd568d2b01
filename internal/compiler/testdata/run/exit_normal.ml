(* The end of the program runs at_exit functions, and flushes Format and the channels. *)
let state = ref [ "early" ]
let () = at_exit (fun () -> Gc.full_major (); List.iter print_endline !state)
let () = Format.printf "@[pending in Format@\n"
let () = state := String.make 4 'x' :: !state; prerr_string "not flushed\n"; print_string "buffered\n"
