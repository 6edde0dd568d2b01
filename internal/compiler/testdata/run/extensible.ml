(* Extensible variants. *)
type shape = ..
type shape += Dot | Circle of float | Box of { w : int; mutable h : int }
module More = struct type shape += Dot | Pair of shape * shape end
type shape += Round = Circle
module Tagged (X : sig type t val show : t -> string end) = struct
  type shape += Tag of X.t
  let show = function Tag v -> Some (X.show v) | _ -> None
end
module I = Tagged (struct type t = int let show = string_of_int end)
module S = Tagged (struct type t = string let show s = s end)
module Sealed : sig type shape += private Hidden of int val make : int -> shape end = struct
  type shape += Unlisted | Hidden of int
  let make n = if n < 0 then Unlisted else Hidden n
end
let rec show = function
  | Dot -> "dot" | More.Dot -> "other dot" | Round 0. -> "empty" | Circle r -> string_of_float r
  | Box b -> b.h <- b.h + 1; string_of_int (b.w * b.h)
  | More.Pair (Dot, s) | More.Pair (s, Dot) -> "dotted " ^ show s
  | More.Pair (a, b) -> show a ^ "+" ^ show b
  | Sealed.Hidden n -> "hidden " ^ string_of_int n
  | s -> (match I.show s, S.show s with Some s, _ | _, Some s -> s | _ -> "unknown")
type 'a effect_like = ..
type 'a effect_like += Many of 'a list | One of 'a
type exn += Extra of int
let () =
  let box = Box { w = 2; h = 3 } in
  List.iter (fun s -> print_endline (show s))
    [ Dot; More.Dot; Circle 0.; Round 1.5; More.Pair (box, box); More.Pair (box, Dot); I.Tag 1; S.Tag "s";
      Sealed.make 1; Sealed.make (-1) ];
  Printf.printf "%b %b %b\n" (Dot = More.Dot) (Round 1. = Circle 1.) (Dot == Dot);
  List.iter (function Many l -> List.iter print_float l | One f -> print_float f | _ -> ()) [ Many [ 1.; 2. ]; One 3. ];
  try raise (Extra 4) with Extra n -> Printf.printf " %d\n" n
