type 'a t = { mutable items : 'a list; mutable size : int }

exception Empty

let create () = { items = []; size = 0 }
let clear s = s.items <- []; s.size <- 0
let copy s = { items = s.items; size = s.size }
let length s = s.size
let is_empty s = s.size = 0
let push x s = s.items <- x :: s.items; s.size <- s.size + 1
let pop s = match s.items with [] -> raise Empty | x :: rest -> s.items <- rest; s.size <- s.size - 1; x
let top s = match s.items with [] -> raise Empty | x :: _ -> x
let drop s = ignore (pop s)
let pop_opt s = if is_empty s then None else Some (pop s)
let top_opt s = if is_empty s then None else Some (top s)
let iter f s = List.iter f s.items
let fold f acc s = List.fold_left f acc s.items
let to_seq s = List.to_seq s.items
let add_seq s items = Seq.iter (fun x -> push x s) items
let of_seq items = let s = create () in add_seq s items; s
