(* Each evaluation of a definition makes a new exception; rebinding makes none. *)
module Make () = struct exception E exception V of int end
module A = Make ()
module B = Make ()
module Of (_ : sig end) = struct exception E end
module Empty = struct end
module C = Of (Empty)
module D = Of (Empty)
module Alias = A
module Included = struct include B end
exception Again = A.E
exception Again_v = B.V
exception Missing = Not_found
module Pass (X : sig exception E end) = struct exception F = X.E end
module P = Pass (C)
let name = function
  | A.E -> "A.E" | B.E -> "B.E" | C.E -> "C.E" | D.E -> "D.E"
  | A.V n -> "A.V" ^ string_of_int n | Again_v n -> "B.V" ^ string_of_int n
  | Not_found -> "Not_found" | _ -> "other"
let fresh () = let exception L in (L, function L -> true | _ -> false)
let rec nest n outer =
  let exception Level of int in
  try if n = 0 then outer () else nest (n - 1) (if n = 3 then fun () -> raise (Level 7) else outer)
  with Level v -> (100 * n) + v
let escape (type a) (f : (a -> unit) -> a) =
  let exception Return of a in
  try f (fun v -> raise_notrace (Return v)) with Return v -> v
exception Same
let first = Same
module Later = struct exception Same end
exception Mixed of int * string * float * int list
exception Tuple of (int * int)
exception Record of { code : int; mutable text : string }
let () =
  List.iter (fun e -> print_endline (name e))
    [ A.E; B.E; C.E; D.E; Alias.E; Included.E; Again; Again_v 1; A.V 2; B.V 3; Missing; P.F; Exit ];
  let e1, is1 = fresh () and e2, is2 = fresh () in
  Printf.printf "%b %b %b %b %b\n" (is1 e1) (is1 e2) (is2 e2) (e1 = e2) (first = Later.Same);
  Printf.printf "%d %g\n" (nest 5 (fun () -> 0)) (escape (fun return -> return 1.5; 0.));
  (match A.E with Again when false -> () | A.E -> print_endline "both names match" | _ -> ());
  List.iter (fun e -> print_endline (Printexc.to_string e))
    [ A.E; C.E; Again_v 1; Missing; e1; Later.Same; Mixed (-1, "a\"b", 1.5, [ 1 ]); Tuple (1, 2);
      Record { code = 1; text = "t" }; Exit; Failure "f"; Stack_overflow; Out_of_memory; Lazy.Undefined ]
