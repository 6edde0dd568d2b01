(* kind: strings *)
(* Splits and joins text, and measures edit distances. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

let distance a b =
  let row = Array.init (String.length b + 1) Fun.id in
  for i = 1 to String.length a do
    let diagonal = ref row.(0) in
    row.(0) <- i;
    for j = 1 to String.length b do
      let replace = !diagonal + if a.[i - 1] = b.[j - 1] then 0 else 1 in
      diagonal := row.(j);
      row.(j) <- Int.min replace (1 + Int.min row.(j) row.(j - 1))
    done
  done;
  row.(String.length b)

let rounds = 17000

let () =
  let sum = ref 0 in
  for _ = 1 to rounds do
    let line = String.init 400 (fun _ -> "etaoinsh r ".[random 11]) in
    let words = String.split_on_char ' ' (String.trim line) |> List.filter (( <> ) "") in
    let title = String.concat "-" (List.map String.capitalize_ascii words) in
    ignore (List.fold_left (fun previous word -> sum := !sum + distance previous word; word ^ "s") "" words);
    sum := !sum + Option.value ~default:0 (String.index_opt (String.uppercase_ascii (String.sub title 9 99)) 'R')
  done;
  Printf.printf "%d\n" !sum
