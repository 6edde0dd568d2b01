type t = float
type fpclass = Stdlib.fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

external neg : float -> float = "%negfloat"
external add : float -> float -> float = "%addfloat"
external mul : float -> float -> float = "%mulfloat"
external div : float -> float -> float = "%divfloat"
external fma : float -> float -> float -> float = "caml_fma_float"
external rem : float -> float -> float = "caml_fmod_float"
external abs : float -> float = "%absfloat"
external of_int : int -> float = "%floatofint"
external to_int : float -> int = "%intoffloat"
external of_string : string -> float = "caml_float_of_string"
external classify_float : float -> fpclass = "caml_classify_float"
external pow : float -> float -> float = "caml_power_float"
external sqrt : float -> float = "caml_sqrt_float"
external cbrt : float -> float = "caml_cbrt_float"
external exp : float -> float = "caml_exp_float"
external exp2 : float -> float = "caml_exp2_float"
external log : float -> float = "caml_log_float"
external log10 : float -> float = "caml_log10_float"
external log2 : float -> float = "caml_log2_float"
external expm1 : float -> float = "caml_expm1_float"
external log1p : float -> float = "caml_log1p_float"
external cos : float -> float = "caml_cos_float"
external sin : float -> float = "caml_sin_float"
external tan : float -> float = "caml_tan_float"
external acos : float -> float = "caml_acos_float"
external asin : float -> float = "caml_asin_float"
external atan : float -> float = "caml_atan_float"
external atan2 : float -> float -> float = "caml_atan2_float"
external hypot : float -> float -> float = "caml_hypot_float"
external cosh : float -> float = "caml_cosh_float"
external sinh : float -> float = "caml_sinh_float"
external tanh : float -> float = "caml_tanh_float"
external acosh : float -> float = "caml_acosh_float"
external asinh : float -> float = "caml_asinh_float"
external atanh : float -> float = "caml_atanh_float"
external erf : float -> float = "caml_erf_float"
external erfc : float -> float = "caml_erfc_float"
external trunc : float -> float = "caml_trunc_float"
external round : float -> float = "caml_round_float"
external ceil : float -> float = "caml_ceil_float"
external floor : float -> float = "caml_floor_float"
external next_after : float -> float -> float = "caml_nextafter_float"
external copy_sign : float -> float -> float = "caml_copysign_float"
external sign_bit : float -> bool = "caml_signbit_float"
external frexp : float -> float * int = "caml_frexp_float"
external ldexp : float -> int -> float = "caml_ldexp_float"
external modf : float -> float * float = "caml_modf_float"
external sub : float -> float -> float = "%subfloat"
external of_bits : int64 -> float = "caml_int64_float_of_bits"
external hash_param : int -> int -> int -> 'a -> int = "caml_hash"

let zero = 0.
let one = 1.
let minus_one = -1.
let infinity = infinity
let neg_infinity = neg_infinity
let nan = nan
let quiet_nan = nan
let signaling_nan = of_bits 0x7ff0_0000_0000_0001L
let pi = 3.141592653589793
let max_float = max_float
let min_float = min_float
let epsilon = epsilon_float
let is_nan (x : t) = x <> x
let is_finite x = abs x < infinity
let is_infinite x = abs x = infinity
let is_integer x = is_finite x && trunc x = x
let succ x = next_after x infinity
let pred x = next_after x neg_infinity
let of_string_opt = float_of_string_opt
let to_string = string_of_float
let compare (a : t) b = compare a b
let equal a b = compare a b = 0
let seeded_hash seed (x : t) = hash_param 10 100 seed x
let hash x = seeded_hash 0 x
let below (x : t) y = x < y || (x = y && sign_bit x)
let min x y = if is_nan x || below x y then x else y
let max x y = if is_nan x || below y x then x else y
let min_max x y = if is_nan x || is_nan y then (nan, nan) else (min x y, max x y)
let min_num x y = if is_nan y || below x y then x else y
let max_num x y = if is_nan y || below y x then x else y
let min_max_num x y = (min_num x y, max_num x y)

(* A floatarray is a float array under another name. *)
module Array = struct
  type t = floatarray

  external plain : t -> float array = "%identity"
  external flat : float array -> t = "%identity"
  external plain_all : t list -> float array list = "%identity"
  external flat_rows : float array array -> t array = "%identity"

  let length a = Array.length (plain a)
  let get a i = (plain a).(i)
  let set a i x = (plain a).(i) <- x
  let unsafe_get a i = Array.unsafe_get (plain a) i
  let unsafe_set a i x = Array.unsafe_set (plain a) i x
  let size name n = if n < 0 then invalid_arg ("Float.Array." ^ name) else n
  let range name a pos len = if pos < 0 || len < 0 || pos > length a - len then invalid_arg ("Float." ^ name) else plain a
  let same name a b = if length a <> length b then invalid_arg ("Float.Array." ^ name ^ ": arrays must have the same length")
  let create n = flat (Array.create_float (size "create" n))
  let make n x = flat (Array.make n x)
  let init n f = flat (Array.init (size "init" n) f)
  let make_matrix m n x = flat_rows (Array.make_matrix m (size "make_matrix" n) x)
  let init_matrix m n f = flat_rows (Array.init_matrix m (size "init_matrix" n) f)
  let append a b = flat (Array.append (plain a) (plain b))
  let concat l = flat (Array.concat (plain_all l))
  let sub a pos len = flat (Array.sub (range "Array.sub" a pos len) pos len)
  let copy a = flat (Array.copy (plain a))
  let fill a pos len x = Array.fill (range "Array.fill" a pos len) pos len x
  let blit a from b pos len = Array.blit (range "array.blit" a from len) from (range "array.blit" b pos len) pos len
  let of_list l = flat (Array.of_list l)
  let of_seq s = flat (Array.of_seq s)
  let map f a = flat (Array.map f (plain a))
  let mapi f a = flat (Array.mapi f (plain a))
  let map_to_array f a = Array.map f (plain a)
  let map_from_array f a = flat (Array.map f a)
  let fold_left f acc a = Array.fold_left f acc (plain a)
  let fold_right f a acc = Array.fold_right f (plain a) acc
  let iter2 f a b = same "iter2" a b; Array.iter2 f (plain a) (plain b)
  let map2 f a b = same "map2" a b; flat (Array.map2 f (plain a) (plain b))
  let mem_ieee x a = Array.exists (fun y -> x = y) (plain a)
  let shuffle ~rand a = Array.shuffle ~rand (plain a)
  let to_list a = Array.to_list (plain a)
  let to_seq a = Array.to_seq (plain a)
  let to_seqi a = Array.to_seqi (plain a)
  let iter f a = Array.iter f (plain a)
  let iteri f a = Array.iteri f (plain a)
  let map_inplace f a = Array.map_inplace f (plain a)
  let mapi_inplace f a = Array.mapi_inplace f (plain a)
  let for_all f a = Array.for_all f (plain a)
  let exists f a = Array.exists f (plain a)
  let mem f a = Array.mem f (plain a)
  let find_opt f a = Array.find_opt f (plain a)
  let find_index f a = Array.find_index f (plain a)
  let find_map f a = Array.find_map f (plain a)
  let find_mapi f a = Array.find_mapi f (plain a)
  let sort f a = Array.sort f (plain a)
  let stable_sort f a = Array.stable_sort f (plain a)
  let fast_sort f a = Array.fast_sort f (plain a)
end

module ArrayLabels = Array
