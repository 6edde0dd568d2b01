type 'a t = unit -> 'a node
and +'a node = Nil | Cons of 'a * 'a t

exception Forced_twice

let empty () = Nil
let cons x rest () = Cons (x, rest)
let return x = cons x empty
let is_empty s = match s () with Nil -> true | Cons _ -> false
let uncons s = match s () with Nil -> None | Cons (x, s) -> Some (x, s)
let rec iter f s = match s () with Nil -> () | Cons (x, s) -> f x; iter f s
let rec fold_left f acc s = match s () with Nil -> acc | Cons (x, s) -> fold_left f (f acc x) s
let length s = fold_left (fun n _ -> n + 1) 0 s

let fold_lefti f acc s =
  let rec go acc i s = match s () with Nil -> acc | Cons (x, s) -> go (f acc i x) (i + 1) s in
  go acc 0 s

let iteri f s = fold_lefti (fun () i x -> f i x) () s
let rec for_all p s = match s () with Nil -> true | Cons (x, s) -> p x && for_all p s
let rec exists p s = match s () with Nil -> false | Cons (x, s) -> p x || exists p s

let find_mapi f s =
  let rec go i s =
    match s () with Nil -> None | Cons (x, s) -> (match f i x with None -> go (i + 1) s | found -> found)
  in
  go 0 s

let find_map f s = find_mapi (fun _ x -> f x) s
let find p s = find_mapi (fun _ x -> if p x then Some x else None) s
let find_index p s = find_mapi (fun i x -> if p x then Some i else None) s

let rec map2 f a b () =
  match a () with
  | Nil -> Nil
  | Cons (x, a) -> (match b () with Nil -> Nil | Cons (y, b) -> Cons (f x y, map2 f a b))

let zip a b = map2 (fun x y -> (x, y)) a b
let fold_left2 f acc a b = fold_left (fun acc (x, y) -> f acc x y) acc (zip a b)
let iter2 f a b = iter (fun () -> ()) (map2 f a b)
let for_all2 p a b = for_all (fun ok -> ok) (map2 p a b)
let exists2 p a b = exists (fun ok -> ok) (map2 p a b)

let rec compare cmp a b =
  let first = a () in
  match (first, b ()) with
  | Nil, Nil -> 0
  | Nil, Cons _ -> -1
  | Cons _, Nil -> 1
  | Cons (x, a), Cons (y, b) -> (match cmp x y with 0 -> compare cmp a b | c -> c)

let equal eq a b = compare (fun x y -> if eq x y then 0 else 1) a b = 0

let init n f =
  let rec from i () = if i < n then Cons (f i, from (i + 1)) else Nil in
  if n < 0 then invalid_arg "Seq.init" else from 0

let rec unfold f state () = match f state with None -> Nil | Some (x, state) -> Cons (x, unfold f state)
let rec repeat x () = Cons (x, repeat x)
let rec forever f () = Cons (f (), forever f)
let rec ints n () = Cons (n, ints (n + 1))
let rec append a b () = match a () with Nil -> b () | Cons (x, a) -> Cons (x, append a b)

let cycle s () =
  let rec again () = append s again () in
  match s () with Nil -> Nil | Cons (x, rest) -> Cons (x, append rest again)

let iterate f x =
  let rec after x () = let y = f x in Cons (y, after y) in
  cons x (after x)

let rec map f s () = match s () with Nil -> Nil | Cons (x, s) -> Cons (f x, map f s)
let mapi f s = map2 f (ints 0) s
let rec filter p s () = match s () with Nil -> Nil | Cons (x, s) -> if p x then Cons (x, filter p s) else filter p s ()

let rec filter_map f s () =
  match s () with
  | Nil -> Nil
  | Cons (x, s) -> (match f x with None -> filter_map f s () | Some y -> Cons (y, filter_map f s))

let scan f acc s =
  let rec after acc s () = match s () with Nil -> Nil | Cons (x, s) -> let acc = f acc x in Cons (acc, after acc s) in
  cons acc (after acc s)

let take n s =
  let rec go n s () = if n = 0 then Nil else match s () with Nil -> Nil | Cons (x, s) -> Cons (x, go (n - 1) s) in
  if n < 0 then invalid_arg "Seq.take" else go n s

let drop n s =
  let rec go n s = if n = 0 then s () else match s () with Nil -> Nil | Cons (_, s) -> go (n - 1) s in
  if n < 0 then invalid_arg "Seq.drop" else if n = 0 then s else fun () -> go n s

let rec take_while p s () = match s () with Cons (x, s) when p x -> Cons (x, take_while p s) | _ -> Nil
let rec drop_while p s () = match s () with Cons (x, s) when p x -> drop_while p s () | node -> node

let rec group eq s () =
  match s () with
  | Nil -> Nil
  | Cons (x, s) -> Cons (cons x (take_while (eq x) s), group eq (drop_while (eq x) s))

let rec guard wrap s = wrap (fun () -> match s () with Nil -> Nil | Cons (x, s) -> Cons (x, guard wrap s))
let memoize s = guard (fun next -> let node = lazy (next ()) in fun () -> match node with lazy n -> n) s

let once s =
  guard (fun next -> let used = ref false in fun () -> if !used then raise Forced_twice else (used := true; next ())) s

let rec flat_map f s () = match s () with Nil -> Nil | Cons (x, s) -> append (f x) (flat_map f s) ()
let concat_map = flat_map
let concat ss = flat_map (fun s -> s) ss
let rec interleave a b () = match a () with Nil -> b () | Cons (x, a) -> Cons (x, interleave b a)

let sorted_merge cmp a b () =
  let rec pick left right =
    match (left, right) with
    | Nil, node | node, Nil -> node
    | Cons (x, a), Cons (y, b) ->
        if cmp x y <= 0 then Cons (x, fun () -> pick (a ()) right) else Cons (y, fun () -> pick left (b ()))
  in
  let left = a () in
  pick left (b ())

let unzip s = (map fst s, map snd s)
let split = unzip

let partition_map f s =
  ( filter_map (fun x -> match f x with Either.Left y -> Some y | Either.Right _ -> None) s,
    filter_map (fun x -> match f x with Either.Right y -> Some y | Either.Left _ -> None) s )

let partition p s = (filter p s, filter (fun x -> not (p x)) s)
let behead rows = unzip (filter_map uncons rows)

let rec transpose rows () =
  let heads, tails = behead rows in
  if is_empty heads && is_empty tails then Nil else Cons (heads, transpose tails)

(* Each diagonal starts one more row, and advances all rows that have started. *)
let rec diagonals started rows () =
  match rows () with
  | Nil -> transpose started ()
  | Cons (row, rows) -> (
      let heads, tails = behead started in
      match row () with
      | Nil -> Cons (heads, diagonals tails rows)
      | Cons (x, row) -> Cons (cons x heads, diagonals (cons row tails) rows))

let map_product f a b = concat (diagonals empty (map (fun x -> map (f x) b) a))
let product a b = map_product (fun x y -> (x, y)) a b
let rec of_dispenser next () = match next () with None -> Nil | Some x -> Cons (x, of_dispenser next)

let to_dispenser s =
  let rest = ref s in
  fun () -> match !rest () with Nil -> None | Cons (x, s) -> rest := s; Some x
