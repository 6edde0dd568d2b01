let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let ints l = "[" ^ String.concat ";" (List.map string_of_int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ string_of_int n
let seed = ref 7
let rand n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 8) mod n

(* A digest of the callbacks and their order. *)
let trace = ref 0
let note x = trace := ((!trace * 31) + x) land 0xffffffff
let traced name f = trace := 0; show name (fun () -> let s = f () in s ^ " after " ^ string_of_int !trace)

module S = Set.Make (Int)
module M = Map.Make (Int)

let even x = note x; x mod 2 = 0

(* for_all visits a node before its children, so it shows a tree's shape. *)
let set name f = traced name (fun () -> let s = f () in ignore (S.for_all (fun x -> note x; true) s); ints (S.elements s))

let map name f =
  traced name (fun () -> let m = f () in ignore (M.for_all (fun k v -> note k; note v; true) m); ints (List.map fst (M.bindings m)))

let () =
  [ (0, 3); (1, 0); (5, 4); (9, 40); (45, 30) ] |> List.iter (fun (m, n) ->
    let la = List.init m (fun _ -> rand 60) in
    let lb = List.init n (fun _ -> rand 60) in
    let a = S.of_list la and b = S.of_seq (List.to_seq lb) in
    let open S in
    set "of_list" (fun () -> a); set "union" (fun () -> union a b); set "inter" (fun () -> inter a b); set "diff" (fun () -> diff a b);
    set "remove" (fun () -> List.fold_right remove lb a); set "filter" (fun () -> filter even a); set "partition" (fun () -> snd (partition even a));
    set "map" (fun () -> map (fun x -> note x; x * 7 mod 50) a); set "filter_map" (fun () -> filter_map (fun x -> if even x then Some (x / 4) else None) a);
    set "split" (fun () -> let _, _, above = split 20 a in above);
    show "queries" (fun () -> ints [ cardinal a; compare a b; min_elt a; max_elt a; choose a; find_first (( < ) 9) a; find_last (( > ) 50) a ]);
    show "tests" (fun () ->
      ints (List.map Bool.to_int [ subset a b; subset (inter a b) b; disjoint a b; equal a a; filter (fun _ -> true) a == a; remove 99 a == a; map Fun.id a == a ]));
    show "seqs" (fun () -> ints (List.of_seq (Seq.append (to_seq_from 30 a) (to_rev_seq b)))));
  [ (0, 3); (5, 4); (9, 40); (45, 30) ] |> List.iter (fun (m, n) ->
    let make n = M.of_list (List.init n (fun i -> (rand 60, i))) in
    let a = make m in
    let b = make n in
    map "merge" (fun () -> M.merge (fun k x y -> if even k then x else y) a b);
    map "union" (fun () -> M.union (fun k x y -> if even k then Some (x - y) else None) a b);
    map "mapi" (fun () -> M.mapi (fun k v -> note k; -v) a); map "filter" (fun () -> M.filter (fun k _ -> even k) a);
    map "filter_map" (fun () -> M.filter_map (fun k v -> if even k then Some v else None) b);
    map "partition" (fun () -> fst (M.partition (fun _ v -> even v) a)); map "split" (fun () -> let below, _, _ = M.split 33 b in below);
    map "remove" (fun () -> M.fold (fun k _ -> M.remove k) b a);
    map "update" (fun () -> M.fold (fun k v -> M.update k (function None -> Some v | Some _ -> None)) b a);
    show "queries" (fun () -> opt (M.find_opt 3 a) ^ ints [ M.compare compare a b; snd (M.min_binding a); fst (M.find_last (( > ) 50) a) ]);
    show "same" (fun () -> string_of_bool (M.fold M.add a a == a && M.remove 99 a == a && M.equal ( = ) a a));
    show "seqs" (fun () -> ints (List.of_seq (Seq.map snd (Seq.append (M.to_seq_from 30 a) (M.to_rev_seq b))))))
