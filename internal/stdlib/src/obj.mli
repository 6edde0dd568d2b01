(* Casts, and a look at values' blocks. *)

type t
external repr : 'a -> t = "%opaque"
external obj : t -> 'a = "caml_obj_magic"
external magic : 'a -> 'b = "caml_obj_magic"
external is_int : t -> bool = "%obj_is_int"
val is_block : t -> bool
external tag : t -> int = "caml_obj_tag"
val size : t -> int
val field : t -> int -> t
val double_field : t -> int -> float
val first_non_constant_constructor_tag : int
val last_non_constant_constructor_tag : int
val lazy_tag : int
val closure_tag : int
val object_tag : int
val infix_tag : int
val forward_tag : int
val no_scan_tag : int
val abstract_tag : int
val string_tag : int
val double_tag : int
val double_array_tag : int
val custom_tag : int
val int_tag : int
module Extension_constructor : sig
  type t = extension_constructor
  val of_val : 'a -> t
  val name : t -> string
  val id : t -> int
end
