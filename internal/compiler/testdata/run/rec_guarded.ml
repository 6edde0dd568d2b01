(* Uses of a recursive value that only pass it on. *)
let rec matched = 1 :: (match matched with rest -> rest)
let rec tried = 2 :: (try tried with Exit -> [])
let rec aliased = 3 :: (let (_ as rest) = aliased in rest)
let rec looped = for _ = 1 to 2 do let _ = looped in print_string "." done
let rec paired = let (a, b) = (4, 5) in fun n -> if n = 0 then a + b else paired (n - 1)
let pick ~first ~second ~third = if second then first else third ()
let rec partial = pick ~first:6 ~third:(fun () -> partial ~second:true + 1)
let rec sealed =
  let module M : sig val f : int -> int end = struct let f n = sealed (n - 1) end in
  fun n -> if n = 0 then 8 else M.f n

let () =
  List.iter (Printf.printf " %d")
    [ List.nth matched 5; List.nth tried 5; List.nth aliased 5; paired 3; partial ~second:false; sealed 2 ]
