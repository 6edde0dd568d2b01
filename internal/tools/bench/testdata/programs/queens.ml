(* kind: exceptions *)
(* Backtracks by raising. *)

exception Conflict
exception Solved of int list

let rec check column gap = function
  | [] -> ()
  | c :: rest -> if c = column || abs (c - column) = gap then raise Conflict else check column (gap + 1) rest

let rec place size row placed =
  if row = size then raise (Solved placed);
  for column = 0 to size - 1 do
    try check column 1 placed; place size (row + 1) (column :: placed) with Conflict -> ()
  done;
  raise Conflict

let rounds = 100

let () =
  let sum = ref 0 in
  for first = 1 to rounds do
    for size = 8 to 17 do
      try place size 1 [ first mod size ] with
      | Solved columns -> sum := List.fold_left (fun sum c -> ((sum * 3) + c) land 0xffffff) !sum columns
      | Conflict -> incr sum
    done
  done;
  Printf.printf "%d\n" !sum
