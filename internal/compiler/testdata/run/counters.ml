(* Adding a constant to a field, which is one instruction unless a value on the way is used. *)
type t = { mutable a : int; mutable b : int }

let[@inline never] step t = t.a <- t.a + 1; t.b <- t.b - 32768
let[@inline never] far t = t.a <- t.a + 32768
let[@inline never] before t = let old = t.a in t.a <- old + 2; old
let[@inline never] after t = let next = t.b + 3 in t.b <- next; next
let[@inline never] across t u = t.a <- t.b + 1; u.b <- t.b + 1
let[@inline never] double t = t.a <- t.a * 2

let () =
  let t = Sys.opaque_identity { a = max_int; b = 0 } and u = Sys.opaque_identity { a = 5; b = 6 } in
  let show n = Printf.printf "%d %d %d %d %d\n" n t.a t.b u.a u.b in
  step t; show 0;
  far t; show 0;
  show (before t);
  show (after t);
  across t u; double u; show 0
