type 'a link = End | Link of { item : 'a; mutable next : 'a link }
type 'a t = { mutable size : int; mutable front : 'a link; mutable back : 'a link }

exception Empty

let create () = { size = 0; front = End; back = End }
let clear q = q.size <- 0; q.front <- End; q.back <- End
let length q = q.size
let is_empty q = q.size = 0

let attach q size front back =
  (match q.back with End -> q.front <- front | Link last -> last.next <- front);
  q.back <- back;
  q.size <- q.size + size

let add item q = let link = Link { item; next = End } in attach q 1 link link
let push = add
let peek q = match q.front with End -> raise Empty | Link first -> first.item
let top = peek

let take q =
  match q.front with
  | End -> raise Empty
  | Link { item; next } ->
      if next == End then q.back <- End;
      q.front <- next;
      q.size <- q.size - 1;
      item

let pop = take
let drop q = ignore (take q)
let peek_opt q = if is_empty q then None else Some (peek q)
let take_opt q = if is_empty q then None else Some (take q)

let fold f acc q =
  let rec go acc = function End -> acc | Link { item; next } -> go (f acc item) next in
  go acc q.front

let iter f q = fold (fun () x -> f x) () q
let copy q = let fresh = create () in iter (fun x -> add x fresh) q; fresh
let transfer source target = if source.size > 0 then (attach target source.size source.front source.back; clear source)

let to_seq q =
  let rec from link () = match link with End -> Seq.Nil | Link { item; next } -> Seq.Cons (item, from next) in
  from q.front

let add_seq q s = Seq.iter (fun x -> add x q) s
let of_seq s = let q = create () in add_seq q s; q
