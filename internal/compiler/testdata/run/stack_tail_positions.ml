(* One call that is in every kind of tail position, then an over-application and a
   partial one. Frames of one word would fill the stack. *)
let rounds = 300_000
let rec positions n =
  n = 0 || (n > 0 &&
    try raise_notrace Exit with Exit ->
      match n - 1 with
      | exception Exit -> false
      | m -> let module M = struct let m = m end in M.m |> Sys.opaque_identity positions)
let rec over n = let next = Sys.opaque_identity (n - 1) in fun acc -> if n = 0 then acc else over next (acc + 2)
let rec partial a n = if n = 0 then a else Sys.opaque_identity (partial (a + 1)) (n - 1)
let () = Printf.printf "%b %d %d\n" (positions rounds) (over rounds 0) (partial 0 rounds)
