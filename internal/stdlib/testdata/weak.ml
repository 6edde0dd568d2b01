let keep x = ignore (Sys.opaque_identity x)
let fresh n = ref (Sys.opaque_identity n)
let show a = print_endline (String.concat " " (List.init (Weak.length a) (fun i -> match Weak.get a i with Some r -> string_of_int !r | None -> "-")))
let attempt f = try keep (f ()) with Invalid_argument m -> print_endline m

(* Every third element is held. The long array starts out old. *)
let[@inline never] load a = List.filter (fun r -> !r mod 3 = 0) (List.init 7 (fun i -> let r = fresh i in Weak.set a i (Some r); r))

let () =
  let short = Weak.create 7 and long = Weak.create 5000 and view = Weak.create 7 in
  for _ = 1 to 2 do
    let held = load short @ load long in
    Gc.minor (); Gc.full_major (); Gc.full_major ();
    show short; Weak.blit long 0 view 0 7; show view;
    Printf.printf "%b %b\n" (Option.get (Weak.get short 0) == List.hd held) (Option.get (Weak.get_copy short 0) == List.hd held);
    Weak.blit short 0 short 1 6; show short;
    Weak.blit short 1 short 0 6; show short;
    Weak.fill short 1 2 (Some (List.nth held 2)); Weak.set short 0 None; show short;
    keep held
  done;
  Gc.full_major (); show short;
  let numbers = Weak.create 1 in
  Weak.set numbers 0 (Some 0); Gc.full_major (); Printf.printf "%b %d\n" (Weak.check numbers 0) (Weak.length (Weak.create 0));
  attempt (fun () -> Weak.create (-1)); attempt (fun () -> Weak.get short 7); attempt (fun () -> Weak.set short (-1) None);
  attempt (fun () -> Weak.check short 7); attempt (fun () -> Weak.get_copy short 7);
  attempt (fun () -> Weak.fill short 6 2 None); attempt (fun () -> Weak.blit short 0 long 4999 2)

module Set = Weak.Make (struct type t = int ref let equal = ( = ) let hash r = !r mod 50 end)

let () =
  let s = Set.create 1 in
  let held = Array.init 100 (fun i -> keep (Set.merge s (fresh (1000 + i))); Set.merge s (fresh i)) in
  Gc.full_major ();
  Printf.printf "%d %d %b\n" (Set.count s) (Set.fold (fun r n -> !r + n) s 0) (Array.for_all (fun r -> Set.merge s (fresh !r) == r) held);
  let twin = fresh 7 in
  Set.add s twin; Set.remove s (fresh 57);
  Printf.printf "%d %b %b %d\n" (List.length (Set.find_all s twin)) (Set.mem s (fresh 57)) (Set.find_opt s (fresh 1000) = None) !(Set.find s (fresh 99));
  Set.clear s; Set.iter (fun _ -> assert false) s; keep (held, twin)
