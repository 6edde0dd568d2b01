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
let add x y = note x; note y; x + y
let by_tens x y = note x; note y; compare (x / 10) (y / 10)
let array name f = traced name (fun () -> ints (Array.to_list (f ())))
let floats name f = show name (fun () -> String.concat " " (List.map string_of_float (Float.Array.to_list (f ()))))

let () =
  let open Array in
  [ [||]; [| 3; 8; 5; 2 |] ] |> List.iter (fun a ->
    let changed name f = array name (fun () -> let b = copy a in f b; b) and b = [| 1; 2; 3; 4 |] in
    [ (0, 0); (1, 2); (4, 0); (-1, 1); (3, 2); (1, -1); (max_int, 2) ] |> List.iter (fun (pos, len) ->
      array "sub" (fun () -> sub a pos len); changed "fill" (fun b -> fill b pos len 0); changed "blit" (fun b -> blit b 0 b pos len));
    array "map" (fun () -> map (add 1) a); array "mapi" (fun () -> mapi add a); array "map2" (fun () -> map2 add a b);
    changed "map_inplace" (map_inplace (add 1)); changed "mapi_inplace" (mapi_inplace add); changed "iter2" (iter2 (fun x _ -> note x) b);
    array "concat" (fun () -> concat [ a; b; [||]; append a a ]); array "folds" (fun () -> let l = fold_left add 0 a in [| l; fold_right add a 0 |]);
    array "fold_left_map" (fun () -> snd (fold_left_map (fun s x -> (add s x, s)) 0 a)); array "combine" (fun () -> snd (split (combine a b)));
    traced "find" (fun () -> opt (find_opt even a)); traced "find_index" (fun () -> opt (find_index even a));
    traced "for_all" (fun () -> string_of_bool (for_all even a || (exists even a && mem 5 a)));
    show "for_all2" (fun () -> string_of_bool (for_all2 ( <> ) a b)); show "exists2" (fun () -> string_of_bool (exists2 ( = ) a b));
    array "seq" (fun () -> of_seq (Seq.map (fun (i, x) -> i * x) (to_seqi a))); array "get" (fun () -> [| a.(3) |]);
    changed "shuffle" (shuffle ~rand); changed "bad shuffle" (shuffle ~rand:Fun.id));
  array "init" (fun () -> init (-1) succ); array "make" (fun () -> make (-1) 0);
  [ (2, 3); (0, -1); (-1, 0); (2, 0) ] |> List.iter (fun (m, n) ->
    array "make_matrix" (fun () -> map length (make_matrix m n 0)); array "init_matrix" (fun () -> concat (to_list (init_matrix m n add))));
  for n = 0 to 30 do
    let a = init n (fun _ -> rand 60) in
    array "sort" (fun () -> let a = copy a in sort by_tens a; a);
    array "stable_sort" (fun () -> stable_sort by_tens a; a)
  done;
  let open Float.Array in
  let a = init 4 (fun i -> 1.5 -. float i) in
  floats "append" (fun () -> append a (map Float.abs a)); floats "sub" (fun () -> sub a 3 2); floats "make" (fun () -> make (-1) 0.);
  floats "create" (fun () -> create (-1)); floats "matrix" (fun () -> (make_matrix 1 (-1) 0.).(0));
  floats "init" (fun () -> init (-1) float); floats "blit" (fun () -> blit a 0 a 3 2; a); floats "fill" (fun () -> fill a 3 2 0.; a);
  floats "map2" (fun () -> map2 ( +. ) a (make 1 0.)); floats "sort" (fun () -> set a 1 nan; sort Float.compare a; a);
  show "nan" (fun () -> string_of_bool (mem nan a) ^ string_of_bool (mem_ieee nan a))
