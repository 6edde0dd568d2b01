type 'a t = 'a list = [] | ( :: ) of 'a * 'a list

let rec count n = function [] -> n | _ :: l -> count (n + 1) l
let length l = count 0 l
let is_empty = function [] -> true | _ :: _ -> false
let cons x l = x :: l
let hd = function x :: _ -> x | [] -> failwith "hd"
let tl = function _ :: l -> l | [] -> failwith "tl"
let rec skip n l = match l with _ :: rest when n > 0 -> skip (n - 1) rest | _ -> l
let nth l n = if n < 0 then invalid_arg "List.nth" else match skip n l with x :: _ -> x | [] -> failwith "nth"
let nth_opt l n = if n < 0 then invalid_arg "List.nth" else match skip n l with x :: _ -> Some x | [] -> None
let rec rev_append l acc = match l with [] -> acc | x :: l -> rev_append l (x :: acc)
let rev l = rev_append l []
let append = ( @ )

let rec compare_lengths a b =
  match (a, b) with _ :: a, _ :: b -> compare_lengths a b | [], [] -> 0 | [], _ -> -1 | _, [] -> 1

let rec compare_length_with l n =
  match l with [] -> compare 0 n | _ :: l -> if n > 0 then compare_length_with l (n - 1) else 1

let init n f =
  let[@tail_mod_cons] rec from i = if i = n then [] else let x = f i in x :: from (i + 1) in
  if n < 0 then invalid_arg "List.init" else from 0

let rec iter f = function [] -> () | x :: l -> f x; iter f l
let rec iter_from f i = function [] -> () | x :: l -> f i x; iter_from f (i + 1) l
let iteri f l = iter_from f 0 l
let[@tail_mod_cons] rec map f = function [] -> [] | x :: l -> let y = f x in y :: map f l
let[@tail_mod_cons] rec map_from f i = function [] -> [] | x :: l -> let y = f i x in y :: map_from f (i + 1) l
let mapi f l = map_from f 0 l
let rec fold_left f acc = function [] -> acc | x :: l -> fold_left f (f acc x) l
let rec fold_right f l acc = match l with [] -> acc | x :: l -> f x (fold_right f l acc)
let rev_map f l = fold_left (fun acc x -> f x :: acc) [] l
let[@tail_mod_cons] rec filter p = function [] -> [] | x :: l -> if p x then x :: filter p l else filter p l
let find_all = filter

let filteri p l =
  let[@tail_mod_cons] rec go i = function [] -> [] | x :: l -> if p i x then x :: go (i + 1) l else go (i + 1) l in
  go 0 l

let[@tail_mod_cons] rec filter_map f = function
  | [] -> []
  | x :: l -> (match f x with Some y -> y :: filter_map f l | None -> filter_map f l)

let[@tail_mod_cons] rec splice f current rest =
  match current with
  | y :: ys -> y :: splice f ys rest
  | [] -> (match rest with [] -> [] | x :: rest -> splice f (f x) rest)

let concat_map f l = splice f [] l
let concat ls = splice (fun l -> l) [] ls
let flatten = concat

let fold_left_map f acc l =
  let rec go acc ys = function [] -> (acc, rev ys) | x :: l -> let acc, y = f acc x in go acc (y :: ys) l in
  go acc [] l

(* Two lists *)

let rec fold_pairs name f acc a b =
  match (a, b) with x :: a, y :: b -> fold_pairs name f (f acc x y) a b | [], [] -> acc | _ -> invalid_arg name

let fold_left2 f acc a b = fold_pairs "List.fold_left2" f acc a b
let iter2 f a b = fold_pairs "List.iter2" (fun () x y -> f x y) () a b
let rev_map2 f a b = fold_pairs "List.rev_map2" (fun acc x y -> f x y :: acc) [] a b

let[@tail_mod_cons] rec map_pairs name f a b =
  match (a, b) with
  | x :: a, y :: b -> let z = f x y in z :: map_pairs name f a b
  | [], [] -> []
  | _ -> raise (Invalid_argument name)

let map2 f a b = map_pairs "List.map2" f a b
let combine a b = map_pairs "List.combine" (fun x y -> (x, y)) a b
let split l = (map fst l, map snd l)

let rec fold_right2 f a b acc =
  match (a, b) with x :: a, y :: b -> f x y (fold_right2 f a b acc) | [], [] -> acc | _ -> invalid_arg "List.fold_right2"

let rec for_all2 p a b =
  match (a, b) with x :: a, y :: b -> p x y && for_all2 p a b | [], [] -> true | _ -> invalid_arg "List.for_all2"

let rec exists2 p a b =
  match (a, b) with x :: a, y :: b -> p x y || exists2 p a b | [], [] -> false | _ -> invalid_arg "List.exists2"

let rec equal eq a b = match (a, b) with x :: a, y :: b -> eq x y && equal eq a b | [], [] -> true | _ -> false

(* Searching *)

let rec for_all p = function [] -> true | x :: l -> p x && for_all p l
let rec exists p = function [] -> false | x :: l -> p x || exists p l
let rec mem x = function [] -> false | y :: l -> compare y x = 0 || mem x l
let rec memq x = function [] -> false | y :: l -> y == x || memq x l
let rec find p = function [] -> raise Not_found | x :: l -> if p x then x else find p l
let rec find_opt p = function [] -> None | x :: l -> if p x then Some x else find_opt p l
let rec find_map f = function [] -> None | x :: l -> (match f x with None -> find_map f l | found -> found)

let find_mapi f l =
  let rec go i = function [] -> None | x :: l -> (match f i x with None -> go (i + 1) l | found -> found) in
  go 0 l

let find_index p l = find_mapi (fun i x -> if p x then Some i else None) l
let rec assoc key = function [] -> raise Not_found | (k, v) :: l -> if compare k key = 0 then v else assoc key l
let rec assoc_opt key = function [] -> None | (k, v) :: l -> if compare k key = 0 then Some v else assoc_opt key l
let assq key l = snd (find (fun (k, _) -> k == key) l)
let assq_opt key l = find_map (fun (k, v) -> if k == key then Some v else None) l
let mem_assoc key l = exists (fun (k, _) -> compare k key = 0) l
let mem_assq key l = exists (fun (k, _) -> k == key) l
let[@tail_mod_cons] rec remove_first p = function [] -> [] | x :: l -> if p x then l else x :: remove_first p l
let remove_assoc key l = remove_first (fun (k, _) -> compare k key = 0) l
let remove_assq key l = remove_first (fun (k, _) -> k == key) l

let take n l =
  let[@tail_mod_cons] rec go n = function x :: l when n > 0 -> x :: go (n - 1) l | _ -> [] in
  if n < 0 then invalid_arg "List.take" else go n l

let drop n l = if n < 0 then invalid_arg "List.drop" else skip n l
let[@tail_mod_cons] rec take_while p = function x :: l when p x -> x :: take_while p l | _ -> []
let rec drop_while p = function x :: l when p x -> drop_while p l | l -> l

let partition p l =
  let rec go yes no = function [] -> (rev yes, rev no) | x :: l -> if p x then go (x :: yes) no l else go yes (x :: no) l in
  go [] [] l

let partition_map f l =
  let rec go left right = function
    | [] -> (rev left, rev right)
    | x :: l -> (match f x with Either.Left y -> go (y :: left) right l | Either.Right y -> go left (y :: right) l)
  in
  go [] [] l

(* Sorting *)

let[@tail_mod_cons] rec merge cmp a b =
  match (a, b) with
  | [], l | l, [] -> l
  | x :: xs, y :: ys -> if cmp x y <= 0 then x :: merge cmp xs b else y :: merge cmp a ys

(* Merging onto an accumulator reverses, so the levels of a merge sort alternate in direction.
   [few up n l] sorts the first two or three elements, and [join up] merges two runs that go [up]. *)
let merge_sort few join l =
  let rec run up n l =
    if n <= 3 then (few up n l, skip n l)
    else
      let half = n / 2 in
      let a, l = run (not up) half l in
      let b, l = run (not up) (n - half) l in
      (join (not up) a b [], l)
  in
  let n = length l in
  if n < 2 then l else fst (run true n l)

let stable_sort cmp l =
  let before (up : bool) x y = cmp x y <= 0 = up in
  let few up n = function
    | x :: y :: z :: _ when n = 3 ->
        if before up x y then if before up y z then [ x; y; z ] else if before up x z then [ x; z; y ] else [ z; x; y ]
        else if before up x z then [ y; x; z ]
        else if before up y z then [ y; z; x ]
        else [ z; y; x ]
    | x :: y :: _ -> if before up x y then [ x; y ] else [ y; x ]
    | l -> l
  in
  let rec join up a b acc =
    match (a, b) with
    | x :: xs, y :: ys -> if before up x y then join up xs b (x :: acc) else join up a ys (y :: acc)
    | [], l | l, [] -> rev_append l acc
  in
  merge_sort few join l

let sort = stable_sort
let fast_sort = stable_sort

let sort_uniq cmp l =
  let order up x y = let c = cmp x y in if c = 0 then 0 else if c < 0 = up then -1 else 1 in
  let two up x y = match order up x y with 0 -> [ x ] | -1 -> [ x; y ] | _ -> [ y; x ] in
  let third up x y z =
    match order up y z with
    | 0 -> [ x; y ]
    | -1 -> [ x; y; z ]
    | _ -> (match order up x z with 0 -> [ x; y ] | -1 -> [ x; z; y ] | _ -> [ z; x; y ])
  in
  let few up n = function
    | x :: y :: z :: _ when n = 3 -> (match order up x y with 0 -> two up y z | -1 -> third up x y z | _ -> third up y x z)
    | x :: y :: _ -> two up x y
    | l -> l
  in
  let rec join up a b acc =
    match (a, b) with
    | x :: xs, y :: ys -> (
        match order up x y with
        | 0 -> join up xs ys (x :: acc)
        | -1 -> join up xs b (x :: acc)
        | _ -> join up a ys (y :: acc))
    | [], l | l, [] -> rev_append l acc
  in
  merge_sort few join l

let rec compare cmp a b =
  match (a, b) with
  | x :: a, y :: b -> (match cmp x y with 0 -> compare cmp a b | c -> c)
  | [], [] -> 0
  | [], _ -> -1
  | _, [] -> 1

let rec to_seq l () = match l with [] -> Seq.Nil | x :: l -> Seq.Cons (x, to_seq l)
let[@tail_mod_cons] rec of_seq s = match s () with Seq.Nil -> [] | Seq.Cons (x, s) -> x :: of_seq s
