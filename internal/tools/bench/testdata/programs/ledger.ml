(* kind: gc *)
(* Old mutable records that keep receiving young lists, strings and floats. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

type entry = { memo : string; amount : float; serial : int }
type account = { mutable entries : entry list; mutable count : int }

let rounds = 410000

let () =
  let accounts = Array.init 50000 (fun _ -> { entries = []; count = 0 }) and recent = Queue.create () and sum = ref 0 in
  for serial = 1 to rounds do
    let a = accounts.(random 50000) in
    let entry = { memo = String.make (serial land 31) 'm'; amount = float (serial land 255) *. 0.25; serial } in
    if a.count = 8 then (a.entries <- List.filteri (fun i _ -> i < 2) a.entries; a.count <- 2);
    a.entries <- entry :: a.entries;
    a.count <- a.count + 1;
    Queue.push entry recent;
    if Queue.length recent > 20000 then sum := !sum + String.length (Queue.pop recent).memo
  done;
  Array.iter (fun a -> List.iter (fun e -> sum := !sum + e.serial + truncate e.amount) a.entries) accounts;
  Printf.printf "%d\n" !sum
