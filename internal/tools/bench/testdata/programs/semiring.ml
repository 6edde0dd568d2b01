(* kind: functors *)
(* Powers of matrices over three semirings. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

module type SEMIRING = sig
  type t

  val zero : t
  val add : t -> t -> t
  val mul : t -> t -> t
  val of_int : int -> t
  val to_int : t -> int
end

module Modular (P : sig val modulus : int end) = struct
  type t = int

  let zero = 0
  let add a b = let s = a + b in if s >= P.modulus then s - P.modulus else s
  let mul a b = a * b mod P.modulus
  let of_int n = n mod P.modulus
  let to_int n = n
end

module Tropical = struct
  type t = int

  let zero = 1 lsl 40
  let add (a : int) b = if a < b then a else b
  let mul = ( + )
  let of_int n = n
  let to_int n = n
end

module Product (A : SEMIRING) (B : SEMIRING) = struct
  type t = A.t * B.t

  let zero = (A.zero, B.zero)
  let add (a, b) (c, d) = (A.add a c, B.add b d)
  let mul (a, b) (c, d) = (A.mul a c, B.mul b d)
  let of_int n = (A.of_int n, B.of_int n)
  let to_int (a, b) = A.to_int a + B.to_int b
end

module Matrix (R : SEMIRING) = struct
  let size = 40

  let mul a b =
    Array.init size (fun i ->
        Array.init size (fun j ->
            let sum = ref R.zero in
            for k = 0 to size - 1 do sum := R.add !sum (R.mul a.(i).(k) b.(k).(j)) done;
            !sum))

  let run () =
    let m = Array.init size (fun _ -> Array.init size (fun _ -> R.of_int (random 1000))) in
    let rec power n = if n = 1 then m else mul m (power (n - 1)) in
    Array.fold_left (Array.fold_left (fun sum x -> sum + R.to_int x)) 0 (power 5)
end

module Field = Modular (struct let modulus = 1_000_003 end)
module A = Matrix (Field)
module B = Matrix (Tropical)
module C = Matrix (Product (Field) (Tropical))

let rounds = 40

let () =
  let sum = ref 0 in
  for _ = 1 to rounds do List.iter (fun run -> sum := !sum + run ()) [ A.run; B.run; C.run ] done;
  Printf.printf "%d\n" !sum
