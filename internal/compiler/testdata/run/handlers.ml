(* Handlers, and the variables that must survive a raise. *)
exception Code of int
let[@inline never] fail_at n i = if i = n then raise (Code i)
let loop n =
  let count = ref 0 and sum = ref 0. and wide = ref 0L and seen = ref [] in
  (try
     for i = 1 to 5 do
       incr count; sum := !sum +. 0.5; fail_at n i; wide := Int64.add !wide 3L; seen := i :: !seen
     done
   with Code c -> count := !count + (100 * c));
  Printf.printf "%d %g %Ld %d\n" !count !sum !wide (List.length !seen)
let implicit a i d =
  let stage = ref 0 and f = ref 0. in
  try stage := 1; f := a.(i); stage := 2; stage := 10 / d; !stage with
  | Invalid_argument s -> print_string s; - !stage
  | Division_by_zero -> print_float !f; - !stage
let rec unwind n = if n = 0 then raise (Code 0) else try unwind (n - 1) with Code c when c < 3 -> raise (Code (c + 1))
let outside () = match 1 with n -> raise (Code n) | exception Code _ -> "wrong"
let either f = match f () with None | (exception Not_found) -> 0 | Some n | (exception Code n) -> n
let leave n =
  (* Each way out of the inner handler has to remove it. *)
  try
    (match (try if n > 0 then Some n else None with Exit -> Some (-1)) with Some 1 -> raise Exit | _ -> ());
    if (try n > 2 || raise Not_found with Not_found | Exit -> false) then raise Exit;
    "end"
  with Exit -> "outer"
let attempt f = print_endline (match f () with _ -> "fine" | exception e -> Printexc.to_string e)
let () =
  List.iter loop [ 1; 3; 9 ];
  List.iter (fun (i, d) -> Printf.printf " %d\n" (implicit [| 1.5 |] i d)) [ (0, 2); (1, 2); (-1, 2); (0, 0) ];
  attempt (fun () -> unwind 10);
  attempt outside;
  List.iter (fun f -> print_int (either f))
    [ (fun () -> None); (fun () -> Some 1); (fun () -> raise Not_found); (fun () -> raise (Code 2)) ];
  List.iter (fun n -> print_endline (leave n)) [ 0; 1; 2; 3 ];
  attempt (fun () -> let _ = 1 / 0 in ());
  attempt (fun () -> ignore (0 mod Sys.opaque_identity 0));
  attempt (fun () -> let _unused = [| 1 |].(1) in ());
  List.iter (fun i ->
    attempt (fun () -> [| 1 |].(i)); attempt (fun () -> "abc".[i]); attempt (fun () -> Bytes.set (Bytes.create 3) i 'x'))
    [ 0; 3; -1; max_int; min_int; 1 lsl 32; 1 lsl 61 ];
  attempt (fun () -> ([||] : float array).(0));
  attempt (fun () -> Array.make (-1) 0);
  attempt (fun () -> (raise Exit : int -> int) (raise Not_found));
  attempt (fun () -> Fun.protect ~finally:(fun () -> print_string "finally ") (fun () -> failwith "body"));
  attempt (fun () -> Fun.protect ~finally:(fun () -> raise Exit) ignore);
  attempt (fun () -> try raise Exit with Exit when raise Not_found -> () | _ -> ())
