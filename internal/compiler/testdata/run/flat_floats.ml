(* Floats in records, arrays and refs, seen by code that knows their type and by code that does not. *)
type vector = { x : float; mutable y : float; z : float }
type 'a pair = { first : 'a; mutable second : 'a }
type length = float
type aliased = { a : length; b : length }
module Hidden : sig type t val make : float -> t val get : t -> float val all : t array end = struct
  type t = float let make f = f let get f = f let all = [| 1.; 2. |]
end
type opaque = { h : Hidden.t; g : float }
let show a = Array.iter (Printf.printf "%g ") a; print_newline ()
let[@inline never] literal a b = [| a; b; a |]
let[@inline never] swap a i j = let v = a.(i) in a.(i) <- a.(j); a.(j) <- v
let[@inline never] flip p = { first = p.second; second = p.first }
let[@inline never] exchange r v = let old = !r in r := v; old
let[@inline never] ends = function [| a; _; b |] -> [ a; b ] | _ -> []
let dot a b = let s = ref 0. in for i = 0 to Array.length a - 1 do s := !s +. (a.(i) *. b.(i)) done; !s
let constant () = [| 1.; 2.; 3.; 4.; 5.; 6. |]
let () =
  let v = { x = 1.; y = 2.; z = 3. } in
  let w = { v with z = 4. } and before = v.y in
  v.y <- v.y +. w.z;
  show [| v.x; v.y; w.y; w.z; before; (let r = { a = 1.; b = 2. } in r.b) |];
  let a = literal 1.5 2.5 and n = literal 1 2 in
  swap a 0 1; swap n 0 1; a.(2) <- a.(2) +. float n.(0);
  show a; show (Array.of_list (ends a));
  (match a with [| 2.5; b; c |] -> show [| b; c |] | _ -> ());
  let p = flip { first = 1.; second = 2. } and r = ref 1.25 in
  p.second <- p.second +. exchange r 8.;
  show [| p.first; p.second; !r; dot a a |];
  Hidden.all.(0) <- Hidden.make 7.;
  let o = { h = Hidden.all.(0); g = 1. } in
  show (Array.map Hidden.get (Array.append [| o.h; Hidden.make o.g |] Hidden.all));
  (constant ()).(0) <- 9.; show (constant ());
  show (Array.concat [ [||]; Array.make 2 0.5; Array.sub (constant ()) 4 2; Array.init 2 float; Array.map float [||] ]);
  let c = constant () in
  Array.blit c 0 c 1 4; Array.fill c 4 2 (-0.); show c;
  Array.sort (fun a b -> compare b a) c; show c;
  let m = Array.make_matrix 2 2 1. in
  m.(0).(1) <- 5.; Array.iter show m;
  show (Array.map Lazy.force [| lazy 1.; Lazy.from_val 2.; lazy (!r +. 1.) |]);
  Printf.printf "%b %b\n" (Array.make 0 1. = [||]) (a = Array.copy a)
