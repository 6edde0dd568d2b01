type 'a t = 'a array

external length : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_safe_get"
external set : 'a array -> int -> 'a -> unit = "%array_safe_set"
external make : int -> 'a -> 'a array = "caml_array_make"
external create_float : int -> float array = "caml_array_create_float"
external unsafe_get : 'a array -> int -> 'a = "%array_unsafe_get"
external unsafe_set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external unsafe_sub : 'a array -> int -> int -> 'a array = "caml_array_sub"
external unsafe_blit : 'a array -> int -> 'a array -> int -> int -> unit = "caml_array_blit"
external unsafe_fill : 'a array -> int -> int -> 'a -> unit = "caml_array_fill"

let outside a pos len = pos < 0 || len < 0 || pos > length a - len

let tabulate n f =
  if n = 0 then [||]
  else
    let a = make n (f 0) in
    for i = 1 to n - 1 do unsafe_set a i (f i) done;
    a

let init n f = if n < 0 then invalid_arg "Array.init" else tabulate n f

let make_matrix rows columns x =
  if columns < 0 then invalid_arg "Array.make_matrix";
  let m = make rows [||] in
  for i = 0 to rows - 1 do unsafe_set m i (make columns x) done;
  m

let init_matrix rows columns f =
  if columns < 0 then invalid_arg "Array.init_matrix";
  let m = make rows [||] in
  for i = 0 to rows - 1 do unsafe_set m i (tabulate columns (fun j -> f i j)) done;
  m

let sub a pos len = if outside a pos len then invalid_arg "Array.sub" else if len = 0 then [||] else unsafe_sub a pos len
let copy a = sub a 0 (length a)
let fill a pos len x = if outside a pos len then invalid_arg "Array.fill" else unsafe_fill a pos len x

let blit src from dst pos len =
  if outside src from len || outside dst pos len then invalid_arg "Array.blit" else unsafe_blit src from dst pos len

let rec concat = function
  | [] -> [||]
  | first :: rest when length first = 0 -> concat rest
  | first :: _ as parts ->
      let rec total n = function [] -> n | a :: l -> total (n + length a) l in
      let all = make (total 0 parts) (unsafe_get first 0) in
      let rec paste pos = function
        | [] -> all
        | a :: l -> if length a > 0 then unsafe_blit a 0 all pos (length a); paste (pos + length a) l
      in
      paste 0 parts

let append a b = concat [ a; b ]
let iter f a = for i = 0 to length a - 1 do f (unsafe_get a i) done
let iteri f a = for i = 0 to length a - 1 do f i (unsafe_get a i) done
let map f a = tabulate (length a) (fun i -> f (unsafe_get a i))
let mapi f a = tabulate (length a) (fun i -> f i (unsafe_get a i))
let map_inplace f a = for i = 0 to length a - 1 do unsafe_set a i (f (unsafe_get a i)) done
let mapi_inplace f a = for i = 0 to length a - 1 do unsafe_set a i (f i (unsafe_get a i)) done

let fold_left f init a =
  let acc = ref init in
  for i = 0 to length a - 1 do acc := f !acc (unsafe_get a i) done;
  !acc

let fold_right f a init =
  let acc = ref init in
  for i = length a - 1 downto 0 do acc := f (unsafe_get a i) !acc done;
  !acc

let fold_left_map f init a =
  let acc = ref init in
  let b = map (fun x -> let next, y = f !acc x in acc := next; y) a in
  (!acc, b)

let to_list a = fold_right (fun x l -> x :: l) a []

let of_list = function
  | [] -> [||]
  | first :: rest ->
      let rec count n = function [] -> n | _ :: l -> count (n + 1) l in
      let a = make (count 1 rest) first in
      let rec store i = function [] -> a | x :: l -> unsafe_set a i x; store (i + 1) l in
      store 1 rest

let common message a b = if length a = length b then length a else invalid_arg message

let iter2 f a b =
  for i = 0 to common "Array.iter2: arrays must have the same length" a b - 1 do f (unsafe_get a i) (unsafe_get b i) done

let map2 f a b =
  tabulate (common "Array.map2: arrays must have the same length" a b) (fun i -> f (unsafe_get a i) (unsafe_get b i))

let combine a b = tabulate (common "Array.combine" a b) (fun i -> (unsafe_get a i, unsafe_get b i))
let split a = (map fst a, map snd a)

(* The first index below [n] that satisfies [p], or -1. *)
let search n p =
  let i = ref 0 in
  while !i < n && not (p !i) do incr i done;
  if !i < n then !i else -1

let exists p a = search (length a) (fun i -> p (unsafe_get a i)) >= 0
let for_all p a = search (length a) (fun i -> not (p (unsafe_get a i))) < 0
let exists2 p a b = search (common "Array.exists2" a b) (fun i -> p (unsafe_get a i) (unsafe_get b i)) >= 0
let for_all2 p a b = search (common "Array.for_all2" a b) (fun i -> not (p (unsafe_get a i) (unsafe_get b i))) < 0
let mem x a = exists (fun y -> compare y x = 0) a
let memq x a = exists (fun y -> y == x) a

let find_mapi f a =
  let rec go i = if i = length a then None else match f i (unsafe_get a i) with None -> go (i + 1) | found -> found in
  go 0

let find_map f a = find_mapi (fun _ x -> f x) a
let find_opt p a = find_mapi (fun _ x -> if p x then Some x else None) a
let find_index p a = find_mapi (fun i x -> if p x then Some i else None) a

(* A bottom-up heap sort on a ternary heap, which fixes where equal elements end. *)
let sort cmp a =
  let larger i j = if cmp (unsafe_get a i) (unsafe_get a j) < 0 then j else i in
  let top_child size i =
    let c = (3 * i) + 1 in
    if c + 2 < size then larger (larger c (c + 1)) (c + 2) else if c + 1 < size then larger c (c + 1) else c
  in
  let rec sink size i x =
    let c = top_child size i in
    if c < size && cmp (unsafe_get a c) x > 0 then (unsafe_set a i (unsafe_get a c); sink size c x) else unsafe_set a i x
  in
  let rec hole_to_leaf size i =
    let c = top_child size i in
    if c < size then (unsafe_set a i (unsafe_get a c); hole_to_leaf size c) else i
  in
  let rec rise i x =
    let parent = (i - 1) / 3 in
    if i > 0 && cmp (unsafe_get a parent) x < 0 then (unsafe_set a i (unsafe_get a parent); rise parent x)
    else unsafe_set a i x
  in
  let n = length a in
  for i = ((n + 1) / 3) - 1 downto 0 do sink n i (unsafe_get a i) done;
  for last = n - 1 downto 1 do
    let x = unsafe_get a last in
    unsafe_set a last (unsafe_get a 0);
    rise (hole_to_leaf last 0) x
  done

let stable_sort cmp a =
  (* Merges a.(i .. i_end - 1) and b.(j .. j_end - 1), neither empty, into dst from k. *)
  let rec merge i i_end b j j_end dst k =
    let x = unsafe_get a i and y = unsafe_get b j in
    if cmp x y <= 0 then begin
      unsafe_set dst k x;
      if i + 1 < i_end then merge (i + 1) i_end b j j_end dst (k + 1) else unsafe_blit b j dst (k + 1) (j_end - j)
    end else begin
      unsafe_set dst k y;
      if j + 1 < j_end then merge i i_end b (j + 1) j_end dst (k + 1) else unsafe_blit a i dst (k + 1) (i_end - i)
    end
  in
  let rec sort_into from dst pos n =
    if n <= 5 then
      for i = 0 to n - 1 do
        let x = unsafe_get a (from + i) and hole = ref (pos + i) in
        while !hole > pos && cmp (unsafe_get dst (!hole - 1)) x > 0 do
          unsafe_set dst !hole (unsafe_get dst (!hole - 1));
          decr hole
        done;
        unsafe_set dst !hole x
      done
    else halves from dst (pos + (n / 2)) dst pos n
  and halves from spare at dst pos n =
    let low = n / 2 in
    let high = n - low in
    sort_into (from + low) spare at high;
    sort_into from a (from + high) low;
    merge (from + high) (from + n) spare at (at + high) dst pos
  in
  let n = length a in
  if n <= 5 then sort_into 0 a 0 n else halves 0 (make (n - (n / 2)) (unsafe_get a 0)) 0 a 0 n

let fast_sort = stable_sort

let shuffle ~rand a =
  for i = length a - 1 downto 1 do
    let j = rand (i + 1) in
    if j < 0 || j > i then
      invalid_arg
        ("Array.shuffle: 'rand " ^ string_of_int (i + 1) ^ "' returned " ^ string_of_int j
       ^ ", out of expected range [0; " ^ string_of_int i ^ "]");
    let x = unsafe_get a i in
    unsafe_set a i (unsafe_get a j);
    unsafe_set a j x
  done

let rec walk f a i () = if i < length a then Seq.Cons (f i (unsafe_get a i), walk f a (i + 1)) else Seq.Nil
let to_seq a = walk (fun _ x -> x) a 0
let to_seqi a = walk (fun i x -> (i, x)) a 0

let of_seq s =
  let[@tail_mod_cons] rec items s = match s () with Seq.Nil -> [] | Seq.Cons (x, s) -> x :: items s in
  of_list (items s)

module Floatarray = struct
  external create : int -> floatarray = "caml_floatarray_create"
  external length : floatarray -> int = "%floatarray_length"
  external get : floatarray -> int -> float = "%floatarray_safe_get"
  external set : floatarray -> int -> float -> unit = "%floatarray_safe_set"
  external unsafe_get : floatarray -> int -> float = "%floatarray_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%floatarray_unsafe_set"
end
