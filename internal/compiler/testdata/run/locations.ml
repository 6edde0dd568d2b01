(* The places that Match_failure, Assert_failure and __LOC__ report. *)
[@@@warning "-8"]
# 4 "locations.ml"
let attempt f =
  match f () with
  | _ -> print_endline "no failure"
  | exception Match_failure (file, line, column) -> Printf.printf "match %s:%d:%d\n" file line column
  | exception Assert_failure (file, line, column) -> Printf.printf "assert %s:%d:%d\n" file line column
let by_function = function 0 -> ()
let by_parameter (Some a) b = a + b
let by_second a (Some b) = a + b
let by_default ?x:(Some a = None) () = a
let ( let+ ) a f = f a
let () =
  attempt (fun () -> match 1 with 0 -> ());
  attempt (fun () -> (match 1 with 0 -> ()));
  attempt (fun () -> begin match 1, 2 with 0, _ -> () end);
  attempt (fun () -> by_function 1);
  attempt (fun () -> by_parameter None);
  attempt (fun () -> by_parameter None 1);
  attempt (fun () -> by_second 1 None);
  attempt (fun () -> by_default ());
  attempt (fun () -> (fun [ a ] -> a) []);
  attempt (fun () -> let Some a = None in a);
  attempt (fun () -> let a = 1 and [ b ] = [] in a + b);
  attempt (fun () -> let a, 0 = 1, 2 in a);
  attempt (fun () -> let+ Some a = None in a);
  attempt (fun () -> match 1 with n when n > 1 -> ());
  attempt (fun () -> match 1 with 0 -> () | exception Exit -> ());
  attempt (fun () -> let module M = struct let [ a ] = [] end in M.a);
  attempt (fun () -> assert false);
  attempt (fun () -> (assert (1 > 2)));
  attempt (fun () -> assert (print_string "once "; true));
  attempt (fun () ->
    assert
      (1 > 2));
  (try assert false with e -> print_endline (Printexc.to_string e));
  try by_function 1 with e -> print_endline (Printexc.to_string e)
let position (file, line, first, last) = Printf.printf "%s %d %d %d\n" file line first last
let () =
  print_endline __LOC__; print_endline __FILE__; print_endline __MODULE__;
  Printf.printf "%d\n" __LINE__; position __POS__;
  print_endline (fst (__LOC_OF__ (1 + 2)));
  Printf.printf "%d\n" (fst (__LINE_OF__
    "next"));
  position (fst (__POS_OF__ (1 +
    2)))
let named () = __FUNCTION__
let outer () = let inner () = __FUNCTION__ in inner ()
module M = struct let value = __FUNCTION__ module F (_ : sig end) = struct let f () = __FUNCTION__ end end
module N = M.F (struct end)
let () = List.iter print_endline [ named (); outer (); M.value; N.f (); (fun () -> __FUNCTION__) () ]
# 100 "elsewhere.ml"
let () = print_endline __LOC__; attempt (fun () -> assert false)
