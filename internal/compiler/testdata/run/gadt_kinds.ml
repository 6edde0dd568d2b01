(* Values whose kind depends on a GADT or on a functor's argument. *)
let hide = Sys.opaque_identity
type _ ty = I : int ty | F : float ty | S : string ty | L : int64 ty | P : 'a ty * 'b ty -> ('a * 'b) ty | A : 'a ty -> 'a array ty
let rec add : type a. a ty -> a -> a -> a = fun t x y -> match t with
  | I -> x + y | F -> x +. y | S -> x ^ y | L -> Int64.add x y
  | P (a, b) -> (add a (fst x) (fst y), add b (snd x) (snd y)) | A a -> Array.map2 (add a) x y
let rec show : type a. a ty -> a -> string = fun t x -> match t, x with
  | I, 0 -> "zero" | F, 0. -> "zero." | S, "" -> "empty" | L, 0L -> "zeroL" | A F, [| a |] -> string_of_float a | A I, [| a |] -> string_of_int a
  | I, n -> string_of_int n | F, f -> string_of_float f | S, s -> s | L, l -> Int64.to_string l
  | P (a, b), (x, y) -> show a x ^ "," ^ show b y | A a, v -> String.concat ";" (List.map (show a) (Array.to_list v))
let[@inline] small (type a) (t : a ty) (x : a) : a = match t with I -> x + 1 | F -> x +. 1. | L -> Int64.succ x | _ -> x
let[@inline] loop (type a) (t : a ty) (x : a) : a =
  let r = ref x in
  for _ = 1 to 3 do match t with I -> r := !r + 1 | F -> r := !r *. 2. | S -> r := !r ^ "." | _ -> () done; !r
let[@inline] zero (type a) (t : a ty) (x : a) : a = match t with I -> 0 | F -> 0. | S -> "" | L -> 0L | _ -> x
let[@inline] both t x = List.iter (fun t -> print_endline (show t (add t (small t x) (loop t (zero t x))) ^ " " ^ show t (loop t x))) [ t; hide t ]
let[@inline] hidden t x = let t = hide t in print_endline (show t (small t (loop t x)) ^ show t (zero t x))
let () = both I 1; both F 1.5; both S "s"; both L 4L; both (P (F, I)) (1., 2); both (A F) [| 1. |]; both (A I) [| 1 |]
let () = hidden I 1; hidden F (hide 1.5 +. 1.); hidden S "s"; hidden L (Int64.neg (hide 4L))
type (_, _) eq = Refl : ('a, 'a) eq
let[@inline] twice (type a) (w : (a, float) eq option) (x : a) n = let s = ref 0. in
  for _ = 1 to n do match w with Some Refl -> s := !s +. x | None -> () done; !s
let[@inline never] outer (type a) (w : (a, float) eq option) (x : a) = twice w x 3
let () = Printf.printf "%g %g %g\n" (outer (Some Refl) 2.) (outer None 5) (twice (hide None) (hide 1 + 1) (hide 2))
let[@inline never] late : type a. a ty -> a -> unit -> float = fun t x () -> match t with F -> x | I -> float x | _ -> 0.
let[@inline never] given : type a. (a, float) eq option -> a -> a = fun w x -> match w with Some Refl -> x +. 1. | None -> x
let[@inline never] refl : type a. (a, float) eq -> a -> float = fun Refl x -> x +. 1.
let () = Printf.printf "%g %g %d %g\n" (late F 1. ()) (late I 2 ()) (given None 3) (refl Refl 1.)
type any = Any : 'a ty * 'a -> any
let () = List.iter (function Any (F, x) when x > 1. -> print_float x | Any (I, (1 | 2 as x)) -> print_int x | Any (t, x) -> print_string (show t x))
  [ Any (F, 2.); Any (I, 2); Any (F, 0.5); Any (S, "x"); Any (L, 3L) ]
module Pairs (X : sig type t val v : t end) = struct
  type r = { a : X.t; mutable b : X.t }
  let r = { a = X.v; b = X.v }
  let all = [| X.v; r.b |]
  let first = function [| x; _ |] -> x | _ -> r.a
  let z = lazy (first all)
end
module M = Pairs (struct type t = float let v = hide 2.5 end)
let () = M.r.b <- M.r.a +. M.all.(1) +. M.first [| 1.; 2. |] +. Lazy.force M.z; print_float M.r.b
type u = U of float [@@unboxed]
type ur = { p : u; q : u }
let () = let a = [| U 1.; U (hide 2.) |] and r = hide { p = U 3.; q = U 4. } in
  let U x = a.(1) and U y = (Array.map Fun.id a).(0) and U z = r.q in print_float (x +. y +. z)
let rec floats = [| 1.; 2. |] and first () = floats.(1)
let () = print_float (first ())
let () = let a = [| lazy 1.; lazy (hide 2.) |] in ignore (Lazy.force a.(1)); Gc.full_major (); print_float (Lazy.force (Array.copy a).(1))
let () = let e : float array = hide [||] in print_int (Array.length (Array.append e [| 1. |]) + compare e [||] + compare [| nan |] [| nan |])
