(* Map's trees, with a word less in each node. *)

module type OrderedType = sig
  type t
  val compare : t -> t -> int
end

module type S = sig
  type elt
  type t
  val empty : t
  val add : elt -> t -> t
  val singleton : elt -> t
  val remove : elt -> t -> t
  val union : t -> t -> t
  val inter : t -> t -> t
  val disjoint : t -> t -> bool
  val diff : t -> t -> t
  val cardinal : t -> int
  val elements : t -> elt list
  val min_elt : t -> elt
  val min_elt_opt : t -> elt option
  val max_elt : t -> elt
  val max_elt_opt : t -> elt option
  val choose : t -> elt
  val choose_opt : t -> elt option
  val find : elt -> t -> elt
  val find_opt : elt -> t -> elt option
  val find_first : (elt -> bool) -> t -> elt
  val find_first_opt : (elt -> bool) -> t -> elt option
  val find_last : (elt -> bool) -> t -> elt
  val find_last_opt : (elt -> bool) -> t -> elt option
  val iter : (elt -> unit) -> t -> unit
  val fold : (elt -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val map : (elt -> elt) -> t -> t
  val filter : (elt -> bool) -> t -> t
  val filter_map : (elt -> elt option) -> t -> t
  val partition : (elt -> bool) -> t -> t * t
  val split : elt -> t -> t * bool * t
  val is_empty : t -> bool
  val mem : elt -> t -> bool
  val equal : t -> t -> bool
  val compare : t -> t -> int
  val subset : t -> t -> bool
  val for_all : (elt -> bool) -> t -> bool
  val exists : (elt -> bool) -> t -> bool
  val to_list : t -> elt list
  val of_list : elt list -> t
  val to_seq_from : elt -> t -> elt Seq.t
  val to_seq : t -> elt Seq.t
  val to_rev_seq : t -> elt Seq.t
  val add_seq : elt Seq.t -> t -> t
  val of_seq : elt Seq.t -> t
end

module Make (Ord : OrderedType) = struct
  type elt = Ord.t
  type t = Leaf | Node of t * elt * t * int

  let empty = Leaf
  let is_empty t = t == Leaf
  let singleton x = Node (Leaf, x, Leaf, 1)
  let height = function Leaf -> 0 | Node (_, _, _, h) -> h
  let node l x r = let a = height l and b = height r in Node (l, x, r, 1 + if a > b then a else b)

  let rotate_right l x r =
    match l with
    | Node (a, y, Node (b, z, c, h), _) when h > height a -> node (node a y b) z (node c x r)
    | Node (a, y, b, _) -> node a y (node b x r)
    | Leaf -> node l x r

  let rotate_left l x r =
    match r with
    | Node (Node (a, y, b, h), z, c, _) when h > height c -> node (node l x a) y (node b z c)
    | Node (a, y, b, _) -> node (node l x a) y b
    | Leaf -> node l x r

  let balance l x r =
    let a = height l and b = height r in
    if a > b + 2 then rotate_right l x r
    else if b > a + 2 then rotate_left l x r
    else Node (l, x, r, 1 + if a > b then a else b)

  (* Like [node], for subtrees of any heights. *)
  let rec join l x r =
    match (l, r) with
    | Node (a, y, b, h), _ when r == Leaf || h > height r + 2 -> balance a y (join b x r)
    | _, Node (a, y, b, h) when l == Leaf || h > height l + 2 -> balance (join l x a) y b
    | _ -> node l x r

  let root = function Leaf -> raise Not_found | Node (_, x, _, _) -> x
  let root_opt = function Leaf -> None | Node (_, x, _, _) -> Some x
  let rec leftmost = function Node ((Node _ as l), _, _, _) -> leftmost l | t -> t
  let rec rightmost = function Node (_, _, (Node _ as r), _) -> rightmost r | t -> t
  let min_elt t = root (leftmost t)
  let min_elt_opt t = root_opt (leftmost t)
  let max_elt t = root (rightmost t)
  let max_elt_opt t = root_opt (rightmost t)
  let choose = min_elt
  let choose_opt = min_elt_opt
  let rec drop_min = function Leaf -> Leaf | Node (Leaf, _, r, _) -> r | Node (l, x, r, _) -> balance (drop_min l) x r
  let glue link l r = if l == Leaf then r else if r == Leaf then l else link l (min_elt r) (drop_min r)
  let join_if keep l x r = if keep then join l x r else glue join l r

  let rec add x t =
    match t with
    | Leaf -> singleton x
    | Node (l, y, r, _) ->
        let c = Ord.compare x y in
        if c < 0 then let l' = add x l in if l' == l then t else balance l' y r
        else if c > 0 then let r' = add x r in if r' == r then t else balance l y r'
        else t

  let rec remove x t =
    match t with
    | Leaf -> Leaf
    | Node (l, y, r, _) ->
        let c = Ord.compare x y in
        if c < 0 then let l' = remove x l in if l' == l then t else balance l' y r
        else if c > 0 then let r' = remove x r in if r' == r then t else balance l y r'
        else glue balance l r

  let rec locate x t =
    match t with
    | Leaf -> Leaf
    | Node (l, y, r, _) -> let c = Ord.compare x y in if c = 0 then t else locate x (if c < 0 then l else r)

  let mem x t = locate x t != Leaf
  let find x t = root (locate x t)
  let find_opt x t = root_opt (locate x t)
  let rec first p best t = match t with Leaf -> best | Node (l, x, r, _) -> if p x then first p t l else first p best r
  let rec last p best t = match t with Leaf -> best | Node (l, x, r, _) -> if p x then last p t r else last p best l
  let find_first p t = root (first p Leaf t)
  let find_first_opt p t = root_opt (first p Leaf t)
  let find_last p t = root (last p Leaf t)
  let find_last_opt p t = root_opt (last p Leaf t)

  let rec split x = function
    | Leaf -> (Leaf, false, Leaf)
    | Node (l, y, r, _) ->
        let c = Ord.compare x y in
        if c < 0 then let below, found, above = split x l in (below, found, join above y r)
        else if c > 0 then let below, found, above = split x r in (join l y below, found, above)
        else (l, true, r)

  let rec union a b =
    match (a, b) with
    | Leaf, t | t, Leaf -> t
    | Node (la, x, ra, ha), Node (lb, y, rb, hb) ->
        if hb = 1 then add y a
        else if ha = 1 then add x b
        else if ha >= hb then let lb, _, rb = split x b in join (union la lb) x (union ra rb)
        else let la, _, ra = split y a in join (union la lb) y (union ra rb)

  let rec inter a b =
    match (a, b) with
    | Leaf, _ | _, Leaf -> Leaf
    | Node (l, x, r, _), _ -> let below, found, above = split x b in join_if found (inter l below) x (inter r above)

  let rec diff a b =
    match (a, b) with
    | Leaf, _ | _, Leaf -> a
    | Node (l, x, r, _), _ -> let below, found, above = split x b in join_if (not found) (diff l below) x (diff r above)

  let rec disjoint a b =
    match (a, b) with
    | Leaf, _ | _, Leaf -> true
    | Node (l, x, r, _), _ -> let below, found, above = split x b in (not found) && disjoint l below && disjoint r above

  let rec subset a b =
    match a with
    | Leaf -> true
    | Node (l, x, r, _) -> let below, found, above = split x b in found && subset l below && subset r above

  let rec iter f = function Leaf -> () | Node (l, x, r, _) -> iter f l; f x; iter f r
  let rec fold f t acc = match t with Leaf -> acc | Node (l, x, r, _) -> fold f r (f x (fold f l acc))
  let rec for_all p = function Leaf -> true | Node (l, x, r, _) -> p x && for_all p l && for_all p r
  let exists p t = not (for_all (fun x -> not (p x)) t)
  let rec cardinal = function Leaf -> 0 | Node (l, _, r, _) -> cardinal l + 1 + cardinal r
  let rec prepend t acc = match t with Leaf -> acc | Node (l, x, r, _) -> prepend l (x :: prepend r acc)
  let elements t = prepend t []
  let to_list = elements

  let rec filter p t =
    match t with
    | Leaf -> Leaf
    | Node (l, x, r, _) ->
        let l' = filter p l in
        let keep = p x in
        let r' = filter p r in
        if keep && l' == l && r' == r then t else join_if keep l' x r'

  let rec partition p = function
    | Leaf -> (Leaf, Leaf)
    | Node (l, x, r, _) ->
        let l_yes, l_no = partition p l in
        let yes = p x in
        let r_yes, r_no = partition p r in
        (join_if yes l_yes x r_yes, join_if (not yes) l_no x r_no)

  (* Like [join], for parts that may be out of order. *)
  let gather l x r =
    if (l == Leaf || Ord.compare (max_elt l) x < 0) && (r == Leaf || Ord.compare x (min_elt r) < 0) then join l x r
    else union l (add x r)

  let rec filter_map f t =
    match t with
    | Leaf -> Leaf
    | Node (l, x, r, _) -> (
        let l' = filter_map f l in
        let image = f x in
        let r' = filter_map f r in
        match image with
        | Some y -> if y == x && l' == l && r' == r then t else gather l' y r'
        | None -> glue gather l' r')

  let map f t = filter_map (fun x -> Some (f x)) t

  let rec ascend t rest () =
    match t with Leaf -> rest () | Node (l, x, r, _) -> ascend l (fun () -> Seq.Cons (x, ascend r rest)) ()

  let rec descend t rest () =
    match t with Leaf -> rest () | Node (l, x, r, _) -> descend r (fun () -> Seq.Cons (x, descend l rest)) ()

  let to_seq t = ascend t Seq.empty
  let to_rev_seq t = descend t Seq.empty

  let to_seq_from low t =
    let rec go rest = function
      | Leaf -> rest
      | Node (l, x, r, _) ->
          let c = Ord.compare x low in
          if c < 0 then go rest r else go (Seq.cons x (ascend r rest)) (if c = 0 then Leaf else l)
    in
    go Seq.empty t

  (* What an in-order walk has left: sets of sets compare often, and this needs no closures. *)
  type path = Done | Next of elt * t * path

  let rec down t path = match t with Leaf -> path | Node (l, x, r, _) -> down l (Next (x, r, path))

  let rec compare_paths a b =
    match (a, b) with
    | Next (x, ra, a), Next (y, rb, b) -> (match Ord.compare x y with 0 -> compare_paths (down ra a) (down rb b) | c -> c)
    | Done, Done -> 0
    | Done, _ -> -1
    | _, Done -> 1

  let compare a b = compare_paths (down a Done) (down b Done)
  let equal a b = compare a b = 0
  let add_seq s t = Seq.fold_left (fun t x -> add x t) t s
  let of_seq s = add_seq s Leaf

  let of_list l =
    let rec build n l =
      let n_left = n / 2 in
      match if n = 0 then (Leaf, []) else build n_left l with
      | _, [] -> (Leaf, l)
      | left, x :: rest -> let right, rest = build (n - n_left - 1) rest in (node left x right, rest)
    in
    if List.compare_length_with l 5 <= 0 then List.fold_left (fun t x -> add x t) Leaf l
    else let sorted = List.sort_uniq Ord.compare l in fst (build (List.length sorted) sorted)
end
