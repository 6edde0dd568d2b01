(* kind: higher-order *)
(* Parses arithmetic with combinators in continuation-passing style. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

type 'a parser = string -> int -> ('a -> int -> int) -> (unit -> int) -> int

let return x : 'a parser = fun _ i ok _ -> ok x i
let ( let* ) (p : 'a parser) f : 'b parser = fun s i ok fail -> p s i (fun x i -> f x s i ok fail) fail
let ( <|> ) (p : 'a parser) q : 'a parser = fun s i ok fail -> p s i ok (fun () -> q s i ok fail)
let satisfy test : char parser = fun s i ok fail -> if i < String.length s && test s.[i] then ok s.[i] (i + 1) else fail ()
let char c = satisfy (Char.equal c)
let digit = let* c = satisfy (fun c -> '0' <= c && c <= '9') in return (Char.code c - 48)

let chain operand operator =
  let rec more left = (let* f = operator in let* right = operand in more (f left right land 0xffff)) <|> return left in
  let* first = operand in
  more first

let operator c f = let* _ = char c in return f

let rec sum s = chain product (operator '+' ( + ) <|> operator '-' ( - )) s
and product s = chain atom (operator '*' ( * )) s
and atom s = (chain digit (return (fun a b -> (10 * a) + b)) <|> let* _ = char '(' in let* x = sum in let* _ = char ')' in return x) s

let rec text depth =
  if depth = 0 then string_of_int (random 1000)
  else
    let left = text (depth - 1) in
    let op = String.make 1 "+-*".[random 3] in
    "(" ^ left ^ op ^ text (depth - 1) ^ ")"

let rounds = 12000

let () =
  let inputs = Array.init 16 (fun _ -> text 6) and total = ref 0 in
  for i = 1 to rounds do total := !total + sum inputs.(i land 15) 0 (fun x _ -> x) (fun () -> -1) done;
  Printf.printf "%d\n" !total
