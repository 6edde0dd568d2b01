(* kind: floats *)
(* Diffuses heat over a grid of float arrays. *)

let size = 128

let sweep source target =
  for i = 1 to size - 2 do
    let above = source.(i - 1) and row = source.(i) and below = source.(i + 1) and out = target.(i) in
    for j = 1 to size - 2 do
      out.(j) <- (0.2 *. row.(j)) +. (0.2 *. (above.(j) +. below.(j) +. row.(j - 1) +. row.(j + 1)))
    done
  done

let rounds = 7900

let () =
  let grid () = Array.init size (fun i -> Array.init size (fun j -> float (1 + (i * j mod 17)))) in
  let a = grid () and b = grid () in
  for _ = 1 to rounds do sweep a b; sweep b a done;
  Printf.printf "%.4f\n" (Array.fold_left (Array.fold_left ( +. )) 0. a)
