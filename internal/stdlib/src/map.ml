(* Height-balanced trees, where the heights of siblings differ by at most two. *)

module type OrderedType = sig
  type t
  val compare : t -> t -> int
end

module type S = sig
  type key
  type +!'a t
  val empty : 'a t
  val add : key -> 'a -> 'a t -> 'a t
  val add_to_list : key -> 'a -> 'a list t -> 'a list t
  val update : key -> ('a option -> 'a option) -> 'a t -> 'a t
  val singleton : key -> 'a -> 'a t
  val remove : key -> 'a t -> 'a t
  val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
  val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
  val cardinal : 'a t -> int
  val bindings : 'a t -> (key * 'a) list
  val min_binding : 'a t -> key * 'a
  val min_binding_opt : 'a t -> (key * 'a) option
  val max_binding : 'a t -> key * 'a
  val max_binding_opt : 'a t -> (key * 'a) option
  val choose : 'a t -> key * 'a
  val choose_opt : 'a t -> (key * 'a) option
  val find : key -> 'a t -> 'a
  val find_opt : key -> 'a t -> 'a option
  val find_first : (key -> bool) -> 'a t -> key * 'a
  val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val find_last : (key -> bool) -> 'a t -> key * 'a
  val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val map : ('a -> 'b) -> 'a t -> 'b t
  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
  val filter : (key -> 'a -> bool) -> 'a t -> 'a t
  val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t
  val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t
  val split : key -> 'a t -> 'a t * 'a option * 'a t
  val is_empty : 'a t -> bool
  val mem : key -> 'a t -> bool
  val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
  val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
  val for_all : (key -> 'a -> bool) -> 'a t -> bool
  val exists : (key -> 'a -> bool) -> 'a t -> bool
  val to_list : 'a t -> (key * 'a) list
  val of_list : (key * 'a) list -> 'a t
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_rev_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_from : key -> 'a t -> (key * 'a) Seq.t
  val add_seq : (key * 'a) Seq.t -> 'a t -> 'a t
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module Make (Ord : OrderedType) = struct
  type key = Ord.t
  type 'a t = Leaf | Node of 'a t * key * 'a * 'a t * int

  let empty = Leaf
  let is_empty = function Leaf -> true | Node _ -> false
  let singleton k v = Node (Leaf, k, v, Leaf, 1)
  let height = function Leaf -> 0 | Node (_, _, _, _, h) -> h
  let node l k v r = let a = height l and b = height r in Node (l, k, v, r, 1 + if a > b then a else b)

  let rotate_right l k v r =
    match l with
    | Node (a, k1, v1, Node (b, k2, v2, c, h), _) when h > height a -> node (node a k1 v1 b) k2 v2 (node c k v r)
    | Node (a, k1, v1, b, _) -> node a k1 v1 (node b k v r)
    | Leaf -> node l k v r

  let rotate_left l k v r =
    match r with
    | Node (Node (a, k1, v1, b, h), k2, v2, c, _) when h > height c -> node (node l k v a) k1 v1 (node b k2 v2 c)
    | Node (a, k1, v1, b, _) -> node (node l k v a) k1 v1 b
    | Leaf -> node l k v r

  let balance l k v r =
    let a = height l and b = height r in
    if a > b + 2 then rotate_right l k v r
    else if b > a + 2 then rotate_left l k v r
    else Node (l, k, v, r, 1 + if a > b then a else b)

  (* Like [node], for subtrees of any heights. *)
  let rec join l k v r =
    match (l, r) with
    | Node (a, k1, v1, b, h), _ when r == Leaf || h > height r + 2 -> balance a k1 v1 (join b k v r)
    | _, Node (a, k1, v1, b, h) when l == Leaf || h > height l + 2 -> balance (join l k v a) k1 v1 b
    | _ -> node l k v r

  let rec leftmost = function Node ((Node _ as l), _, _, _, _) -> leftmost l | t -> t
  let rec rightmost = function Node (_, _, _, (Node _ as r), _) -> rightmost r | t -> t
  let rec drop_min = function Leaf -> Leaf | Node (Leaf, _, _, r, _) -> r | Node (l, k, v, r, _) -> balance (drop_min l) k v r
  let glue link l r = if l == Leaf then r else match leftmost r with Leaf -> l | Node (_, k, v, _, _) -> link l k v (drop_min r)
  let join_opt l k v r = match v with Some v -> join l k v r | None -> glue join l r

  let rec add key data t =
    match t with
    | Leaf -> singleton key data
    | Node (l, k, v, r, h) ->
        let c = Ord.compare key k in
        if c < 0 then let l' = add key data l in if l' == l then t else balance l' k v r
        else if c > 0 then let r' = add key data r in if r' == r then t else balance l k v r'
        else if v == data then t
        else Node (l, key, data, r, h)

  let rec update key f t =
    match t with
    | Leaf -> (match f None with None -> Leaf | Some data -> singleton key data)
    | Node (l, k, v, r, h) -> (
        let c = Ord.compare key k in
        if c < 0 then let l' = update key f l in if l' == l then t else balance l' k v r
        else if c > 0 then let r' = update key f r in if r' == r then t else balance l k v r'
        else match f (Some v) with None -> glue balance l r | Some data -> if data == v then t else Node (l, key, data, r, h))

  let rec remove key t =
    match t with
    | Leaf -> Leaf
    | Node (l, k, v, r, _) ->
        let c = Ord.compare key k in
        if c < 0 then let l' = remove key l in if l' == l then t else balance l' k v r
        else if c > 0 then let r' = remove key r in if r' == r then t else balance l k v r'
        else glue balance l r

  let add_to_list key x t = update key (function None -> Some [ x ] | Some l -> Some (x :: l)) t

  let rec locate key t =
    match t with
    | Leaf -> Leaf
    | Node (l, k, _, r, _) -> let c = Ord.compare key k in if c = 0 then t else locate key (if c < 0 then l else r)

  let find key t = match locate key t with Leaf -> raise Not_found | Node (_, _, v, _, _) -> v
  let find_opt key t = match locate key t with Leaf -> None | Node (_, _, v, _, _) -> Some v
  let mem key t = locate key t != Leaf
  let root = function Leaf -> raise Not_found | Node (_, k, v, _, _) -> (k, v)
  let root_opt = function Leaf -> None | Node (_, k, v, _, _) -> Some (k, v)
  let rec first p best t = match t with Leaf -> best | Node (l, k, _, r, _) -> if p k then first p t l else first p best r
  let rec last p best t = match t with Leaf -> best | Node (l, k, _, r, _) -> if p k then last p t r else last p best l
  let min_binding t = root (leftmost t)
  let min_binding_opt t = root_opt (leftmost t)
  let max_binding t = root (rightmost t)
  let max_binding_opt t = root_opt (rightmost t)
  let choose = min_binding
  let choose_opt = min_binding_opt
  let find_first p t = root (first p Leaf t)
  let find_first_opt p t = root_opt (first p Leaf t)
  let find_last p t = root (last p Leaf t)
  let find_last_opt p t = root_opt (last p Leaf t)
  let rec iter f = function Leaf -> () | Node (l, k, v, r, _) -> iter f l; f k v; iter f r
  let rec fold f t acc = match t with Leaf -> acc | Node (l, k, v, r, _) -> fold f r (f k v (fold f l acc))
  let rec for_all p = function Leaf -> true | Node (l, k, v, r, _) -> p k v && for_all p l && for_all p r
  let exists p t = not (for_all (fun k v -> not (p k v)) t)
  let rec cardinal = function Leaf -> 0 | Node (l, _, _, r, _) -> cardinal l + 1 + cardinal r
  let rec prepend t acc = match t with Leaf -> acc | Node (l, k, v, r, _) -> prepend l ((k, v) :: prepend r acc)
  let bindings t = prepend t []
  let to_list = bindings
  let rec mapi f = function Leaf -> Leaf | Node (l, k, v, r, h) -> let l = mapi f l in let v = f k v in Node (l, k, v, mapi f r, h)
  let map f t = mapi (fun _ v -> f v) t

  let rec filter p t =
    match t with
    | Leaf -> Leaf
    | Node (l, k, v, r, _) ->
        let l' = filter p l in
        let keep = p k v in
        let r' = filter p r in
        if not keep then glue join l' r' else if l' == l && r' == r then t else join l' k v r'

  let rec filter_map f = function
    | Leaf -> Leaf
    | Node (l, k, v, r, _) -> let l = filter_map f l in let v = f k v in join_opt l k v (filter_map f r)

  let rec partition p = function
    | Leaf -> (Leaf, Leaf)
    | Node (l, k, v, r, _) ->
        let l_yes, l_no = partition p l in
        let yes = p k v in
        let r_yes, r_no = partition p r in
        if yes then (join l_yes k v r_yes, glue join l_no r_no) else (glue join l_yes r_yes, join l_no k v r_no)

  let rec split key = function
    | Leaf -> (Leaf, None, Leaf)
    | Node (l, k, v, r, _) ->
        let c = Ord.compare key k in
        if c < 0 then let below, found, above = split key l in (below, found, join above k v r)
        else if c > 0 then let below, found, above = split key r in (join l k v below, found, above)
        else (l, Some v, r)

  (* [f] sees the keys in decreasing order. *)
  let rec merge f a b =
    let around la lb k x y ra rb = let r = merge f ra rb in let v = f k x y in join_opt (merge f la lb) k v r in
    match (a, b) with
    | Node (la, k, x, ra, h), _ when h >= height b -> let lb, y, rb = split k b in around la lb k (Some x) y ra rb
    | _, Node (lb, k, y, rb, _) -> let la, x, ra = split k a in around la lb k x (Some y) ra rb
    | _, Leaf -> Leaf

  let rec union f a b =
    let around la lb k x y ra rb =
      let l = union f la lb in
      let r = union f ra rb in
      join_opt l k (match (x, y) with Some x, Some y -> f k x y | None, v | v, None -> v) r
    in
    match (a, b) with
    | Leaf, t | t, Leaf -> t
    | Node (la, k, x, ra, h), _ when h >= height b -> let lb, y, rb = split k b in around la lb k (Some x) y ra rb
    | _, Node (lb, k, y, rb, _) -> let la, x, ra = split k a in around la lb k x (Some y) ra rb

  let rec ascend t rest () =
    match t with Leaf -> rest () | Node (l, k, v, r, _) -> ascend l (fun () -> Seq.Cons ((k, v), ascend r rest)) ()

  let rec descend t rest () =
    match t with Leaf -> rest () | Node (l, k, v, r, _) -> descend r (fun () -> Seq.Cons ((k, v), descend l rest)) ()

  let to_seq t = ascend t Seq.empty
  let to_rev_seq t = descend t Seq.empty

  let to_seq_from key t =
    let rec go rest = function
      | Leaf -> rest
      | Node (l, k, v, r, _) ->
          let c = Ord.compare k key in
          if c < 0 then go rest r else go (Seq.cons (k, v) (ascend r rest)) (if c = 0 then Leaf else l)
    in
    go Seq.empty t

  let compare cmp a b =
    Seq.compare (fun (k1, v1) (k2, v2) -> match Ord.compare k1 k2 with 0 -> cmp v1 v2 | c -> c) (to_seq a) (to_seq b)

  let equal eq a b = compare (fun x y -> if eq x y then 0 else 1) a b = 0
  let add_seq s t = Seq.fold_left (fun t (k, v) -> add k v t) t s
  let of_seq s = add_seq s Leaf

  let of_list l =
    let rec go t = function [] -> t | (k, v) :: l -> go (add k v t) l in
    go Leaf l
end
