(* Slots are untyped, so that the spare ones can hold an integer whatever the elements are. *)
type slot = Spare | Used of slot [@@warning "-37"]
type 'a t = { mutable size : int; mutable slots : slot array }

external wrap : 'a -> slot = "%opaque"
external unwrap : slot -> 'a = "%opaque"

let fail name message = invalid_arg ("Dynarray." ^ name ^ ": " ^ message)
let natural name what n = if n < 0 then fail name ("negative " ^ what ^ " " ^ string_of_int n ^ " requested")
let create () = { size = 0; slots = [||] }
let length a = a.size
let is_empty a = a.size = 0
let capacity a = Array.length a.slots
let at (a : 'a t) i : 'a = unwrap a.slots.(i)

let check name a i =
  if i < 0 || i >= a.size then
    fail name
      ("index " ^ string_of_int i ^ " out of bounds ("
      ^ (if a.size = 0 then "empty dynarray" else "0.." ^ string_of_int (a.size - 1)) ^ ")")

let get a i = check "get" a i; at a i
let set a i x = check "set" a i; a.slots.(i) <- wrap x

let resize a n =
  let slots = Array.make n Spare in
  a.size <- min a.size n;
  Array.blit a.slots 0 slots 0 a.size;
  a.slots <- slots

let set_capacity a n = natural "set_capacity" "capacity" n; if n <> capacity a then resize a n
let fit_capacity a = set_capacity a a.size

let ensure_capacity a n =
  natural "ensure_capacity" "capacity" n;
  let have = capacity a in
  if n > have then resize a (max n (max 8 (if have <= 512 then 2 * have else have + (have / 2))))

let ensure_extra_capacity a n = ensure_capacity a (a.size + n)

let add_last a x =
  if a.size = capacity a then ensure_extra_capacity a 1;
  a.slots.(a.size) <- wrap x;
  a.size <- a.size + 1

let truncate a n =
  natural "truncate" "length" n;
  if n < a.size then (Array.fill a.slots n (a.size - n) Spare; a.size <- n)

let clear a = truncate a 0
let reset a = a.size <- 0; a.slots <- [||]
let remove_last a = if a.size > 0 then truncate a (a.size - 1)
let get_last a = if a.size = 0 then fail "get_last" "empty array" else at a (a.size - 1)
let find_last a = if a.size = 0 then None else Some (get_last a)
let pop_last_opt a = let last = find_last a in remove_last a; last
let pop_last a = match pop_last_opt a with Some x -> x | None -> raise Not_found

let init n f =
  natural "init" "length" n;
  let slots = Array.make n Spare in
  for i = 0 to n - 1 do slots.(i) <- wrap (f i) done;
  { size = n; slots }

let make n x = natural "make" "length" n; init n (fun _ -> x)
let copy a = init a.size (at a)
let append_iter a iter items = iter (add_last a) items
let append_array a items = append_iter a Array.iter items
let append_list a items = append_iter a List.iter items
let append_seq a items = append_iter a Seq.iter items

let blit ~src ~src_pos ~dst ~dst_pos ~len =
  let region side pos size =
    fail "blit"
      ("invalid " ^ side ^ " region (" ^ string_of_int pos ^ ".." ^ string_of_int (pos + len) ^ ") in " ^ side
     ^ " dynarray of length " ^ string_of_int size)
  in
  if len < 0 then fail "blit" ("invalid blit length (" ^ string_of_int len ^ ")");
  if src_pos < 0 || src_pos + len > src.size then region "source" src_pos src.size;
  if dst_pos < 0 || dst_pos > dst.size then region "target" dst_pos dst.size;
  ensure_capacity dst (dst_pos + len);
  Array.blit src.slots src_pos dst.slots dst_pos len;
  dst.size <- max dst.size (dst_pos + len)

(* A traversal fails if the length changes under it. *)

let unchanged name a size =
  if a.size <> size then
    fail name ("a length change from " ^ string_of_int size ^ " to " ^ string_of_int a.size ^ " occurred during iteration")

let search name f a =
  let size = a.size in
  let rec go i =
    if i = size || a.size < size then None else match f i (at a i) with None -> go (i + 1) | found -> found
  in
  let found = go 0 in
  unchanged name a size;
  found

let visit name f a = ignore (search name (fun i x -> f i x; None) a)
let iteri f a = visit "iteri" f a
let iter f a = visit "iter" (fun _ x -> f x) a
let append a b = ensure_extra_capacity a b.size; visit "append" (fun _ x -> add_last a x) b
let fold_left f init a = let acc = ref init in visit "fold_left" (fun _ x -> acc := f !acc x) a; !acc
let fold_right f a init = let acc = ref init in visit "fold_right" (fun i _ -> acc := f (at a (a.size - 1 - i)) !acc) a; !acc

let gather name room f a =
  let b = { size = 0; slots = Array.make room Spare } in
  visit name (fun i x -> match f i x with Some y -> add_last b y | None -> ()) a;
  b

let mapi f a = gather "mapi" a.size (fun i x -> Some (f i x)) a
let map f a = gather "map" a.size (fun _ x -> Some (f x)) a
let filter p a = gather "filter" 0 (fun _ x -> if p x then Some x else None) a
let filter_map f a = gather "filter_map" 0 (fun _ x -> f x) a
let find_mapi f a = search "find_mapi" f a
let find_map f a = search "find_map" (fun _ x -> f x) a
let find_opt p a = search "find_opt" (fun _ x -> if p x then Some x else None) a
let position name p a = search name (fun i x -> if p x then Some i else None) a
let find_index p a = position "find_index" p a
let exists p a = position "exists" p a != None
let for_all p a = position "for_all" (fun x -> not (p x)) a == None
let mem x a = position "mem" (fun y -> compare y x = 0) a != None
let memq x a = position "memq" (fun y -> y == x) a != None

let compare_as name cmp a b =
  let size = b.size in
  let differ i x = let c = cmp x (at b i) in unchanged name b size; if c = 0 then None else Some c in
  if a.size <> size then a.size - size else match search name differ a with Some c -> c | None -> 0

let compare cmp a b = compare_as "compare" cmp a b
let equal eq a b = compare_as "equal" (fun x y -> if eq x y then 0 else 1) a b = 0
let of_array items = init (Array.length items) (Array.get items)
let of_list items = of_array (Array.of_list items)
let of_seq items = let a = create () in append_seq a items; a
let to_array a = Array.init a.size (at a)
let to_list a = List.init a.size (at a)

let rec walk guard a i step () =
  guard ();
  if step < 0 && i >= a.size then walk guard a (a.size - 1) step ()
  else if i < 0 || i >= a.size then Seq.Nil
  else Seq.Cons (at a i, walk guard a (i + step) step)

let watch name a = let size = a.size in fun () -> unchanged name a size
let to_seq a = walk (watch "to_seq" a) a 0 1
let to_seq_reentrant a = walk ignore a 0 1
let to_seq_rev a = walk (watch "to_seq_rev" a) a (a.size - 1) (-1)
let to_seq_rev_reentrant a = walk ignore a (a.size - 1) (-1)
