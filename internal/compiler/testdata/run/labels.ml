(* Labelled and optional arguments: commuting, omission, and when defaults run. *)
[@@@warning "-6-16"]
let t s v = print_string s; v
let show n = Printf.printf " %d\n" n
let f ~a ~b c = (100 * a) + (10 * b) + c
let g ?(a = t "A" 1) ?(b = t "B" (a + 1)) c = (100 * a) + (10 * b) + c
let between x ?(d = t "D" 5) y z = x + d + y + z
let staged ~a = print_string "<"; fun ~b -> print_string ">"; fun ~c -> f ~a ~b c
let late ?(a = t "A" 1) () = print_string "<"; fun ?(b = t "B" 2) () -> a + b
let raw ?a () = match a with None -> -1 | Some a -> a
let twice ~x:first ~x:second = first - second
let apply (h : int -> int) = h 3
let () =
  show (f ~b:(t "b" 2) (t "c" 3) ~a:(t "a" 1));
  show (f 1 2 3);
  let p = f ~b:(t "b" 2) in
  print_string "|"; show (p ~a:(t "a" 1) 3); show (p ~a:4 5);
  let p = f (t "c" 3) ~b:(t "b" 2) in
  print_string "|"; show (p ~a:7);
  let p = (t "f" f) ~a:(t "a" 1) (t "c" 3) in
  print_string "|"; show (p ~b:7);
  show (g (t "c" 3));
  show (g ~b:(t "b" 7) 3);
  show (g ?a:(t "a" None) ?b:(t "b" (Some 4)) 3);
  let p = g ~a:(t "a" 5) in
  print_string "|"; show (p 1); show (p ~b:0 1);
  let p = g ~b:(t "b" 5) in
  print_string "|"; show (p 1); show (p ~a:0 1);
  let p = between 1 2 in
  print_string "|"; show (p 3); show (p 4);
  show (staged ~c:(t "c" 3) ~a:(t "a" 1) ~b:(t "b" 2));
  let p = staged ~a:(t "a" 1) ~c:(t "c" 3) in
  print_string "|"; show (p ~b:2); show (p ~b:4);
  let p = staged ~b:(t "b" 1) in
  print_string "|";
  let q = p ~a:2 in
  print_string "|"; show (q ~c:3);
  let p = late () in
  print_string "|"; show (p ()); show (late ~b:10 () ());
  show (raw ()); show (raw ~a:4 ());
  show (twice ~x:5 ~x:3);
  show (apply g);
  List.iter show (List.map g [ 1; 2 ]);
  show (3 |> g ~b:0);
  show (ListLabels.fold_left [ 1; 2; 3 ] ~init:0 ~f:( + ));
  let rec count ?(acc = 0) ~by n = if n = 0 then acc else count (n - 1) ~by ~acc:(acc + by) in
  show (count 10 ~by:3);
  let scale ?(k = 2.) ?pair:((a, b) = (1., 2.)) x = (k *. x) +. a +. b in
  Printf.printf "%g %g\n" (scale 1.5) (scale ~pair:(0., 0.) ~k:0.5 3.)
