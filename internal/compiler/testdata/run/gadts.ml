(* GADTs: a value's representation may depend on the case that was matched. *)
type _ expr =
  | Int : int -> int expr
  | Float : float -> float expr
  | Add : 'a number * 'a expr * 'a expr -> 'a expr
  | Less : 'a expr * 'a expr -> bool expr
  | If : bool expr * 'a expr * 'a expr -> 'a expr
  | Pair : 'a expr * 'b expr -> ('a * 'b) expr
  | Second : ('a * 'b) expr -> 'b expr
and _ number = I : int number | F : float number | L : int64 number
let add : type a. a number -> a -> a -> a = fun n a b -> match n with I -> a + b | F -> a +. b | L -> Int64.add a b
let rec eval : type a. a expr -> a = function
  | Int n -> n | Float f -> f
  | Add (n, a, b) -> add n (eval a) (eval b)
  | Less (a, b) -> eval a < eval b
  | If (c, a, b) -> if eval c then eval a else eval b
  | Pair (a, b) -> (eval a, eval b)
  | Second p -> snd (eval p)
let total : type a. a number -> a array -> a = fun n cells ->
  let zero : a = match n with I -> 0 | F -> 0. | L -> 0L in
  let sum = ref zero in
  for i = 0 to Array.length cells - 1 do
    match n with I -> sum := !sum + cells.(i) | F -> sum := !sum +. cells.(i) | L -> sum := Int64.add !sum cells.(i)
  done;
  !sum
let describe : type a. a number * a -> string = function
  | I, 0 | F, 0. | L, 0L -> "zero"
  | I, n -> string_of_int n | F, f -> string_of_float f | L, n -> Int64.to_string n
type packed = Packed : 'a number * 'a -> packed
type (_, _) equal = Refl : ('a, 'a) equal
let same : type a b. a number -> b number -> (a, b) equal option = fun a b ->
  match a, b with I, I -> Some Refl | F, F -> Some Refl | L, L -> Some Refl | _ -> None
let merge (Packed (m, a)) (Packed (n, b)) = match same m n with Some Refl -> describe (m, add m a b) | None -> "mixed"
type (_, _) spec = Done : ('r, 'r) spec | Arg : 'a number * ('f, 'r) spec -> ('a -> 'f, 'r) spec
let rec collect : type f. string -> (f, string) spec -> f = fun acc -> function
  | Done -> acc
  | Arg (n, rest) -> fun v -> collect (acc ^ " " ^ describe (n, v)) rest
type zero = | and 'n next = Next
type (_, _) vector = [] : ('a, zero) vector | ( :: ) : 'a * ('a, 'n) vector -> ('a, 'n next) vector
let rec dot : type n. (int, n) vector -> (int, n) vector -> int = fun a b ->
  match a, b with [], [] -> 0 | x :: a, y :: b -> (x * y) + dot a b
let only : (int, zero) Either.t -> int = function Left n -> n | Right _ -> .
let () =
  Printf.printf "%g\n" (eval (If (Less (Int 1, Add (I, Int 1, Int 1)), Second (Pair (Int 0, Add (F, Float 1.5, Float 2.))), Float 0.)));
  Printf.printf "%d %g %Ld\n" (total I [| 1; 2 |]) (total F [| 1.5; 2. |]) (total L [| 4L; 5L |]);
  let all = [| Packed (I, 0); Packed (F, 1.5); Packed (L, 7L) |] in
  Array.iter (fun a -> Array.iter (fun b -> Printf.printf "%s " (merge a b)) all) all;
  print_endline (collect "|" (Arg (I, Arg (F, Arg (L, Done)))) 1 0. 3L);
  Printf.printf "%d %d\n" (dot [ 1; 2; 3 ] [ 4; 5; 6 ]) (only (Left 1))
