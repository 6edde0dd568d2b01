(* A mask of the high bits tests a range, as a value and as a condition. *)
let[@inline never] inside x = x land -16 = 0
let[@inline never] branch x = if x land -16 <> 0 then 1 else 2
let[@inline never] nonzero x = x land -1 <> 0
let[@inline never] gap x = x land -12 = 0

let () =
  List.iter
    (fun x -> Printf.printf "%b %d %b %b\n" (inside x) (branch x) (nonzero x) (gap x))
    [ 0; 4; 8; 15; 16; -1; min_int; max_int ]
