type ('a, 'b) t = Left of 'a | Right of 'b

let left x = Left x
let right x = Right x
let fold ~left ~right = function Left x -> left x | Right x -> right x
let iter = fold
let for_all = fold
let is_left = function Left _ -> true | Right _ -> false
let is_right e = not (is_left e)
let find_left = function Left x -> Some x | Right _ -> None
let find_right = function Right x -> Some x | Left _ -> None
let map ~left ~right = function Left x -> Left (left x) | Right x -> Right (right x)
let map_left f e = map ~left:f ~right:(fun x -> x) e
let map_right f e = map ~left:(fun x -> x) ~right:f e

let equal ~left ~right a b =
  match (a, b) with Left x, Left y -> left x y | Right x, Right y -> right x y | _ -> false

let compare ~left ~right a b =
  match (a, b) with
  | Left x, Left y -> left x y
  | Right x, Right y -> right x y
  | Left _, Right _ -> -1
  | Right _, Left _ -> 1
