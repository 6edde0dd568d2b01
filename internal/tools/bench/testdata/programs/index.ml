(* kind: maps *)
(* Builds and queries an inverted index with Map and Set. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

module Ids = Set.Make (Int)
module Terms = Map.Make (String)

let terms = Array.init 600 (fun i -> Printf.sprintf "term%d" (i * 7919 mod 1000))
let term () = terms.(random (1 + random 600))
let post id = function None -> Some (Ids.singleton id) | Some ids -> Some (Ids.add id ids)
let rounds = 16

let () =
  let sum = ref 0 in
  for _ = 1 to rounds do
    let index = ref Terms.empty in
    for _ = 1 to 20000 do
      let id = random 3000 in
      index := Terms.update (term ()) (post id) !index
    done;
    let lookup () = Option.value (Terms.find_opt (term ()) !index) ~default:Ids.empty in
    for _ = 1 to 1000 do
      let a = lookup () in
      let b = lookup () in
      sum := !sum + Ids.cardinal (Ids.diff (Ids.union a b) (Ids.inter a b))
    done;
    sum := Terms.fold (fun _ ids sum -> sum + Ids.cardinal (Ids.filter (fun id -> id land 1 = 0) ids)) !index !sum
  done;
  Printf.printf "%d\n" !sum
