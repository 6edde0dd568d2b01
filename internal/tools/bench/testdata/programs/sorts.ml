(* kind: sorting *)
(* The library's sorts, and a quicksort. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

let rec quicksort (a : int array) low high =
  if low < high then begin
    let pivot = a.((low + high) / 2) and i = ref low and j = ref high in
    while !i <= !j do
      while a.(!i) < pivot do incr i done;
      while a.(!j) > pivot do decr j done;
      if !i <= !j then (let x = a.(!i) in a.(!i) <- a.(!j); a.(!j) <- x; incr i; decr j)
    done;
    quicksort a low !j;
    quicksort a !i high
  end

let rounds = 20

let () =
  let sum = ref 0 in
  let mix x = sum := ((!sum * 31) + x) land 0xffffffff in
  for _ = 1 to rounds do
    let data = Array.init 20000 (fun _ -> random 1000000) in
    [ Array.sort Int.compare; Array.stable_sort (fun a b -> (a land 1023) - (b land 1023)); (fun a -> quicksort a 0 (Array.length a - 1)) ]
    |> List.iter (fun sort -> let a = Array.copy data in sort a; Array.iter mix a);
    Array.to_list data |> List.map (fun x -> (x mod 100, x)) |> List.sort compare |> List.iter (fun (_, x) -> mix x)
  done;
  Printf.printf "%d\n" !sum
