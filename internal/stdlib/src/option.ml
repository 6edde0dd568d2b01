type 'a t = 'a option = None | Some of 'a

let none = None
let some x = Some x
let fold ~none ~some = function None -> none | Some x -> some x
let value o ~default = match o with None -> default | Some x -> x
let get = function None -> invalid_arg "option is None" | Some x -> x
let bind o f = fold ~none:None ~some:f o
let join o = value o ~default:None
let map f o = bind o (fun x -> Some (f x))
let iter f o = fold ~none:() ~some:f o
let is_none o = o == None
let is_some o = o != None
let equal eq a b = match (a, b) with Some x, Some y -> eq x y | _ -> a == b
let compare cmp a b = match (a, b) with Some x, Some y -> cmp x y | _ -> compare (is_some a) (is_some b)
let to_result ~none = function None -> Error none | Some x -> Ok x
let to_list = function None -> [] | Some x -> [ x ]
let to_seq o = fold ~none:Seq.empty ~some:Seq.return o
