(* Each constructor of OCaml 5.3's Parsetree. This parses, but has no type. *)

(** A doc comment *)
let constants = (1, -2L, 'a', '\255', "text", {|raw|}, {tag|é|tag}, 1.5, 2e3g)
let rec f x ~l ?(o = 1) (type t) : int = f x ~l ?o:None and g = function A | B -> 1 | _ -> .
let h x :> t = x and i x : t :> u = function[@hot] y when y -> x
let a : type t. t -> t = x and b : 'a. 'a list = [] and c : t :> u = x and d :> u = x

let expressions =
  let rec x = ((1)) in
  let module M = N in
  let module _ = N in
  let exception E of int in
  let open! M in
  let* y = 1 and+ z = 2 in
  (try assert x with E n -> lazy n | effect (Ask q), k -> k);
  (match `A, `B 1 with _ -> { x with M.f = 1; g }.f <- { h = [| 1; 2 |] }.h);
  if x then y; if x then y else z;
  while x do y done; for i = 0 to 1 do x done; for i = 1 downto 0 do y done;
  (x : t), (x :> u), (x : t :> u), x#m, new M.c, {< v = 1 >}, (fun (type t) -> x),
  (module M), (module M : S with type t = int), object end, [%e 1] [@a]

let patterns = function
  | (_ as x), 1, 'a' .. 'z', C (type a b) y, `A, `B _, { f; M.g = _; _ }, { h }, [| _ |] -> 0
  | (x : t), #t, lazy _, (module M), (module _), [%p], M.(x) | exception E -> 1

type +'a t = _ -> l:'a -> ?o:int -> int * F(M.N).t constraint 'a = int
and (-!'a, _) u = M.u = private A | B of int * int | C of { mutable f : 'a. 'a } | D : 'b. 'b -> t
type nonrec r = { f : < m : int; t; .. >; g : < > * 'a #c as 'b } and o = .. and e = |
type v = [ `A | `B of int | t ] * [> `A ] * [< `A of & int & t | `B > `A ] * [< `A ] * M.(t) * [%t]
type 'a M.o += private E of int | F : t | G = M.G
exception E of { f : int } [@@a: int] [@@b: val x : t] [@@c? x when y] [@@d? _]
external p : int = "p" "q";;
1 [@@a];;
[@@@floating]
[%%item] [@@a]

class virtual ['a] c ?(x = 1) = let y = 2 in let open M in object (self)
  inherit! [int] d 1 as super
  inherit ([%c] : t)
  val! mutable v = 1
  val virtual w : int
  method! private m : 'a. 'a = v <- 2
  method n = 1
  method virtual o : int
  constraint 'a = int
  initializer x
  [@@@a]
  [%%e]
end
class type t = let open M in object ('self)
  inherit [int] u
  inherit [%c]
  val mutable v : int
  val virtual w : int
  method private m : int
  method virtual n : int
  constraint 'a = int
  [@@@a]
  [%%e]
end

module M = functor (X : S) (_ : S) () -> (F (X) () : S)
module rec A : S = struct include (val x) end and B : S = [%m]
module type Abstract
module type S = functor (X : module type of M) () -> sig end with type t = int and type u := int
  and module A = B and module C := D and module type E = F and module type G := [%s]
open M
# 1000 "other.ml"
let moved = ()
