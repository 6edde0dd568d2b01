(** Every form of an implementation. *)

let constants = 1, -2L, 'a', '\255', 1.5e3g, "\"\\\b\t\n\r\011 é", {x|q|x}
let rec f ~a ?(b = 1) (type t) () : t = function[@a] A | B when a -> 1 | _ -> .
and g x :> t = (x : a :> b), (x : t), f ~a ?b `A (`B 1)
let h : type a b c d e f g h i j. a = fun (type u) -> assert (lazy x)
let i : a :> b = try { r with a = r.b } with effect E, k -> r.a <- [| 1 |]
let _ = while a do if b then c else d done; for i = 1 downto 0 do () done
let _ = let module _ = M in let exception E in let open! M in (module M : S)
let _ = let* a = b and+ c = d in let x = new c in x#m [%e? _ when g]
let _ = match x with
  | ('a' .. 'z' as c), C (type a) (x : a), `A 1, { a; _ }, [| #t |] -> 1
  | lazy (module M) | exception M.(A) | [%e: int] -> 2
;; 1 [@@a: val x : t]
external e : a:_ -> ?b:'a * t -> (< m : 'a ' b' '\#let. t [@a]; t; .. > as 'o) = "e"
type nonrec +'a t = u = private A of int [@a] | B : 'a. { mutable a : #c } -> t
  constraint 'a = [< `A of & int [@a] | t > `A ]
and r = { a : (module S with type t = M.(t)) [@a] } and o = .. and v = F(X).t
type 'a t += private A : 'a. [%e] -> t | B = A
exception E of [> `A ] [@@a]
module F (X : S) () = (G (X) () : sig end) [@@a]
module rec A : S = (val x) and B : [%e] = [%e]
module type S
open struct end [@@a]
include M [@@a]
class virtual ['a] c ?(x = 1) = let y = 1 in let open M in object (self)
  inherit! ([t] d 1 : e) as super [@@a]
  inherit [%e]
  val mutable v = object end
  val virtual w : t
  method! private m : t = v <- {< v = 1 >}
  method virtual n : t
  constraint 'a = t
  initializer ()
  [@@@a] [%%e]
end
class type t = let open M in object ('s)
  inherit [%e]
  val mutable virtual v : t [@@a]
  method private m : t
  constraint 'a = t
  [@@@a] [%%e]
end
[%%e] [@@a]
