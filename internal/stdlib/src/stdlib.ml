(* The initially opened module. *)

external raise : exn -> 'a = "%raise"
external raise_notrace : exn -> 'a = "%raise_notrace"

exception Exit
exception Match_failure = Match_failure
exception Assert_failure = Assert_failure
exception Invalid_argument = Invalid_argument
exception Failure = Failure
exception Not_found = Not_found
exception Out_of_memory = Out_of_memory
exception Stack_overflow = Stack_overflow
exception Sys_error = Sys_error
exception End_of_file = End_of_file
exception Division_by_zero = Division_by_zero
exception Sys_blocked_io = Sys_blocked_io
exception Undefined_recursive_module = Undefined_recursive_module

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan
type 'a ref = { mutable contents : 'a }
type ('a, 'b) result = Ok of 'a | Error of 'b
type ('a, 'b, 'c, 'd, 'e, 'f) format6 = ('a, 'b, 'c, 'd, 'e, 'f) CamlinternalFormatBasics.format6
type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4
type in_channel
type out_channel

type open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc
  | Open_excl | Open_binary | Open_text | Open_nonblock

external ( = ) : 'a -> 'a -> bool = "%equal"
external ( <> ) : 'a -> 'a -> bool = "%notequal"
external ( < ) : 'a -> 'a -> bool = "%lessthan"
external ( > ) : 'a -> 'a -> bool = "%greaterthan"
external ( <= ) : 'a -> 'a -> bool = "%lessequal"
external ( >= ) : 'a -> 'a -> bool = "%greaterequal"
external compare : 'a -> 'a -> int = "%compare"
external ( == ) : 'a -> 'a -> bool = "%eq"
external ( != ) : 'a -> 'a -> bool = "%noteq"
external not : bool -> bool = "%boolnot"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external __LOC__ : string = "%loc_LOC"
external __FILE__ : string = "%loc_FILE"
external __LINE__ : int = "%loc_LINE"
external __MODULE__ : string = "%loc_MODULE"
external __POS__ : string * int * int * int = "%loc_POS"
external __FUNCTION__ : string = "%loc_FUNCTION"
external __LOC_OF__ : 'a -> string * 'a = "%loc_LOC"
external __LINE_OF__ : 'a -> int * 'a = "%loc_LINE"
external __POS_OF__ : 'a -> (string * int * int * int) * 'a = "%loc_POS"
external ( |> ) : 'a -> ('a -> 'b) -> 'b = "%revapply"
external ( @@ ) : ('a -> 'b) -> 'a -> 'b = "%apply"
external ( ~- ) : int -> int = "%negint"
external ( ~+ ) : int -> int = "%identity"
external succ : int -> int = "%succint"
external pred : int -> int = "%predint"
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( * ) : int -> int -> int = "%mulint"
external ( / ) : int -> int -> int = "%divint"
external ( mod ) : int -> int -> int = "%modint"
external ( land ) : int -> int -> int = "%andint"
external ( lor ) : int -> int -> int = "%orint"
external ( lxor ) : int -> int -> int = "%xorint"
external ( lsl ) : int -> int -> int = "%lslint"
external ( lsr ) : int -> int -> int = "%lsrint"
external ( asr ) : int -> int -> int = "%asrint"
external ( ~-. ) : float -> float = "%negfloat"
external ( ~+. ) : float -> float = "%identity"
external ( +. ) : float -> float -> float = "%addfloat"
external ( -. ) : float -> float -> float = "%subfloat"
external ( *. ) : float -> float -> float = "%mulfloat"
external ( /. ) : float -> float -> float = "%divfloat"
external ( ** ) : float -> float -> float = "caml_power_float"
external sqrt : float -> float = "caml_sqrt_float"
external exp : float -> float = "caml_exp_float"
external log : float -> float = "caml_log_float"
external log10 : float -> float = "caml_log10_float"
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
external ceil : float -> float = "caml_ceil_float"
external floor : float -> float = "caml_floor_float"
external abs_float : float -> float = "%absfloat"
external copysign : float -> float -> float = "caml_copysign_float"
external mod_float : float -> float -> float = "caml_fmod_float"
external frexp : float -> float * int = "caml_frexp_float"
external ldexp : float -> int -> float = "caml_ldexp_float"
external modf : float -> float * float = "caml_modf_float"
external float : int -> float = "%floatofint"
external float_of_int : int -> float = "%floatofint"
external truncate : float -> int = "%intoffloat"
external int_of_float : float -> int = "%intoffloat"
external classify_float : float -> fpclass = "caml_classify_float"
external int_of_char : char -> int = "%identity"
external ignore : 'a -> unit = "%ignore"
external int_of_string : string -> int = "caml_int_of_string"
external float_of_string : string -> float = "caml_float_of_string"
external fst : 'a * 'b -> 'a = "%field0"
external snd : 'a * 'b -> 'b = "%field1"
external ref : 'a -> 'a ref = "%makemutable"
external ( ! ) : 'a ref -> 'a = "%field0"
external ( := ) : 'a ref -> 'a -> unit = "%setfield0"
external incr : int ref -> unit = "%incr"
external decr : int ref -> unit = "%decr"
external format_of_string : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6 = "%identity"

external string_length : string -> int = "%string_length"
external string_get : string -> int -> char = "%string_unsafe_get"
external bytes_length : bytes -> int = "%bytes_length"
external create_bytes : int -> bytes = "caml_create_bytes"
external blit_string : string -> int -> bytes -> int -> int -> unit = "caml_blit_string"
external freeze : bytes -> string = "%bytes_to_string"
external unsafe_chr : int -> char = "%identity"
external format_int : string -> int -> string = "caml_format_int"
external format_float : string -> float -> string = "caml_format_float"
external float_of_bits : int64 -> float = "caml_int64_float_of_bits"

let invalid_arg message = raise (Invalid_argument message)
let failwith message = raise (Failure message)
let min x y = if x <= y then x else y
let max x y = if x >= y then x else y
let abs n = if n < 0 then -n else n
let lnot n = n lxor -1
let max_int = 0x3fff_ffff_ffff_ffff
let min_int = -0x4000_0000_0000_0000
let infinity = float_of_bits 0x7ff0_0000_0000_0000L
let neg_infinity = float_of_bits 0xfff0_0000_0000_0000L
let nan = float_of_bits 0x7ff8_0000_0000_0001L
let max_float = 0x1.fffffffffffffp1023
let min_float = 0x1p-1022
let epsilon_float = 0x1p-52

let ( ^ ) left right =
  let m = string_length left and n = string_length right in
  let both = create_bytes (m + n) in
  blit_string left 0 both 0 m;
  blit_string right 0 both m n;
  freeze both

let[@tail_mod_cons] rec ( @ ) front back =
  match front with [] -> back | x :: rest -> x :: (rest @ back)

let char_of_int n = if n land -256 = 0 then unsafe_chr n else invalid_arg "char_of_int"
let string_of_bool b = if b then "true" else "false"
let bool_of_string_opt = function "true" -> Some true | "false" -> Some false | _ -> None
let bool_of_string s = match bool_of_string_opt s with Some b -> b | None -> invalid_arg "bool_of_string"
let string_of_int n = format_int "%d" n
let int_of_string_opt s = try Some (int_of_string s) with Failure _ -> None
let float_of_string_opt s = try Some (float_of_string s) with Failure _ -> None

let valid_float_lexem s =
  let rec integral i =
    i = string_length s || match string_get s i with '-' | '0' .. '9' -> integral (i + 1) | _ -> false
  in
  if integral 0 then s ^ "." else s

let string_of_float x = valid_float_lexem (format_float "%.12g" x)

(* Channels *)

external sys_open : string -> open_flag list -> int -> int = "caml_sys_open"
external descriptor_in : int -> in_channel = "caml_ml_open_descriptor_in"
external descriptor_out : int -> out_channel = "caml_ml_open_descriptor_out"
external flush : out_channel -> unit = "caml_ml_flush"
external open_out_channels : unit -> out_channel list = "caml_ml_out_channels_list"
external write : out_channel -> string -> int -> int -> unit = "caml_ml_output"
external output_char : out_channel -> char -> unit = "caml_ml_output_char"
external read : in_channel -> bytes -> int -> int -> int = "caml_ml_input"
external input_char : in_channel -> char = "caml_ml_input_char"
external scan_line : in_channel -> int = "caml_ml_input_scan_line"
external seek_out : out_channel -> int -> unit = "caml_ml_seek_out"
external seek_in : in_channel -> int -> unit = "caml_ml_seek_in"
external pos_out : out_channel -> int = "caml_ml_pos_out"
external pos_in : in_channel -> int = "caml_ml_pos_in"
external out_channel_length : out_channel -> int = "caml_ml_channel_size"
external in_channel_length : in_channel -> int = "caml_ml_channel_size"
external release_out : out_channel -> unit = "caml_ml_close_channel"
external close_in : in_channel -> unit = "caml_ml_close_channel"
external sys_exit : int -> 'a = "caml_sys_exit"

let stdin = descriptor_in 0
let stdout = descriptor_out 1
let stderr = descriptor_out 2
let outside size pos len = pos < 0 || len < 0 || pos > size - len
let open_out_gen flags perm path = descriptor_out (sys_open path flags perm)
let open_out path = open_out_gen [ Open_wronly; Open_creat; Open_trunc ] 0o666 path
let open_out_bin = open_out
let output_string oc s = write oc s 0 (string_length s)
let output_bytes oc b = output_string oc (freeze b)
let output oc b pos len = if outside (bytes_length b) pos len then invalid_arg "output" else write oc (freeze b) pos len
let output_substring oc s pos len = if outside (string_length s) pos len then invalid_arg "output_substring" else write oc s pos len
let output_byte oc n = output_char oc (unsafe_chr (n land 255))
let output_binary_int oc n = for i = 3 downto 0 do output_byte oc (n asr (8 * i)) done
let close_out oc = flush oc; release_out oc
let close_out_noerr oc = (try flush oc with _ -> ()); try release_out oc with _ -> ()
let set_binary_mode_out _ _ = ()

let flush_all () =
  let rec each = function [] -> () | oc :: rest -> (try flush oc with Sys_error _ -> ()); each rest in
  each (open_out_channels ())

let open_in_gen flags perm path = descriptor_in (sys_open path flags perm)
let open_in path = open_in_gen [ Open_rdonly ] 0 path
let open_in_bin = open_in
let input ic b pos len = if outside (bytes_length b) pos len then invalid_arg "input" else read ic b pos len

let rec unsafe_really_input ic b pos len =
  if len > 0 then
    match read ic b pos len with 0 -> raise End_of_file | n -> unsafe_really_input ic b (pos + n) (len - n)

let really_input ic b pos len =
  if outside (bytes_length b) pos len then invalid_arg "really_input" else unsafe_really_input ic b pos len

let really_input_string ic len = let b = create_bytes len in unsafe_really_input ic b 0 len; freeze b

(* [scan_line] counts the buffered bytes up to and with a newline, negated if there is none. *)
let input_line ic =
  let rec paste line stop = function
    | [] -> freeze line
    | s :: earlier -> let n = string_length s in blit_string s 0 line (stop - n) n; paste line (stop - n) earlier
  in
  let rec gather pieces size =
    let n = scan_line ic in
    if n < 0 then gather (really_input_string ic (-n) :: pieces) (size - n)
    else if n = 0 then if size = 0 then raise End_of_file else paste (create_bytes size) size pieces
    else
      let last = really_input_string ic (n - 1) and total = size + n - 1 in
      ignore (input_char ic);
      if size = 0 then last else paste (create_bytes total) total (last :: pieces)
  in
  gather [] 0

let input_byte ic = int_of_char (input_char ic)

let input_binary_int ic =
  let n = ref 0 in
  for _ = 1 to 4 do n := (!n lsl 8) lor input_byte ic done;
  (!n lsl 31) asr 31

let close_in_noerr ic = try close_in ic with _ -> ()
let set_binary_mode_in _ _ = ()
let print_char c = output_char stdout c
let print_string s = output_string stdout s
let print_bytes b = output_bytes stdout b
let print_int n = print_string (string_of_int n)
let print_float x = print_string (string_of_float x)
let print_newline () = print_char '\n'; flush stdout
let print_endline s = print_string s; print_newline ()
let prerr_char c = output_char stderr c
let prerr_string s = output_string stderr s
let prerr_bytes b = output_bytes stderr b
let prerr_int n = prerr_string (string_of_int n)
let prerr_float x = prerr_string (string_of_float x)
let prerr_newline () = prerr_char '\n'; flush stderr
let prerr_endline s = prerr_string s; prerr_newline ()
let read_line () = flush stdout; input_line stdin
let read_int () = int_of_string (read_line ())
let read_int_opt () = int_of_string_opt (read_line ())
let read_float () = float_of_string (read_line ())
let read_float_opt () = float_of_string_opt (read_line ())

module LargeFile = struct
  external widen : int -> int64 = "%int64_of_int"
  external narrow : int64 -> int = "%int64_to_int"

  let seek_out oc pos = seek_out oc (narrow pos)
  let pos_out oc = widen (pos_out oc)
  let out_channel_length oc = widen (out_channel_length oc)
  let seek_in ic pos = seek_in ic (narrow pos)
  let pos_in ic = widen (pos_in ic)
  let in_channel_length ic = widen (in_channel_length ic)
end

let string_of_format (CamlinternalFormatBasics.Format (_, text)) = text

let ( ^^ ) (CamlinternalFormatBasics.Format (d1, s1)) (CamlinternalFormatBasics.Format (d2, s2)) =
  CamlinternalFormatBasics.Format (d1 @ d2, s1 ^ "%," ^ s2)

let exit_hooks : (unit -> unit) list ref = ref []
let at_exit hook = exit_hooks := hook :: !exit_hooks

let rec do_at_exit () =
  match !exit_hooks with [] -> flush_all () | hook :: rest -> exit_hooks := rest; hook (); do_at_exit ()

let exit status = do_at_exit (); sys_exit status
