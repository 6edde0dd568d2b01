let _ = ~a:1, ~b, 2, ~(c : int), ~(d :> t), ~e:(f x)
let _ = f x; ~a, b
let _ = a.{~x, ~y}, (1, ~a:2) :: [ ~a, ~b ]
let ~a, ~b:_, c, ~(d : int) = x
let f (a, ..) = function ~a:(Some _), .. | _, ~a -> ()
type t = a:int * b:int * string
type u = a:int * int -> (a:int * int) -> int * b:int list -> a:int * int
type (+-'a, -+!'b, !+-'c) v
let _ = (module M : S with type t = F(X).t [@a]), ((module M) : (module S)) [@effect]
