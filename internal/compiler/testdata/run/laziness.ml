(* Lazy values: memoised results and exceptions, cycles, patterns, and forced values that move. *)
let t s v = print_string s; v
let attempt f = print_endline (match f () with n -> string_of_int n | exception e -> Printexc.to_string e)
let collect () = ignore (Sys.opaque_identity (List.init 50 string_of_int)); Gc.minor ()
type 'a stream = Cons of 'a * 'a stream Lazy.t
let rec zip f (Cons (a, s)) (Cons (b, u)) = Cons (f a b, lazy (zip f (Lazy.force s) (Lazy.force u)))
let rec nth (Cons (a, s)) n = if n = 0 then a else nth (Lazy.force s) (n - 1)
let rec fibs = Cons (0, lazy rest) and rest = Cons (1, lazy (zip ( + ) fibs rest))
let () =
  let once = lazy (t "once " 1) in
  Printf.printf "%b\n" (Lazy.is_val once);
  attempt (fun () -> Lazy.force once + Lazy.force once);
  collect ();
  Printf.printf "%b %d\n" (Lazy.is_val once) (Lazy.force once);
  let failing = lazy (failwith (t "raise " "lazy")) in
  attempt (fun () -> Lazy.force failing); collect (); attempt (fun () -> Lazy.force failing);
  let rec self = lazy (Lazy.force self + 1) in
  attempt (fun () -> Lazy.force self); attempt (fun () -> Lazy.force self);
  let rec caught = lazy (try Lazy.force caught with Lazy.Undefined -> 5) in
  attempt (fun () -> Lazy.force caught);
  let inner = lazy (t "inner " 2) in
  let outer = lazy (t "outer " inner) and direct = lazy inner and made = Lazy.from_val inner in
  ignore (Lazy.force outer); ignore (Lazy.force direct); collect ();
  Printf.printf "%b %b %b\n" (Lazy.is_val (Lazy.force outer)) (Lazy.is_val (Lazy.force direct)) (Lazy.is_val (Lazy.force made));
  attempt (fun () -> let (lazy (lazy n)) = outer in n);
  let f = lazy (t "float " 1.5) in
  ignore (Lazy.force f); collect ();
  let cells = Array.make 2 f in
  cells.(1) <- lazy (t "second " 2.);
  attempt (fun () -> truncate (Lazy.force cells.(0) *. Lazy.force cells.(1)));
  let pick = function true, _ -> 0 | false, (lazy 1) -> 1 | false, (lazy n) -> n in
  attempt (fun () -> pick (true, lazy (t "never " 1)));
  attempt (fun () -> pick (false, lazy (t "forced " 7)));
  attempt (fun () -> let (lazy _) = lazy (t "wildcard " 1) in 0);
  attempt (fun () -> let g (lazy a) b = a + b in let p = g (lazy (t "late " 1)) in print_string "partial "; p 1);
  let r = ref 1 in
  let read = lazy !r in
  r := 2;
  attempt (fun () -> Lazy.force read);
  attempt (fun () -> Lazy.force (Lazy.map succ (Lazy.from_fun (fun () -> 1))));
  attempt (fun () -> Lazy.force (lazy succ) 1);
  Printf.printf "%b %b %b\n" (Lazy.is_val (lazy 1)) (Lazy.is_val (lazy (fun () -> ()))) (once = Lazy.from_val 1);
  attempt (fun () -> nth fibs 80)
