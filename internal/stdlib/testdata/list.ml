let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let ints l = "[" ^ String.concat ";" (List.map string_of_int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ string_of_int n
let seed = ref 7
let rand n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 8) mod n

(* A digest of the callbacks and their order. *)
let trace = ref 0
let note x = trace := ((!trace * 31) + x) land 0xffffffff
let traced name f = trace := 0; show name (fun () -> let s = f () in s ^ " after " ^ string_of_int !trace)

let even x = note x; x mod 2 = 0
let twice x = note x; 2 * x
let half x = if even x then Some (x / 2) else None
let add x y = note x; note y; x + y
let by_tens x y = note x; note y; compare (x / 10) (y / 10)

let () =
  [ []; [ 4 ]; [ 3; 8; 5; 2; 6 ] ] |> List.iter (fun l ->
    let list name f = traced name (fun () -> ints (f l)) and int name f = traced name (fun () -> string_of_int (f l)) in
    let bool name f = int name (fun l -> Bool.to_int (f l)) and option name f = traced name (fun () -> opt (f l)) in
    let other = [ 1; 1; 2; 3; 5 ] and pairs = List.mapi (fun i x -> (x, i)) l in
    let open List in
    int "hd" hd; list "tl" tl; int "length" length; list "rev" rev; list "append" (append other);
    iter (fun n ->
      int "nth" (fun l -> nth l n); option "nth_opt" (fun l -> nth_opt l n); list "take" (take n); list "drop" (drop n);
      int "compare_length_with" (fun l -> compare_length_with l n); list "init" (fun _ -> init n twice)) [ -1; 0; 1; 5 ];
    list "map" (map twice); list "mapi" (mapi add); list "rev_map" (rev_map twice); list "filter" (filter even);
    list "filteri" (filteri (fun i _ -> even i)); list "filter_map" (filter_map half);
    list "concat_map" (concat_map (fun x -> init (twice x mod 3) succ)); list "concat" (fun l -> concat [ l; []; l ]);
    int "fold_left" (fold_left add 1); int "fold_right" (fun l -> fold_right add l 1);
    list "fold_left_map" (fun l -> let a, l = fold_left_map (fun a x -> (add a x, a)) 0 l in a :: l);
    list "map2" (map2 add other); list "rev_map2" (rev_map2 add other); int "iter2" (fun l -> iter2 (fun x _ -> note x) l other; 0);
    int "fold_left2" (fold_left2 (fun a x y -> add a x * y) 0 other);
    int "fold_right2" (fun l -> fold_right2 (fun x y a -> add a x * y) l other 0);
    bool "for_all" (for_all even); bool "exists" (exists even); bool "mem" (mem 5); bool "memq" (memq 4);
    bool "for_all2" (for_all2 ( < ) other); bool "exists2" (exists2 ( = ) other); bool "equal" (equal ( = ) [ 4 ]);
    int "compare" (compare Int.compare [ 4 ]); int "compare_lengths" (compare_lengths [ 4 ]);
    int "find" (find even); option "find_opt" (find_opt even); option "find_index" (find_index even);
    option "find_map" (find_map half); option "find_mapi" (find_mapi (fun i x -> half (i + x)));
    list "take_while" (take_while (fun x -> x > 2)); list "drop_while" (drop_while (fun x -> x > 2));
    list "partition" (fun l -> let a, b = partition even l in a @ (0 :: b));
    list "partition_map" (fun l -> let a, b = partition_map (fun x -> if even x then Left x else Right (-x)) l in a @ b);
    int "assoc" (fun _ -> assoc 5 pairs); option "assq_opt" (fun _ -> assq_opt 5 pairs); bool "mem_assoc" (fun _ -> mem_assoc 4 pairs);
    list "remove_assoc" (fun _ -> snd (split (remove_assoc 5 pairs))); list "combine" (fun l -> map fst (combine l other));
    list "merge" (merge by_tens other); list "seq" (fun l -> of_seq (to_seq l)));
  for n = 0 to 24 do
    let l = List.init n (fun _ -> rand 60) in
    traced "sort" (fun () -> ints (List.sort by_tens l));
    traced "sort_uniq" (fun () -> ints (List.sort_uniq by_tens l))
  done
