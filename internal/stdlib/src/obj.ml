type t

external repr : 'a -> t = "%opaque"
external obj : t -> 'a = "caml_obj_magic"
external magic : 'a -> 'b = "caml_obj_magic"
external is_int : t -> bool = "%obj_is_int"
external tag : t -> int = "caml_obj_tag"
external fields : t -> t array = "%opaque"
external floats : t -> float array = "%opaque"

let first_non_constant_constructor_tag = 0
let last_non_constant_constructor_tag = 243
let lazy_tag = 246
let closure_tag = 247
let object_tag = 248
let infix_tag = 249
let forward_tag = 250
let no_scan_tag = 251
let abstract_tag = 251
let string_tag = 252
let double_tag = 253
let double_array_tag = 254
let custom_tag = 255
let int_tag = 1000
let is_block v = not (is_int v)
let field v i = Array.unsafe_get (fields v) i
let double_field v i = Array.unsafe_get (floats v) i

(* In OCaml's words: a string's length is in bytes here, and a boxed integer has no pointer to its operations. *)
let size v =
  let n = Array.length (fields v) in
  if tag v = string_tag then (n / 8) + 1 else if tag v = custom_tag then n + 1 else n

module Extension_constructor = struct
  type t = extension_constructor

  let is_one v = tag v = object_tag

  (* A constructor with arguments is the first field of its values. *)
  let of_val x : t =
    let v = repr x in
    let v = if tag v = 0 && size v > 0 then field v 0 else v in
    if is_one v then obj v else invalid_arg "Obj.extension_constructor"

  let name (k : t) : string = obj (field (repr k) 0)
  let id (k : t) : int = obj (field (repr k) 1)
end
