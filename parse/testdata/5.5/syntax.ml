let type t = A and u = B in ()
let _ =
  let type t += C in
  let external id : 'a -> 'a = "%identity" in
  let module type S = sig end in
  let module rec A : S = B and B : S = A in
  let module M = N [@@a] in
  let exception E = F in
  let class c = object end in
  let class type c = object end in
  let [%%e] in
  let [@@@warning "-32"] in
  let%e[@a] module%f[@b] M = N in
  let[@a] open[@b] M in
  ()
type t = external "t"
type u = (module M : S) -> l:(module N : S with type t = M.t) -> (module S) -> N.t
type v = ('a. 'a -> 'a) -> l:('a 'b. 'a) -> ?o:('a. 'a) -> unit
let f (module M : S) ((module N) : (module S)) = ()
let g (id : 'a. 'a -> 'a) ~(l : 'a. 'a) ~m:(_ : 'a. 'a) ?(o : 'a. 'a = x) ?p:(_ : 'a. 'a) = ()
