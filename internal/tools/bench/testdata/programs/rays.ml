(* kind: floats *)
(* Traces rays through spheres, with vectors as immutable records. *)

type vec = { x : float; y : float; z : float }
type sphere = { centre : vec; radius : float }

let ( +| ) a b = { x = a.x +. b.x; y = a.y +. b.y; z = a.z +. b.z }
let ( *| ) k a = { x = k *. a.x; y = k *. a.y; z = k *. a.z }
let ( -| ) a b = a +| (-1. *| b)
let dot a b = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
let unit a = 1. /. sqrt (dot a a) *| a
let scene = List.init 12 (fun i -> { centre = { x = float (i mod 4) -. 1.5; y = float (i / 4) -. 1.; z = 4. +. float (i mod 2) }; radius = 0.55 })
let light = unit { x = 1.; y = 2.; z = -2. }

let distance origin direction { centre; radius } =
  let v = centre -| origin in
  let along = dot v direction in
  let gap = (along *. along) -. dot v v +. (radius *. radius) in
  if gap < 0. || along < 0. then infinity else along -. sqrt gap

let rec trace bounces origin direction =
  let nearer (best, hit) s = let d = distance origin direction s in if d > 1e-6 && d < best then (d, Some s) else (best, hit) in
  match List.fold_left nearer (infinity, None) scene with
  | _, None -> 0.1
  | d, Some s ->
      let point = origin +| (d *| direction) in
      let normal = unit (point -| s.centre) in
      let lit = Float.max 0. (dot normal light) in
      if bounces = 0 then lit else lit +. (0.5 *. trace (bounces - 1) point (direction -| (2. *. dot direction normal *| normal)))

let rounds = 1000

let () =
  let sum = ref 0. in
  for row = 1 to rounds do
    for column = 1 to 1000 do
      sum := !sum +. trace 3 { x = 0.; y = 0.; z = 0. } (unit { x = (float column /. 1000.) -. 0.5; y = (float row /. float rounds) -. 0.5; z = 1. })
    done
  done;
  Printf.printf "%.2f\n" !sum
