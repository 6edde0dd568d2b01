(* An extension and attributes after each keyword that takes them. *)
let%e[@a] rec f = 1 and[@b] g = 2
let%e x and y
let _ = let%e[@a] x = 1 in begin%e[@a] x;%f y end
let _ = (fun%e[@a] x -> x), (function%e[@a] _ -> 1), begin%e end, begin[@a] end
let _ = (match%e[@a] x with _ -> 1), (try%e[@a] x with _ -> 1), if%e[@a] a then b
let _ = while%e[@a] a do b done; for%e[@a] i = 1 to 2 do () done
let _ = assert%e[@a] x, lazy%e[@a] x, new%e[@a] c, object%e[@a] end, (module%e[@a] M : S)
let _ = let module%e[@a] M = N in let open! %e[@a] M in let exception%e[@a] E in ()
let f (lazy%e[@a] x) (module%e[@a] M : S) = function exception%e[@a] E -> ()
type%e[@a] t = (module%e[@a] S with type t = u [@b]) and[@c] u
type%e[@a] t += A
exception%e[@a] E = F
external%e[@a] f : t = "f" "g"
module%e[@a] M = functor[@a] () -> struct[@a] end
module%e[@a] rec A : S = (val[@a] x : S :> T) and[@b] B : S = B
module type%e[@a] S = functor[@a] (_ : sig[@a] end) -> module type of[@a] M
open%e[@a] M
include%e[@a] M
class%e[@a] c = fun[@a] x -> object[@a] val[@a] v = 1 method[@a] m : type a. a = x end
class type%e[@a] c = object[@a] inherit[@a] d end
{%%e.f|text|}
{%%e x|text|x} [@@a]
let f {%e|p|} : {%e|t|} = {%e x|e|x}

(* Puns, indices and local opens. *)
let _ = { a; M.b; c : t; d :> t = 1 }, {< a; b = 1 >}, f ~a ?b ~(c : t) ~d:1 ?e:None
let f { a; M.b : t; _ } ~c ?d ~(e : t) ?(f : t = 1) ?g:(h = 2) ?i:_ = ()
let _ = a.(0) <- a.[1]; a.{0} <- a.{0, 1}; a.{0, 1, 2} <- a.{0, 1, 2, 3}
let _ = a.%(0) <- a.M.@[1; 2]
let ( .%{;..}<- ) = M.( .%() )
let _ = M.(), M.[], M.[1; 2], M.[||], M.{ a }, M.{< a >}, M.(module N : S), M.(::)
let f M.() M.[] M.[ a ] M.[| a |] M.{ a } M.(a, b) = ()
let _ = - 1, -. 1., - 1., + 1, +. x, - x, - - 1, !a.b, a##b#c, [1; 2;], a :: b :: c
