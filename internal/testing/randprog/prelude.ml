[@@@warning "-a"]
type shape = Dot | Gap | Num of int | Real of float | Named of string * char | Both of shape * shape
           | Box of { w : float; h : int }
type tag = [ `A | `B | `Zed | `I of int | `F of float | `P of int * string ]
type point = { x : float; mutable y : float; z : float }
type 'a mixed = { id : int; mutable item : 'a; mutable mass : float; big : int64 }
exception Stop
exception Code of int
exception Data of string * float
module type Value = sig type t val v : t val step : t -> t val show : t -> string end
module Twice (X : Value) = struct include X let step a = X.step (X.step a) let v = X.step X.v end
module IntMap = Map.Make (Int)
let out s = print_string s; print_char ' '
let t n a = print_char '@'; print_int n; print_char ' '; a
let sf f = if f <> f then "nan" else Printf.sprintf "%.17g" f
let sl f l = "[" ^ String.concat ";" (List.map f l) ^ "]"
let rec ss = function
  | Dot -> "Dot" | Gap -> "Gap" | Num n -> string_of_int n | Real f -> sf f | Named (s, c) -> Printf.sprintf "%S%C" s c
  | Both (a, b) -> "(" ^ ss a ^ "&" ^ ss b ^ ")" | Box b -> sf b.w ^ "x" ^ string_of_int b.h
let st : tag -> string = function
  | `A -> "A" | `B -> "B" | `Zed -> "Zed" | `I n -> string_of_int n | `F f -> sf f | `P (n, s) -> string_of_int n ^ s
let se = function
  | Stop -> "Stop" | Code n -> "Code" ^ string_of_int n | Data (s, f) -> "Data" ^ s ^ sf f
  | Not_found | Exit | Division_by_zero | Failure _ | Invalid_argument _ as e -> Printexc.to_string e | _ -> "other"
let cut s = if String.length s > 24 then String.sub s 3 16 else s
let rec take n = function a :: l when n > 0 -> a :: take (n - 1) l | _ -> []
let rec prune n = function Both (a, b) -> if n = 0 then Gap else Both (prune (n - 1) a, prune (n - 1) b) | s -> s
let to_int f = if Float.abs f < 1e9 then int_of_float f else 7
let id a = a
let twice f a = f (f a)
let compose f g a = f (g a)
let flip f a b = f b a
let pick c a b = if c then a else b
let[@inline never] keep a = a
let hide = Sys.opaque_identity
let swap a i j = let v = a.(i) in a.(i) <- a.(j); a.(j) <- v
let pair_array a b = [| a; b |]
let get_or a i d = if i >= 0 && i < Array.length a then a.(i) else d
let rec iterate n f a = if n = 0 then a else iterate (n - 1) f (f a)
let[@inline never] churn n = ignore (Sys.opaque_identity (List.init n (fun i -> (i, float i))))
let ( let* ) = Option.bind
let ( and* ) a b = match a, b with Some a, Some b -> Some (a, b) | _ -> None
let failed e = out ("!" ^ se e)
