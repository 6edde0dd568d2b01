(* include, open, shadowing, and signatures that reorder or hide. *)
let t s v = print_string s; v
let show l = List.iter (Printf.printf " %d") l; print_newline ()
module Base = struct
  let a = t "a" 1
  let old () = a
  let a = t "b" (a + 1)
  let counter = ref 0
  let b, (c, _) = t "c" (3, (4, 5))
  exception E of int
  module Inner = struct let x = 10 let y = 20 end
  ;; print_string "d"
end
module Extended = struct
  let a = 0
  let early = a
  include Base
  let b = b * 100
  include struct let a = a + b let hidden = t "e" 6 end
  open struct let hidden = t "f" 7 let secret = 8 end
  let sum = hidden + secret
end
module Narrow : sig module Inner : sig val y : int end val c : int exception E of int val a : int end = Extended
module Primitives : sig val add : int -> int -> int val compare : float -> float -> int end = struct
  include Int let compare = Stdlib.compare
end
module Counter () = struct let n = ref (t "g" 0) let next () = incr n; !n end
include Counter ()
open Counter ()
module Alias = Base.Inner
module Constrained = struct include (Base : sig val c : int val old : unit -> int end) let a = 9 end
module _ = struct let () = print_string "h" end
module Lists = struct include List let length l = -length l end
let x = 1
let x = x + 1 and y = x
let () =
  show Extended.[ a; b; c; early; old (); hidden; sum ];
  incr Extended.counter; show [ !Base.counter; Narrow.a; Narrow.c; Narrow.Inner.y; Alias.x; x; y ];
  show [ (try raise (Base.E 1) with Narrow.E n -> n); Primitives.add 1 2; Primitives.compare 1. 2. ];
  show [ next (); next (); Constrained.a; Constrained.c; Lists.length (Lists.rev [ 1; 2 ]) ];
  for i = 1 to 2 do
    let open Counter () in
    let open struct let x = x + i + next () end in
    let module L = struct include Alias let x = y + i end in
    show [ x; L.x; L.y; Alias.(x + y) ]
  done;
  let ( + ) = ( * ) and ( && ) a b = a || b and ref n = n and raise _ = 0 and not b = b in
  show [ 3 + 4; Bool.to_int (t "l" false && t "r" (not true)); ref 5; raise Exit; Stdlib.(3 + 4) ];
  let module Array = struct let get a i = a - i end in
  show [ (10).(3) ]
