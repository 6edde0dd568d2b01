(* An exception that a primitive raises is reported like any other. *)
let cells = Array.make 3 0
let () = for i = 0 to 3 do Printf.printf "%d\n" i; cells.(i) <- i done
