let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let ints l = "[" ^ String.concat ";" (List.map string_of_int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ string_of_int n

let int name f = show name (fun () -> string_of_int (f ()))

exception Custom of int * string * float * int list

let () =
  let q = Queue.of_seq (List.to_seq [ 1; 2; 3 ]) and s = Stack.of_seq (List.to_seq [ 1; 2; 3 ]) in
  Queue.transfer (Queue.copy q) q;
  show "queue" (fun () -> ints (Queue.length q :: List.of_seq (Queue.to_seq q)));
  for _ = 1 to 7 do int "take" (fun () -> Queue.take q) done;
  Queue.push 4 q;
  show "peek" (fun () -> opt (Queue.peek_opt q));
  show "stack" (fun () -> ints (Stack.fold (fun l x -> x :: l) [] s));
  for _ = 1 to 4 do int "pop" (fun () -> Stack.pop s) done;
  let dyn name f = show name (fun () -> let a = Dynarray.init 4 succ in f a; ints (Dynarray.capacity a :: Dynarray.to_list a)) in
  let open Dynarray in
  List.iter (dyn "dynarray")
    [ (fun a -> add_last a (pop_last a * 2); append_list a [ 5; 6 ]); (fun a -> append a (map succ a); fit_capacity a);
      (fun a -> set a 4 0); (fun a -> clear a; set a 0 0); (fun a -> reset a; add_last a (get_last a)); (fun a -> reset a; add_last a (pop_last a));
      (fun a -> iter (add_last a) a); (fun a -> append a a); (fun a -> truncate a (-1)); (fun a -> set_capacity a 2);
      (fun a -> ensure_capacity a (-1)); (fun _ -> ignore (make (-1) 0));
      (fun a -> blit ~src:a ~src_pos:0 ~dst:a ~dst_pos:3 ~len:3); (fun a -> blit ~src:a ~src_pos:2 ~dst:a ~dst_pos:0 ~len:3);
      (fun a -> blit ~src:a ~src_pos:0 ~dst:a ~dst_pos:5 ~len:1); (fun a -> append_seq a (to_seq_rev (filter (( < ) 2) a)));
      (fun a -> add_last a (fold_right ( - ) a (compare Int.compare a (create ())))) ];
  show "floats" (fun () -> string_of_float (fold_left ( +. ) 0. (of_array (to_array (of_list [ 1.5; 2. ])))));
  int "option" (fun () -> Option.get (Option.bind (Some 1) (fun _ -> None)));
  int "option" (fun () -> Option.compare Int.compare None (Some 1) + Option.value None ~default:5);
  int "result" (fun () -> Result.get_ok (Result.map succ (Error ()))); int "result" (fun () -> Result.get_error (Ok ()));
  int "either" (fun () -> Either.fold ~left:succ ~right:pred (Either.map_left succ (Left 1)));
  let l = lazy (print_endline "forced"; 1) in
  let later = Lazy.map_val succ l in
  show "lazy" (fun () -> string_of_bool (Lazy.is_val l || not (Lazy.is_val (Lazy.from_val 1.5))));
  int "lazy" (fun () -> Lazy.force later + Lazy.force l);
  int "protect" (fun () -> Fun.protect ~finally:(fun () -> print_endline "finally") (fun () -> raise Exit));
  int "protect" (fun () -> Fun.protect ~finally:(fun () -> raise Not_found) (fun () -> 1));
  let cell = Atomic.make 1 and id : int Type.Id.t = Type.Id.make () in
  int "atomic" (fun () -> ignore (Atomic.compare_and_set cell 1 5); let old = Atomic.fetch_and_add cell 2 in old + Atomic.get cell);
  show "type" (fun () -> string_of_bool (Type.Id.provably_equal id id <> None && Type.Id.provably_equal id (Type.Id.make ()) = None));
  List.iter (fun e -> int "exception" (fun () -> raise e)) [ Out_of_memory; Stack_overflow; Assert_failure ("f", 1, 2); Match_failure ("f", 1, 2); Failure "\"\n" ];
  let text = Printexc.to_string (Custom (1, "a", 2.5, [ 1 ])) in
  print_endline (List.nth (String.split_on_char '(' text) 1);
  Printexc.register_printer (function Custom _ -> Some "custom" | _ -> failwith "ignored");
  int "printer" (fun () -> raise (Custom (0, "", 0., []))); int "printer" (fun () -> raise Exit)
