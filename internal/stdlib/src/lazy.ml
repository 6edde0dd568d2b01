type 'a t = 'a lazy_t

exception Undefined = CamlinternalLazy.Undefined

external force : 'a t -> 'a = "%lazy_force"
external is_val : 'a t -> bool = "caml_lazy_is_val"

let force_val l = force l
let from_fun f = lazy (f ())
let from_val x = let l = lazy x in ignore (force l); l
let map f l = lazy (f (force l))
let map_val f l = if is_val l then from_val (f (force l)) else map f l
