(* More live values than registers, across calls, allocations, collections and handlers. *)
let[@inline never] churn n = ignore (Sys.opaque_identity (List.init n string_of_int)); Gc.minor (); n
let[@inline never] crowd n f =
  let a = n + 1 and b = [ n ] and c = f +. 1. and d = string_of_int n and e = Int64.of_int (n * 8) in
  let g = n * 3 and h = ref n and i = f *. 2. and j = (n, f) and k = Int32.of_int (n * 16) in
  let l = n lsl 40 and m = Some f and o = f -. 3. and p = [| f; f |] and q = Int64.shift_left e 20 in
  let r = n - 9 and s () = n + !h and t = f /. 4. and u = Bytes.make 9 'u' and v = Nativeint.of_int (n * 4096) in
  let f1 = c +. i and f2 = c *. o and f3 = i -. t and f4 = o *. t and f5 = c *. c and f6 = i *. i and f7 = o *. o in
  let f8 = f1 +. f2 and f9 = f3 +. f4 and f10 = f5 +. f6 and f11 = f7 +. f1 and f12 = f2 *. f3 and f13 = f4 -. f5 in
  let fresh = (a, b, [ c; i ], d) in
  h := churn 5;
  (try if churn 3 = 3 then raise (Failure (d ^ d)) with Failure text -> Gc.full_major (); print_string text);
  let a', b', c', d' = Sys.opaque_identity fresh in
  Printf.printf " %d %d %g %s %Ld %d %d %g %g %ld\n" (a + a') (List.hd b + List.hd b') (c +. List.hd c') (d ^ d') e g !h i (snd j) k;
  Printf.printf "%d %g %g %g %Ld %d %d %g %s %nd\n" l (Option.get m) o p.(1) q r (s ()) t (Bytes.to_string u) v;
  List.iter (Printf.printf "%g ") [ f1; f2; f3; f4; f5; f6; f7; f8; f9; f10; f11; f12; f13 ];
  print_newline ()
let rec frames n =
  if n = 0 then float (churn 10)
  else
    let text = string_of_int n and half = float n /. 2. and wide = Int64.of_int (n * 8) in
    let below = frames (n - 1) in
    below +. half +. float_of_string text +. Int64.to_float wide
let () =
  crowd 7 1.5; crowd (-100) 0.25;
  Printf.printf "%g\n" (frames 200);
  let old = Array.make 300 [] and cell = ref "" in
  Gc.full_major ();
  for i = 0 to 299 do old.(i * 7 mod 300) <- [ float i ]; cell := string_of_int i; if i mod 50 = 0 then Gc.minor () done;
  Printf.printf "%g %s\n" (Array.fold_left (fun s l -> s +. List.hd l) 0. old) !cell
