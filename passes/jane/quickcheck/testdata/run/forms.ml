open Ppx_quickcheck_runtime.Base_quickcheck

let quickcheck_generator_int ~size ~random = (10 * size) + draw random 10
let quickcheck_observer_int n ~size:_ ~hash = Base.Hash.fold_int hash n
let quickcheck_shrinker_int n = Base.Sequence.of_list (if n > 1 then [ 0; n / 2 ] else [])

(* For each size, it prints a value, its hash, and the first values that it shrinks to. *)
let check name show g o s =
  let random = ref 7 in
  for size = 0 to 3 do
    let x = Generator.generate g ~size ~random in
    let hash = Base.Hash.get_hash_value (Observer.observe o x ~size ~hash:(Base.Hash.alloc ())) in
    let smaller = Base.Sequence.(to_list (take (Shrinker.shrink s x) 4)) in
    Printf.printf "%s %s #%d: %s\n" name (show x) hash (String.concat " " (List.map show smaller))
  done

type 'a record = { a : int; b : 'a * (int[@quickcheck.generator Generator.size]) } [@@deriving quickcheck]

let () =
  check "record" (fun { a; b = b, c } -> Printf.sprintf "%d,%d,%d" a b c)
    [%quickcheck.generator: int record] [%quickcheck.observer: int record] [%quickcheck.shrinker: int record]

type t =
  | Node of t * int pair [@quickcheck.weight 6.]
  | Never of t [@quickcheck.do_not_generate]
  | Leaf
  | Inline of { x : int; y : int }
and 'a pair = One of 'a | More of t * 'a pair [@@deriving quickcheck]

let rec show = function
  | Node (t, p) -> "N(" ^ show t ^ "," ^ show_pair p ^ ")"
  | Never _ -> assert false
  | Leaf -> "L"
  | Inline { x; y } -> Printf.sprintf "I%d/%d" x y
and show_pair = function One n -> string_of_int n | More (t, p) -> show t ^ "+" ^ show_pair p

let () = check "tree" show quickcheck_generator quickcheck_observer quickcheck_shrinker

type few = [ `A of int | `Long_tag_name ] [@@deriving quickcheck]
type tags = [ few | `B of int * int [@quickcheck.weight 2.] ] [@@deriving quickcheck]

let () =
  check "tags"
    (function `A n -> Printf.sprintf "A%d" n | `Long_tag_name -> "L" | `B (m, n) -> Printf.sprintf "B%d/%d" m n)
    quickcheck_generator_tags quickcheck_observer_tags quickcheck_shrinker_tags

(* With no annotation, these would have weak row variables. *)
type boxed = [ few | `C ] record [@@deriving quickcheck]

module F : sig
  type (-'a, 'b) t = l:'a -> ?o:int -> int -> 'b [@@deriving quickcheck]
end = struct
  type (-'a, 'b) t = l:'a -> ?o:int -> int -> 'b [@@deriving quickcheck]
end

let () =
  check "function" (fun (f : _ F.t) -> string_of_int (f ~l:1 ~o:2 3))
    (F.quickcheck_generator quickcheck_observer_int quickcheck_generator_int)
    (F.quickcheck_observer quickcheck_generator_int quickcheck_observer_int)
    [%quickcheck.shrinker: (_, _) F.t];
  check "custom" (fun (m, n) -> Printf.sprintf "%d/%d" m n)
    [%quickcheck.generator: [%custom Generator.size] * int] [%quickcheck.observer: _ * int] [%quickcheck.shrinker: int * _]

let quickcheck_observer_only = "not derived"
type only = Only [@@deriving quickcheck ~generator]
let () = print_endline quickcheck_observer_only
