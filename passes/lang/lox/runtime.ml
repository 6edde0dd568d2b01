(* What a lowered Lox program needs. Throughout, [at] is the second line of an
   error message, [d] the number of calls that may still nest, and [key] the
   number that stands for a property's [name]. *)

type value =
  | Nil
  | False
  | True
  | Unset (* in a global or a field that has no value yet *)
  | Num of float
  | Str of int * string (* equal literals share a number; other strings have 0 *)
  | Instance of { cls : cls; mutable slots : value array }
  | Class of cls
  (* The mutable fields below keep two evaluations from sharing one block. A
     method is a function whose first parameter is the instance. *)
  | Bound of { mutable this : value; meth : value }
  | F0 of { mutable shown : string; code : int -> value }
  | F1 of { mutable shown : string; code : int -> value -> value }
  | F2 of { mutable shown : string; code : int -> value -> value -> value }
  | F3 of { mutable shown : string; code : int -> value -> value -> value -> value }
  | F4 of { mutable shown : string; code : int -> value -> value -> value -> value -> value }
  | Fn of { mutable shown : string; arity : int; code : int -> value list -> value }

(* The fields that a class's methods assign have the first slots, after those of
   its superclass. Any other field gets a slot when an instance first has it. *)
and cls = {
  name : string;
  members : member array; (* 64 buckets, by key *)
  mutable size : int;
  fields : int list;
  methods : (int * int * value) list; (* key, id, function *)
}

and member = {
  key : int;
  slot : int; (* max_int if there is no such field *)
  meth : value;
  callable : value; (* [meth], unless a field may hide it *)
  id : int; (* which declaration [callable] is, or 0 *)
  next : member;
}

(* A number that is assigned outside its function is stored flat. *)
type cell = { mutable number : float }

exception Stopped

let interactive = ref false

let[@inline never] error at message =
  flush stdout;
  prerr_endline (message ^ "\n" ^ at);
  if !interactive then Stopped else exit 70

let[@inline never] undefined at what name = error at ("Undefined " ^ what ^ " '" ^ name ^ "'.")
let[@inline] defined at name v = if v != Unset then v else raise (undefined at "variable" name)
let[@inline] deeper at d = if d <> 0 then d - 1 else raise (error at "Stack overflow.")

(* Operators *)

let[@inline] of_bool b = if b then True else False
let[@inline] truthy v = v != False && v != Nil
let[@inline] negand at = function Num x -> x | _ -> raise (error at "Operand must be a number.")
let[@inline] operand at = function Num x -> x | _ -> raise (error at "Operands must be numbers.")
let[@inline never] bad_sum at = error at "Operands must be two numbers or two strings."
let[@inline] addend at = function Num x -> x | _ -> raise (bad_sum at)

let[@inline never] concat at a b =
  match a, b with Str (_, s), Str (_, t) -> Str (0, s ^ t) | _ -> raise (bad_sum at)

let[@inline] add at a b = match a with Num x -> Num (x +. addend at b) | _ -> concat at a b
let[@inline] is_number (x : float) = function Num y -> x = y | _ -> false

let[@inline] equal a b =
  match a with
  | Num x -> is_number x b
  | Str (i, s) -> (match b with Str (j, t) -> if i > 0 && j > 0 then i = j else s = t | _ -> false)
  | _ -> a == b

external format_float : string -> float -> string = "caml_format_float"

let rec show = function
  | Nil | Unset -> "nil"
  | False -> "false"
  | True -> "true"
  | Num x -> if x = x then format_float "%g" x else "nan"
  | Str (_, s) -> s
  | Instance o -> o.cls.name ^ " instance"
  | Class c -> c.name
  | Bound b -> show b.meth
  | F0 { shown; _ } | F1 { shown; _ } | F2 { shown; _ } | F3 { shown; _ } | F4 { shown; _ } | Fn { shown; _ } -> shown

let[@inline never] print v = print_string (show v); print_char '\n'
let clock = F0 { shown = "<native fn>"; code = (fun _ -> Num (Sys.time ())) }

(* Classes *)

let rec absent = { key = -1; slot = max_int; meth = Unset; callable = Unset; id = 0; next = absent }
let[@inline] bucket c key = Array.unsafe_get c.members (key land 63)
let rec find m key = if m.key = key || m == absent then m else find m.next key
let[@inline never] member c key = find (bucket c key) key

let[@inline never] slot_for c key =
  let m = member c key in
  if m.slot < max_int then m.slot
  else begin
    c.members.(key land 63) <- { absent with key; slot = c.size; meth = m.meth; next = bucket c key };
    c.size <- c.size + 1;
    c.size - 1
  end

let root = { name = ""; members = [||]; size = 0; fields = []; methods = [] }
let superclass at = function Class c -> c | _ -> raise (error at "Superclass must be a class.")

let[@inline never] new_class name super fields methods =
  let fields = super.fields @ fields and methods = super.methods @ methods in
  let c = { name; members = Array.make 64 absent; size = 0; fields; methods } in
  let rec add = function
    | (key, id, meth) :: rest ->
      c.members.(key land 63) <- { key; slot = max_int; meth; callable = meth; id; next = bucket c key };
      add rest
    | [] -> ()
  and reserve = function key :: rest -> ignore (slot_for c key); reserve rest | [] -> () in
  add methods;
  reserve fields;
  Class c

let[@inline never] new_slots size =
  let u = Sys.opaque_identity Unset in
  if size <= 2 then [| u; u |]
  else if size <= 4 then [| u; u; u; u |]
  else if size <= 6 then [| u; u; u; u; u; u |]
  else if size <= 8 then [| u; u; u; u; u; u; u; u |]
  else Array.make size u

let[@inline] instantiate = function
  | Class cls -> Instance { cls; slots = (if cls.size = 0 then [||] else new_slots cls.size) }
  | _ -> assert false

(* Properties *)

let[@inline never] find_method at c key name =
  let m = (member c key).meth in
  if m != Unset then m else raise (undefined at "property" name)

let[@inline never] get_any at this key name =
  match this with
  | Instance o ->
    let slot = (member o.cls key).slot in
    if slot < Array.length o.slots && o.slots.(slot) != Unset then o.slots.(slot)
    else Bound { this; meth = find_method at o.cls key name }
  | _ -> raise (error at "Only instances have properties.")

let[@inline never] set_any at this key v =
  match this with
  | Instance o ->
    let slot = slot_for o.cls key in
    if slot >= Array.length o.slots then o.slots <- Array.append o.slots (new_slots (o.cls.size - Array.length o.slots));
    o.slots.(slot) <- v
  | _ -> raise (error at "Only instances have fields.")

let[@inline] get at this key name =
  let v =
    match this with
    | Instance o ->
      let m = bucket o.cls key and slots = o.slots in
      if m.key = key && m.slot < Array.length slots then Array.unsafe_get slots m.slot else Unset
    | _ -> Unset
  in
  if v != Unset then v else get_any at this key name

let[@inline] set at this key v =
  match this with
  | Instance o ->
    let m = bucket o.cls key and slots = o.slots in
    if m.key = key && m.slot < Array.length slots then Array.unsafe_set slots m.slot v else set_any at this key v
  | _ -> set_any at this key v

(* A method knows the slots of the fields that its class assigns. *)
let[@inline] slots = function Instance o -> o.slots | _ -> assert false
let[@inline] set_own this slot v = Array.unsafe_set (slots this) slot v

let[@inline] get_own at this slot key name =
  let v = Array.unsafe_get (slots this) slot in
  if v != Unset then v else get_any at this key name

(* Calls *)

let init_key = 0

let wrong_count at expected got =
  error at ("Expected " ^ string_of_int expected ^ " arguments but got " ^ string_of_int got ^ ".")

(* [hidden] is 1 if the first of [args] is an instance, which messages do not count. *)
let[@inline never] rec apply at d f hidden args =
  let rec count n = function [] -> n | _ :: rest -> count (n + 1) rest in
  match f, args with
  | F0 f, [] -> f.code (deeper at d)
  | F1 f, [ a ] -> f.code (deeper at d) a
  | F2 f, [ a; b ] -> f.code (deeper at d) a b
  | F3 f, [ a; b; c ] -> f.code (deeper at d) a b c
  | F4 f, [ a; b; c; e ] -> f.code (deeper at d) a b c e
  | Fn f, _ when count 0 args = f.arity -> f.code (deeper at d) args
  | Bound b, _ -> apply at d b.meth 1 (b.this :: args)
  | Class c, _ ->
    let init = (member c init_key).meth in
    if init != Unset then apply at d init 1 (instantiate f :: args)
    else if args == [] then instantiate f
    else raise (wrong_count at 0 (count 0 args))
  | _ ->
    let arity =
      match f with
      | F0 _ -> 0 | F1 _ -> 1 | F2 _ -> 2 | F3 _ -> 3 | F4 _ -> 4 | Fn f -> f.arity
      | _ -> raise (error at "Can only call functions and classes.")
    in
    raise (wrong_count at (arity - hidden) (count 0 args - hidden))

let[@inline] call0 at d = function F0 f -> f.code (deeper at d) | f -> apply at d f 0 []
let[@inline] call1 at d f a = match f with F1 f -> f.code (deeper at d) a | f -> apply at d f 0 [ a ]
let[@inline] call2 at d f a b = match f with F2 f -> f.code (deeper at d) a b | f -> apply at d f 0 [ a; b ]
let[@inline] call3 at d f a b c = match f with F3 f -> f.code (deeper at d) a b c | f -> apply at d f 0 [ a; b; c ]

let[@inline never] send at d this key name args = apply at d (get_any at this key name) 0 args

let[@inline] callable this key =
  match this with
  | Instance o ->
    let m = bucket o.cls key in
    (if m.key = key then m else find m key).callable
  | _ -> Unset

let[@inline never] send0 at d this key name =
  match callable this key with F1 f -> f.code (deeper at d) this | _ -> send at d this key name []

let[@inline never] send1 at d this key name a =
  match callable this key with F2 f -> f.code (deeper at d) this a | _ -> send at d this key name [ a ]

let[@inline never] send2 at d this key name a b =
  match callable this key with F3 f -> f.code (deeper at d) this a b | _ -> send at d this key name [ a; b ]

let[@inline never] send3 at d this key name a b c =
  match callable this key with F4 f -> f.code (deeper at d) this a b c | _ -> send at d this key name [ a; b; c ]

(* If this holds, a call of the method can go straight to its code. *)
let[@inline] has_method this key id = match this with Instance o -> (bucket o.cls key).id = id | _ -> false
