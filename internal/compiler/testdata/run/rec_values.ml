(* let rec on values that are not functions. *)
let t s v = print_string s; v
let rec take n l = match l with a :: l when n > 0 -> a :: take (n - 1) l | _ -> []
let show l = List.iter (Printf.printf " %d") (take 7 l); print_newline ()
let rec ones = 1 :: ones
let rec even = 0 :: odd and odd = t "odd" 1 :: even
type node = { label : float; mutable next : node; get : unit -> float }
let rec a = { label = 1.; next = b; get = (fun () -> a.next.label) }
and b = { label = 2.; next = a; get = (fun () -> b.label +. a.get ()) }
let rec memo = let table = Hashtbl.create 8 in fun n ->
  match Hashtbl.find_opt table n with
  | Some v -> v
  | None -> let v = if n < 2 then n else memo (n - 1) + memo (n - 2) in Hashtbl.add table n v; v
type machine = State of (char -> machine) * string | Table of machine array | Inline of { self : machine; n : int }
type point = { x : float; y : float }
let cycle first second = let rec l = first :: second :: l in l
let () =
  show ones; show even; show (cycle 3 4);
  Printf.printf "%g %g %b %d\n" (a.get ()) (b.get ()) (a.next.next == a) (memo 60);
  let rec l = (print_string "effect"; let tail = 2 :: l in 1 :: tail) in
  show l;
  let rec first = t "a" 1 :: second and plain = t "b" 5 and second = t "c" 2 :: first and get () = plain + List.hd second in
  show (get () :: first);
  let rec off = State ((function '+' -> on | _ -> off), "off") and on = State ((function '-' -> off | _ -> on), "on") in
  (match String.fold_left (fun m c -> match m with State (f, _) -> f c | m -> m) off "+x-+" with
   | State (_, name) -> print_endline name | _ -> ());
  let rec table = Table [| table; inline |] and inline = Inline { self = inline; n = 3 } in
  (match table with Table [| Table [| _; Inline { self = Inline r; _ } |]; _ |] -> show [ r.n ] | _ -> ());
  let rec handlers = [| (fun n -> if n = 0 then 0 else handlers.(1) (n - 1)); (fun n -> 2 + handlers.(0) n) |] in
  let rec cell = ref (fun n -> if n = 0 then 1 else n * !cell (n - 1)) in
  let rec p = { x = t "x" 1.; y = 2. } and norm () = p.x +. p.y and floats = [| 1.; 2. |] and sum () = floats.(1) +. norm () in
  let rec nested = let rec inner = 1 :: outer and outer = 2 :: nested in 3 :: inner in
  let rec tagged = `Next (1, tagged) in
  let (`Next (_, `Next (n, _))) = tagged in
  show [ handlers.(0) 4; !cell 5; truncate (sum ()); n ]; show nested;
  let rec f = let g n = if n = 0 then 0 else 1 + f (n - 1) in g and unit = ignore 0 and constant = 4 in
  unit; show [ f constant ]
