let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let ints l = "[" ^ String.concat ";" (List.map string_of_int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ string_of_int n

(* A digest of the callbacks and their order. *)
let trace = ref 0
let note x = trace := ((!trace * 31) + x) land 0xffffffff
let traced name f = trace := 0; show name (fun () -> let s = f () in s ^ " after " ^ string_of_int !trace)

let seq name f = traced name (fun () -> ints (List.of_seq (Seq.take 12 (f ()))))
let int name f = traced name (fun () -> string_of_int (f ()))

let () =
  let open Seq in
  let a = init 5 (fun i -> note i; i * i) and b = map (fun x -> note (-x); x) (List.to_seq [ 2; 3; 9 ]) in
  let even x = x mod 2 = 0 and sums ss = map (fold_left ( + ) 0) ss in
  seq "cycle" (fun () -> cycle b); seq "cycle" (fun () -> cycle empty); seq "iterate" (fun () -> iterate (fun x -> note x; 2 * x) 1);
  seq "unfold" (fun () -> unfold (fun n -> if n > 3 then None else Some (n, n + 1)) 0); seq "mapi" (fun () -> mapi ( + ) a);
  seq "filter" (fun () -> filter even a); seq "scan" (fun () -> scan ( + ) 1 a); seq "drop" (fun () -> drop 2 a);
  seq "take_while" (fun () -> take_while (( > ) 5) a); seq "drop_while" (fun () -> drop_while (( > ) 5) a);
  seq "group" (fun () -> sums (group (fun x y -> x / 5 = y / 5) a)); seq "transpose" (fun () -> sums (transpose (List.to_seq [ a; b; a ])));
  seq "memoize" (fun () -> let m = memoize a in append m m); seq "once" (fun () -> let o = once a in append o o);
  seq "flat_map" (fun () -> flat_map (fun n -> take n a) b); seq "map2" (fun () -> map2 ( * ) a b); seq "interleave" (fun () -> interleave a b);
  seq "sorted_merge" (fun () -> sorted_merge Int.compare a b); seq "map_product" (fun () -> map_product (fun x y -> (100 * x) + y) a b);
  seq "product" (fun () -> map (fun (x, y) -> (100 * x) + y) (product (ints 0) (ints 0)));
  seq "partition" (fun () -> snd (partition even a)); seq "dispenser" (fun () -> of_dispenser (to_dispenser a));
  seq "take" (fun () -> take (-1) a); seq "drop" (fun () -> drop (-1) a); seq "init" (fun () -> init (-1) succ);
  int "compare" (fun () -> compare (fun _ _ -> 0) a b); int "equal" (fun () -> Bool.to_int (equal ( = ) b b));
  int "fold_left2" (fun () -> fold_left2 (fun s x y -> s + (x * y)) 0 a b); int "for_all2" (fun () -> Bool.to_int (for_all2 ( < ) a b));
  traced "find_index" (fun () -> opt (find_index (( < ) 3) a))
