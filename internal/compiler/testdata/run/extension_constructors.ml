module K = Obj.Extension_constructor

type t = ..
type t += Bare | Pair of int * float | Inline of { mutable x : float }
type t += Again = Pair
module M = struct exception E of string end

let show k = print_endline (K.name k)

let () =
  List.iter (fun v -> show (K.of_val v)) [ Bare; Pair (1, 2.); Inline { x = 1. }; Again (3, 4.) ];
  List.iter show [ [%extension_constructor Inline]; [%ocaml.extension_constructor M.E]; K.of_val Not_found ];
  assert (K.of_val (Pair (0, 0.)) == [%extension_constructor Again]);
  assert (K.id (K.of_val Bare) = K.id [%extension_constructor Bare]);
  assert (K.id [%extension_constructor Bare] <> K.id [%extension_constructor Pair])

(* Each evaluation makes a new constructor. *)
let fresh () = let module N = struct type t += Local of int end in K.id (K.of_val (N.Local 0))
let () = assert (fresh () <> fresh ())

let refuse v = try show (K.of_val v) with Invalid_argument m -> print_endline m
let () = refuse 1; refuse (1, 2); refuse (Some [ 1 ])
