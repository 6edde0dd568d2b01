(* kind: integers *)
(* Interprets a stack machine that counts primes. *)

type instruction = Push of int | Load of int | Store of int | Add | Mul | Rem | Less | Jump of int | Unless of int | Halt

(* Slot 0 is the candidate, 1 the divisor and 2 the count. *)
let program limit =
  [| Push 2; Store 1; Load 0; Load 1; Load 1; Mul; Less; Unless 13; Load 2; Push 1; Add; Store 2; Jump 22;
     Load 0; Load 1; Rem; Unless 22; Load 1; Push 1; Add; Store 1; Jump 2;
     Load 0; Push 1; Add; Store 0; Push limit; Load 0; Less; Unless 0; Halt |]

let run code =
  let stack = Array.make 8 0 and slots = [| 2; 0; 0 |] in
  let rec step pc top =
    match code.(pc) with
    | Push n -> stack.(top + 1) <- n; step (pc + 1) (top + 1)
    | Load i -> stack.(top + 1) <- slots.(i); step (pc + 1) (top + 1)
    | Store i -> slots.(i) <- stack.(top); step (pc + 1) (top - 1)
    | Add -> result pc top (stack.(top - 1) + stack.(top))
    | Mul -> result pc top (stack.(top - 1) * stack.(top))
    | Rem -> result pc top (stack.(top - 1) mod stack.(top))
    | Less -> result pc top (if stack.(top - 1) < stack.(top) then 1 else 0)
    | Jump target -> step target top
    | Unless target -> step (if stack.(top) = 0 then target else pc + 1) (top - 1)
    | Halt -> slots.(2)
  and result pc top x = stack.(top - 1) <- x; step (pc + 1) (top - 1) in
  step 0 (-1)

let rounds = 29

let () =
  let sum = ref 0 in
  for i = 1 to rounds do sum := !sum + run (program (30000 + i)) done;
  Printf.printf "%d\n" !sum
