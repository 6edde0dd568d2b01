type t = { re : float; im : float }

let zero = { re = 0.; im = 0. }
let one = { re = 1.; im = 0. }
let i = { re = 0.; im = 1. }
let neg z = { re = -.z.re; im = -.z.im }
let conj z = { z with im = -.z.im }
let add a b = { re = a.re +. b.re; im = a.im +. b.im }
let sub a b = { re = a.re -. b.re; im = a.im -. b.im }
let mul a b = { re = (a.re *. b.re) -. (a.im *. b.im); im = (a.re *. b.im) +. (a.im *. b.re) }

(* Smith's method: scaling by the larger part avoids overflow. *)
let div a b =
  let over large small p q =
    let ratio = small /. large in
    let scale = large +. (ratio *. small) in
    (p ratio /. scale, q ratio /. scale)
  in
  let re, im =
    if abs_float b.re >= abs_float b.im then over b.re b.im (fun r -> a.re +. (r *. a.im)) (fun r -> a.im -. (r *. a.re))
    else over b.im b.re (fun r -> (r *. a.re) +. a.im) (fun r -> (r *. a.im) -. a.re)
  in
  { re; im }

let inv z = div one z
let norm2 z = (z.re *. z.re) +. (z.im *. z.im)
let norm z = hypot z.re z.im
let arg z = atan2 z.im z.re
let polar radius angle = { re = radius *. cos angle; im = radius *. sin angle }

let sqrt z =
  let x = abs_float z.re and y = abs_float z.im in
  if x = 0. && y = 0. then zero
  else
    let ratio = if x >= y then y /. x else x /. y in
    let root = sqrt (max x y) *. sqrt (0.5 *. ((if x >= y then 1. else ratio) +. sqrt (1. +. (ratio *. ratio)))) in
    if z.re >= 0. then { re = root; im = 0.5 *. z.im /. root }
    else { re = 0.5 *. y /. root; im = (if z.im >= 0. then root else -.root) }

let exp z = polar (exp z.re) z.im
let log z = { re = log (norm z); im = arg z }
let pow a b = exp (mul b (log a))
