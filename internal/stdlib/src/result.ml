type ('a, 'e) t = ('a, 'e) result = Ok of 'a | Error of 'e

let ok x = Ok x
let error e = Error e
let fold ~ok ~error = function Ok x -> ok x | Error e -> error e
let value r ~default = match r with Ok x -> x | Error _ -> default
let get_ok = function Ok x -> x | Error _ -> invalid_arg "result is Error _"
let get_error = function Ok _ -> invalid_arg "result is Ok _" | Error e -> e
let bind r f = match r with Ok x -> f x | Error _ as failed -> failed
let join r = bind r (fun inner -> inner)
let map f r = bind r (fun x -> Ok (f x))
let map_error f = function Ok _ as r -> r | Error e -> Error (f e)
let iter f r = fold ~ok:f ~error:ignore r
let iter_error f r = fold ~ok:ignore ~error:f r
let is_ok = function Ok _ -> true | Error _ -> false
let is_error r = not (is_ok r)
let equal ~ok ~error a b = match (a, b) with Ok x, Ok y -> ok x y | Error x, Error y -> error x y | _ -> false

let compare ~ok ~error a b =
  match (a, b) with Ok x, Ok y -> ok x y | Error x, Error y -> error x y | _ -> if is_ok a then -1 else 1

let to_option = function Ok x -> Some x | Error _ -> None
let to_list = function Ok x -> [ x ] | Error _ -> []
let to_seq = function Ok x -> Seq.return x | Error _ -> Seq.empty
