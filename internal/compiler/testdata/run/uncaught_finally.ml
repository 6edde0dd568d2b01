let () = Fun.protect ~finally:(fun () -> failwith "b") ignore
