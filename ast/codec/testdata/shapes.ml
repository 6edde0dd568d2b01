(* What every version parses, but not every version keeps in the same shape. *)
let a : int = 1
let a : (int)= (1 : int)
let (a : int) = 1
let (a, b) : int * int = (1, 2)
let _ : int = 1
let a :> t = b
let a : t :> u = b
let a : 'a. 'a -> 'a = fun x -> x
let a : 'a. 'a -> 'a = fun (type a) -> (fun x -> x : a -> a)
let a : type a b. a -> b M.a -> (a [@b: a]) = fun x y -> x
let a : type a. (module S with type t = a) -> < m : a; .. > -> [ `A of a ] = function _ -> 1
let[@a] a : int = 1 [@@b]
let f x y = 1
let f x = fun y -> 1
let f = fun x -> fun y z -> fun[@a] w -> 1
let f x = (fun y -> 1)
let f = (fun x y -> 1)
let f = ((fun[@a] x y -> 1) [@b])
let f x = function _ -> 1
let f x = (function _ -> 1)
let f x = function[@a] _ -> 1
let f = function[@a] _ -> fun x -> 1
let f x : int = 1
let f x:(int)= (1 : int)
let f x = (1 : int)
let f x :> t = 1
let f x : t :> u = function _ -> 1
let f = fun x : int -> 1
let f = (fun x y : int -> function _ -> 1)
let f ~a ?b ?(c = 1) ~(d : int) ?e:(Some _ = None) ~f:g : int = 1
let f (type a) = 1
let f (type a) : a = 1
let f (type a b) x (type c d) (type e) y : a = 1
let f (type a) = function _ -> 1
let f (type a) : a = function _ -> 1
let f (type a) = fun x -> 1
let f x = fun (type a) y -> 1
let f x (type a) = 1
let f = fun (type a) -> fun (type b) x -> 1
let f = fun (type a) (x : a) : a -> x
class c = let x : int = 1 in object
  method a x y : int = 1
  method b : type a. a -> a = function x -> x
  method c : 'a. 'a -> 'a = fun x -> x
  method d (type a) x = 1
  val e : int = 1
end
module A = F ()
module B = F (struct end) () ((struct end) [@a])
type t = (int as 'a) * (int as ' b)
let c = function 'a' .. 'z' | ((-1)) | "s" -> ((1), - 2, -. 1., {x|s|x}, {%a|b|})
let l = let module M = N in let exception E of int in let open! M in M.(1)
let p (module M : S with type t = int) = (module M : A.S)
let f = begin fun x y z -> 1 end, begin fun x (type a b) y : a -> 1; end, (fun x y -> 1 ; )
let (x [@a]) : int = 1 and (y) : int = 2
