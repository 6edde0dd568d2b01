type !'a t

external make : int -> 'a t = "caml_weak_create"
external length : 'a t -> int = "%array_length"
external unsafe_set : 'a t -> int -> 'a option -> unit = "caml_weak_set"
external unsafe_get : 'a t -> int -> 'a option = "caml_weak_get"
external unsafe_check : 'a t -> int -> bool = "caml_weak_check"
external copy : 'a -> 'a = "caml_obj_dup"

let create n = if n < 0 || n > Sys.max_array_length - 2 then invalid_arg "Weak.create" else make n
let within name a start n = if start < 0 || n < 0 || start > length a - n then invalid_arg name
let set a i x = within "Weak.set" a i 1; unsafe_set a i x
let get a i = within "Weak.get" a i 1; unsafe_get a i
let get_copy a i = within "Weak.get_copy" a i 1; Option.map copy (unsafe_get a i)
let check a i = within "Weak.check" a i 1; unsafe_check a i
let fill a start n x = within "Weak.fill" a start n; for i = start to start + n - 1 do unsafe_set a i x done

let blit a from b into n =
  within "Weak.blit" a from n;
  within "Weak.blit" b into n;
  let move i = unsafe_set b (into + i) (unsafe_get a (from + i)) in
  if into < from then for i = 0 to n - 1 do move i done else for i = n - 1 downto 0 do move i done

module type S = sig
  type data
  type t
  val create : int -> t
  val clear : t -> unit
  val merge : t -> data -> data
  val add : t -> data -> unit
  val remove : t -> data -> unit
  val find : t -> data -> data
  val find_opt : t -> data -> data option
  val find_all : t -> data -> data list
  val mem : t -> data -> bool
  val iter : (data -> unit) -> t -> unit
  val fold : (data -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val count : t -> int
  val stats : t -> int * int * int * int * int * int
end

module Make (H : Hashtbl.HashedType) = struct
  type data = H.t

  (* Open addressing. A slot whose element has gone keeps its hash, so that a search
     goes on past it, until the table is rebuilt. Its length is a power of two. *)
  type set = { mutable slots : data t; mutable hashes : int array; mutable used : int }
  type t = set

  let never_used = -1

  let reset s n =
    let rec size k = if k >= 3 * n then k else size (2 * k) in
    s.slots <- create (size 8);
    s.hashes <- Array.make (length s.slots) never_used;
    s.used <- 0

  let clear s = reset s 0

  let create n =
    let s = { slots = create 0; hashes = [||]; used = 0 } in
    reset s (min n 0x10000);
    s

  let hash x = H.hash x land max_int
  let wrap s i = i land (Array.length s.hashes - 1)
  let home s h = wrap s ((h * 0x278dde6e5fd29e01) lsr 30)

  let fold f s acc =
    let slots = s.slots in
    let rec from i acc =
      if i = length slots then acc else from (i + 1) (match unsafe_get slots i with Some x -> f x acc | None -> acc)
    in
    from 0 acc

  let iter f s = fold (fun x () -> f x) s ()
  let count s = fold (fun _ n -> n + 1) s 0

  let put s h element =
    let rec free i = if s.hashes.(i) = never_used then i else free (wrap s (i + 1)) in
    let i = free (home s h) in
    s.hashes.(i) <- h;
    s.used <- s.used + 1;
    unsafe_set s.slots i element

  let insert s h x =
    if 3 * s.used >= 2 * length s.slots then begin
      let { slots; hashes; _ } = s in
      reset s (count s);
      Array.iteri (fun i h -> match unsafe_get slots i with Some _ as kept -> put s h kept | None -> ()) hashes
    end;
    put s h (Some x)

  let add s x = insert s (hash x) x

  (* The first slot from i on whose element equals x, and that element. *)
  let rec search s h x i =
    let seen = s.hashes.(i) in
    match if seen = h then unsafe_get s.slots i else None with
    | Some y when H.equal y x -> Some (i, y)
    | _ -> if seen = never_used then None else search s h x (wrap s (i + 1))

  let first s h x = search s h x (home s h)
  let find_opt s x = Option.map snd (first s (hash x) x)
  let find s x = match find_opt s x with Some y -> y | None -> raise Not_found
  let mem s x = Option.is_some (find_opt s x)
  let remove s x = Option.iter (fun (i, _) -> unsafe_set s.slots i None) (first s (hash x) x)
  let merge s x = let h = hash x in match first s h x with Some (_, y) -> y | None -> insert s h x; x

  let find_all s x =
    let h = hash x in
    let rec from i found = match search s h x i with Some (i, y) -> from (wrap s (i + 1)) (y :: found) | None -> found in
    from (home s h) []

  (* Each slot counts as a bucket of one. *)
  let stats s = (length s.slots, count s, length s.slots, 1, 1, 1)
end
