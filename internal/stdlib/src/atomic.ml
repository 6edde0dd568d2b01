(* A program has one thread. *)

type 'a t = 'a ref

let make x = ref x
let make_contended = make
let get r = !r
let set r x = r := x
let exchange r x = let old = !r in r := x; old
let compare_and_set r seen x = !r == seen && (r := x; true)
let fetch_and_add r n = exchange r (!r + n)
let incr r = incr r
let decr r = decr r
