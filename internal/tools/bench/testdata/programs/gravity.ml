(* kind: floats *)
(* Bodies that attract each other, in records of floats. *)

type body = { mutable x : float; mutable y : float; mutable z : float; mutable vx : float; mutable vy : float; mutable vz : float; mass : float }

let bodies =
  Array.init 8 (fun i ->
      let k = float (i + 1) in
      { x = k; y = 1. /. k; z = 0.1 *. k; vx = 0.; vy = sqrt (1. /. k); vz = 0.01; mass = 1. /. (k *. k) })

let step dt =
  for i = 0 to Array.length bodies - 1 do
    let a = bodies.(i) in
    for j = i + 1 to Array.length bodies - 1 do
      let b = bodies.(j) in
      let dx = b.x -. a.x and dy = b.y -. a.y and dz = b.z -. a.z in
      let square = (dx *. dx) +. (dy *. dy) +. (dz *. dz) +. 0.5 in
      let pull = dt /. (square *. sqrt square) in
      let on_a = pull *. b.mass and on_b = pull *. a.mass in
      a.vx <- a.vx +. (dx *. on_a); a.vy <- a.vy +. (dy *. on_a); a.vz <- a.vz +. (dz *. on_a);
      b.vx <- b.vx -. (dx *. on_b); b.vy <- b.vy -. (dy *. on_b); b.vz <- b.vz -. (dz *. on_b)
    done
  done;
  Array.iter (fun b -> b.x <- b.x +. (dt *. b.vx); b.y <- b.y +. (dt *. b.vy); b.z <- b.z +. (dt *. b.vz)) bodies

let rounds = 2400000

let () =
  for _ = 1 to rounds do step 1e-5 done;
  Printf.printf "%.6f\n" (Array.fold_left (fun sum b -> sum +. b.x +. b.y +. b.z) 0. bodies)
