(* kind: hashtbl *)
(* Counts words, memoises Collatz lengths and churns pairs. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

let rec collatz memo n =
  if n = 1 then 0
  else
    match Hashtbl.find_opt memo n with
    | Some steps -> steps
    | None ->
        let steps = 1 + collatz memo (if n land 1 = 0 then n / 2 else (3 * n) + 1) in
        Hashtbl.add memo n steps;
        steps

let rounds = 30

let () =
  let sum = ref 0 and words = Array.init 5000 (fun i -> "word" ^ string_of_int (i * i)) in
  for _ = 1 to rounds do
    let memo = Hashtbl.create 16 and counts = Hashtbl.create 16 and cells = Hashtbl.create 16 in
    for n = 1 to 10000 do sum := !sum + collatz memo n done;
    for _ = 1 to 30000 do
      let word = words.(random 5000) and n = random 6400 in
      Hashtbl.replace counts word (1 + try Hashtbl.find counts word with Not_found -> 0);
      let cell = (n / 80, n mod 80) in
      if Hashtbl.mem cells cell then Hashtbl.remove cells cell else Hashtbl.add cells cell ()
    done;
    sum := Hashtbl.fold (fun word n sum -> sum + (n * String.length word)) counts (!sum + Hashtbl.length cells)
  done;
  Printf.printf "%d\n" !sum
