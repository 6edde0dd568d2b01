type ('a, 'b) chain = End | Link of { mutable key : 'a; mutable data : 'b; mutable next : ('a, 'b) chain }

type ('a, 'b) t = {
  mutable count : int;
  mutable slots : ('a, 'b) chain array;  (* a power of two long *)
  seed : int;
  first_size : int;
  mutable walking : bool;  (* a traversal is under way, so growing must leave the links alone *)
}

type statistics = { num_bindings : int; num_buckets : int; max_bucket_length : int; bucket_histogram : int array }

external seeded_hash_param : int -> int -> int -> 'a -> int = "caml_hash"
external random_seed : unit -> int array = "caml_sys_random_seed"
external make : int -> 'a -> 'a array = "caml_array_make"
external size : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_unsafe_get"
external set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external fill : 'a array -> int -> int -> 'a -> unit = "caml_array_fill"

let hash_param meaningful total x = seeded_hash_param meaningful total 0 x
let seeded_hash seed x = seeded_hash_param 10 100 seed x
let hash x = seeded_hash 0 x
let randomized = ref false
let randomize () = randomized := true
let is_randomized () = !randomized
let rec power_of_two p n = if p >= n || p >= 1 lsl 53 then p else power_of_two (2 * p) n
let fresh_seed () = hash (random_seed ())

let create ?(random = !randomized) n =
  let n = power_of_two 16 n in
  { count = 0; slots = make n End; seed = (if random then fresh_seed () else 0); first_size = n; walking = false }

let length t = t.count
let clear t = if t.count > 0 then (t.count <- 0; fill t.slots 0 (size t.slots) End)
let reset t = if size t.slots = t.first_size then clear t else (t.count <- 0; t.slots <- make t.first_size End)
let[@tail_mod_cons] rec copy_chain = function End -> End | Link { key; data; next } -> Link { key; data; next = copy_chain next }

let copy t =
  let slots = make (size t.slots) End in
  for i = 0 to size slots - 1 do set slots i (copy_chain (get t.slots i)) done;
  { t with slots; walking = false }

let slot hash t key = hash t.seed key land (size t.slots - 1)

(* Moves the links of [old] to the slots of [t], keeping their order. *)
let spread hash t old ~copy =
  let rec reverse acc = function
    | End -> acc
    | Link l as link -> let next = l.next in l.next <- acc; reverse link next
  in
  let rec push = function
    | End -> ()
    | Link l as link ->
        let next = l.next and i = slot hash t l.key in
        l.next <- get t.slots i;
        set t.slots i link;
        push next
  in
  for i = size old - 1 downto 0 do push (reverse End (if copy then copy_chain (get old i) else get old i)) done

let[@inline never] grow hash t =
  let old = t.slots in
  t.slots <- make (2 * size old) End;
  spread hash t old ~copy:t.walking

let rebuild ?(random = !randomized) t =
  let fresh = { t with slots = make (size t.slots) End; seed = (if random then fresh_seed () else t.seed); walking = false } in
  spread seeded_hash fresh t.slots ~copy:true;
  fresh

let walk t visit =
  let slots = t.slots and was = t.walking in
  t.walking <- true;
  match for i = 0 to size slots - 1 do visit slots i done with
  | () -> t.walking <- was
  | exception e -> t.walking <- was; raise e

let rec fold_chain f acc = function End -> acc | Link { key; data; next } -> fold_chain f (f key data acc) next
let iter f t = walk t (fun slots i -> fold_chain (fun key data () -> f key data) () (get slots i))

let fold f t init =
  let acc = ref init in
  walk t (fun slots i -> acc := fold_chain f !acc (get slots i));
  !acc

let unlink t slots i previous next =
  t.count <- t.count - 1;
  match previous with End -> set slots i next | Link p -> p.next <- next

let filter_map_inplace f t =
  let rec go slots i previous = function
    | End -> ()
    | Link l as link -> (
        match f l.key l.data with
        | None -> unlink t slots i previous l.next; go slots i previous l.next
        | Some data -> l.data <- data; go slots i link l.next)
  in
  walk t (fun slots i -> go slots i End (get slots i))

let stats t =
  let depth i = fold_chain (fun _ _ n -> n + 1) 0 (get t.slots i) and longest = ref 0 in
  for i = 0 to size t.slots - 1 do longest := max !longest (depth i) done;
  let histogram = make (!longest + 1) 0 in
  for i = 0 to size t.slots - 1 do set histogram (depth i) (get histogram (depth i) + 1) done;
  { num_bindings = t.count; num_buckets = size t.slots; max_bucket_length = !longest; bucket_histogram = histogram }

let sequence f t =
  let slots = t.slots in
  let rec from i chain () =
    match chain with
    | Link { key; data; next } -> Seq.Cons (f key data, from i next)
    | End -> if i = size slots then Seq.Nil else from (i + 1) (get slots i) ()
  in
  from 0 End

let to_seq t = sequence (fun key data -> (key, data)) t
let to_seq_keys t = sequence (fun key _ -> key) t
let to_seq_values t = sequence (fun _ data -> data) t

(* What depends on the keys' hash and equality, for the polymorphic functions and the functors alike. *)

let rec locate equal key = function
  | Link l when not (equal key l.key) -> locate equal key l.next
  | chain -> chain

let lookup hash equal t key = locate equal key (get t.slots (slot hash t key))
let data_of = function Link l -> l.data | End -> raise Not_found
let option_of = function Link l -> Some l.data | End -> None

let[@tail_mod_cons] rec all_of equal key = function
  | End -> []
  | Link l -> l.data :: all_of equal key (locate equal key l.next)

let insert hash t i key data =
  set t.slots i (Link { key; data; next = get t.slots i });
  t.count <- t.count + 1;
  if t.count > 2 * size t.slots then grow hash t

let replace_with hash equal t key data =
  let i = slot hash t key in
  match locate equal key (get t.slots i) with
  | Link l -> l.key <- key; l.data <- data
  | End -> insert hash t i key data

let remove_with hash equal t key =
  let i = slot hash t key in
  let rec go previous = function
    | End -> ()
    | Link l as link -> if equal l.key key then unlink t t.slots i previous l.next else go link l.next
  in
  go End (get t.slots i)

let rec each store t s = match s () with Seq.Nil -> () | Seq.Cons ((key, data), s) -> store t key data; each store t s

module type HashedType = sig
  type t
  val equal : t -> t -> bool
  val hash : t -> int
end

module type S = sig
  type key
  type !'a t
  val create : int -> 'a t
  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val replace : 'a t -> key -> 'a -> unit
  val mem : 'a t -> key -> bool
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val length : 'a t -> int
  val stats : 'a t -> statistics
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module type SeededHashedType = sig
  type t
  val equal : t -> t -> bool
  val seeded_hash : int -> t -> int
end

module type SeededS = sig
  type key
  type !'a t
  val create : ?random:bool -> int -> 'a t
  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val replace : 'a t -> key -> 'a -> unit
  val mem : 'a t -> key -> bool
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val length : 'a t -> int
  val stats : 'a t -> statistics
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module MakeSeeded (H : SeededHashedType) = struct
  type key = H.t
  type nonrec 'a t = (key, 'a) t

  let create = create
  let clear = clear
  let reset = reset
  let copy = copy
  let length = length
  let iter = iter
  let fold = fold
  let filter_map_inplace = filter_map_inplace
  let stats = stats
  let to_seq = to_seq
  let to_seq_keys = to_seq_keys
  let to_seq_values = to_seq_values
  let lookup t key = lookup H.seeded_hash H.equal t key
  let add t key data = insert H.seeded_hash t (slot H.seeded_hash t key) key data
  let find t key = data_of (lookup t key)
  let find_opt t key = option_of (lookup t key)
  let find_all t key = all_of H.equal key (lookup t key)
  let mem t key = lookup t key != End
  let replace t key data = replace_with H.seeded_hash H.equal t key data
  let remove t key = remove_with H.seeded_hash H.equal t key
  let add_seq t s = each add t s
  let replace_seq t s = each replace t s
  let of_seq s = let t = create 16 in replace_seq t s; t
end

module Make (H : HashedType) = struct
  include MakeSeeded (struct
    type t = H.t

    let equal = H.equal
    let seeded_hash _ key = H.hash key
  end)

  let create n = create ~random:false n
  let of_seq s = let t = create 16 in replace_seq t s; t
end

let same a b = compare a b = 0
let lookup t key = lookup seeded_hash same t key
let add t key data = insert seeded_hash t (slot seeded_hash t key) key data
let find t key = data_of (lookup t key)
let find_opt t key = option_of (lookup t key)
let find_all t key = all_of same key (lookup t key)
let mem t key = lookup t key != End
let replace t key data = replace_with seeded_hash same t key data
let remove t key = remove_with seeded_hash same t key
let add_seq t s = each add t s
let replace_seq t s = each replace t s
let of_seq s = let t = create 16 in replace_seq t s; t
