(* Calls the primitives of the real OCaml, and prints a line for each call:

     NAME ARG... => RESULT            or  => !EXCEPTION
     NAME ARG... => RESULT ; ARG...   if the call changed its arguments

   The first argument scales the number of random cases. It works in the current folder. *)

let scale = int_of_string Sys.argv.(1)
let times n f = for _ = 1 to n * scale do f () done
let pick l = List.nth l (Random.int (List.length l))
let r = Obj.repr
let channels = ref []

let text s =
  let byte c = if c > ' ' && c <= '~' && not (String.contains "\"\\;" c) then String.make 1 c else Printf.sprintf "\\x%02x" (Char.code c) in
  "\"" ^ String.concat "" (List.map byte (List.of_seq (String.to_seq s))) ^ "\""

let bits x = Printf.sprintf "%Lx" (Int64.bits_of_float x)

let rec show v =
  let tag = Obj.tag v in
  if Obj.is_int v then string_of_int (Obj.obj v)
  else if List.mem_assq v !channels then string_of_int (List.assq v !channels)
  else if Obj.size v = 0 then "(0 )"
  else if tag = Obj.string_tag then text (Obj.obj v)
  else if tag = Obj.double_tag then "f" ^ bits (Obj.obj v)
  else if tag = Obj.closure_tag || tag = Obj.infix_tag then "fun"
  else if tag = Obj.forward_tag then "(246 0 " ^ show (Obj.field v 0) ^ " )"
  else if tag = Obj.custom_tag then
    if Obj.raw_field v 0 = Obj.raw_field (r 0l) 0 then Printf.sprintf "l%ld" (Obj.obj v)
    else if Obj.raw_field v 0 = Obj.raw_field (r 0L) 0 then Printf.sprintf "L%Ld" (Obj.obj v)
    else Printf.sprintf "n%nd" (Obj.obj v)
  else
    let field i = (if tag = Obj.double_array_tag then "f" ^ bits (Obj.double_field v i) else show (Obj.field v i)) ^ " " in
    Printf.sprintf "(%d %s)" tag (String.concat "" (List.init (Obj.size v) field))

let call name args f =
  let all () = String.concat " " (List.map show args) in
  let before = all () in
  let result = try show (r (f ())) with e -> "!" ^ text (Printexc.to_string_default e) in
  let after = all () in
  Printf.printf "%s %s => %s%s\n" name before result (if after = before then "" else " ; " ^ after)

let call1 name f a = call name [ r a ] (fun () -> f a)
let call2 name f a b = call name [ r a; r b ] (fun () -> f a b)
let call3 name f a b c = call name [ r a; r b; r c ] (fun () -> f a b c)
let call4 name f a b c d = call name [ r a; r b; r c; r d ] (fun () -> f a b c d)
let call5 name f a b c d e = call name [ r a; r b; r c; r d; r e ] (fun () -> f a b c d e)

let special_floats = [ 0.; -0.; 1.; -1.; infinity; neg_infinity; nan; 0.5; -2.5; 3.; 5e-324; max_float ]
let any_bits () = Int64.shift_right (Random.bits64 ()) (Random.int 64)
let uniform a b = a +. Random.float (b -. a)
let any_float () =
  match Random.int 4 with
  | 0 -> pick (special_floats @ [ -.nan; min_float; 1e-5; 0.0001; 1e15; 1.999999; 0x1.08p0; 0x1.18p0 ])
  | 1 -> Int64.float_of_bits (Random.bits64 ())
  | 2 -> float (Random.int 2000 - 1000) /. 8.
  | _ -> uniform (-1.) 1. *. (10. ** float (Random.int 24 - 10))

(* Comparing and hashing *)

type t =
  | A | B | Int of int | Text of string | Float of float | Flat of float array | I32 of int32 | I64 of int64
  | Native of nativeint | Exn of exn | Pair of t * t | List of t list | Array of t array | Forced of float Lazy.t

let rec value depth =
  let small () = Random.int 3 - 1 and number () = pick [ 0.; -0.; 1.; nan; neg_infinity ] in
  let wide () = if Random.bool () then Int64.of_int (small ()) else any_bits () in
  let several f = List.init (Random.int 4) (fun _ -> f ()) and sub () = value (depth - 1) in
  match Random.int (if depth = 0 then 11 else 24) with
  | 0 -> A | 1 -> B | 2 -> Int (Int64.to_int (wide ()))
  | 3 -> Text (String.init (Random.int 11) (fun _ -> pick [ 'a'; 'a'; 'a'; '\000'; '\255' ]))
  | 4 -> Float (number ()) | 5 -> Flat (Array.of_list (several number))
  | 6 -> I32 (Int64.to_int32 (wide ())) | 7 -> I64 (wide ()) | 8 -> Native (Int64.to_nativeint (wide ()))
  | 9 -> Exn (pick [ Not_found; End_of_file; Failure "a"; Failure "b"; Sys_error "a" ])
  | 10 -> Forced (Lazy.from_val (number ()))
  | n when n < 16 -> Pair (sub (), sub ())
  | n when n < 20 -> List (several sub)
  | _ -> Array (Array.of_list (several sub))

(* A value that differs from v late, if at all. *)
let rec near v =
  let rec like tries = let w = value 0 in if tries = 0 || Obj.tag (r w) = Obj.tag (r v) then w else like (tries - 1) in
  match v with
  | _ when Random.int 5 = 0 -> like 40
  | Pair (a, b) -> Pair (near a, near b)
  | List l -> List (List.map near l)
  | Array a -> Array (Array.map near a)
  | _ -> if Random.int 3 = 0 then like 40 else v

external hash : int -> int -> int -> 'a -> int = "caml_hash"

let relations : (string * (t -> t -> bool)) list =
  [ ("equal", ( = )); ("notequal", ( <> )); ("lessthan", ( < )); ("lessequal", ( <= )); ("greaterthan", ( > )); ("greaterequal", ( >= )) ]

let values () =
  times 120 (fun () ->
      let a = value (Random.int 3) in
      let b = near a and name, relation = pick relations in
      call2 "compare" compare a b;
      call2 name relation a b;
      call4 "hash" hash (pick [ 10; 10; 2; 0; 1000 ]) (pick [ 100; 100; 3; 0; -1; 1000 ]) (pick [ 0; -5; 1 lsl 40 ]) a);
  List.iter (fun (name, relation) -> List.iter (fun x -> call2 name relation (Float x) (Float 1.)) [ 0.; 1.; 2.; nan ]) relations;
  call4 "hash" hash 1000 1000 0 (Array.init 300 Fun.id);
  List.iter (call4 "hash" hash 10 100 0) [ 0; -1; max_int; min_int ];
  call2 "equal" ( = ) (1, succ) (1, pred);
  call2 "compare" compare (1, succ) (1, pred);
  call2 "compare" compare (1, succ) (2, pred);
  List.iter (fun s ->
      call2 "string_hash" String.seeded_hash 7 s;
      call2 "string_compare" String.compare s "abc";
      call2 "string_equal" String.equal s "abc";
      call3 "md5_string" Digest.substring ("<" ^ s) 1 (String.length s))
    [ ""; "ab"; "abc"; "abc\000"; "abd"; "\255bcdefghi" ];
  let exception Mixed of int * string * float * float * unit list in
  List.iter (call1 "exception_to_string" Printexc.to_string_default)
    [ Not_found; Failure "a\"\\\n\t\r\b\000\255'"; Mixed (-1, "", 2., nan, [ () ]); Mixed (0, "x", 1e100, -0.1, []) ];
  List.iter (call1 "obj_tag" Obj.tag) [ r 1; r "s"; r 1.; r [| 1. |]; r 1L; r (Some 1); r Not_found; r (Lazy.from_val 1.) ];
  List.iter (call1 "obj_dup" Obj.dup) [ r "a longer string"; r [| 1.; 2. |]; r [||]; r (1, "b") ]

(* Arrays and strings *)

let blocks () =
  let range a = let start = Random.int (a + 1) in (start, Random.int (a - start + 1)) in
  let arrays element =
    let array () = Array.init (Random.int 5) (fun _ -> element ()) in
    let a = array () and b = array () in
    let start, n = range (Array.length a) in
    call2 "array_make" Array.make (Random.int 4) (element ());
    call3 "array_sub" Array.sub a start n;
    call2 "array_append" Array.append a b;
    call1 "array_concat" Array.concat [ a; [||]; b; array () ];
    call4 "array_fill" Array.fill a start n (element ());
    let b = Array.append b a in
    call5 "array_blit" Array.blit a start b (Random.int (Array.length b - n + 1)) n
  in
  times 4 (fun () ->
      arrays (fun () -> Random.int 9);
      arrays (fun () -> float (Random.int 9));
      arrays (fun () -> string_of_int (Random.int 9));
      let s = Bytes.make (Random.int (pick [ 20; 100; 700 ])) '.' in
      let start, n = range (Bytes.length s) in
      call4 "fill_bytes" Bytes.fill s start n (pick [ 'x'; 'x'; '\000' ]);
      call5 "blit_bytes" Bytes.blit s start (Bytes.make (n + 3) '-') 2 n);
  List.iter (fun n -> call2 "array_make" Array.make n 0; call2 "array_make" Array.make n 0.; call1 "array_create_float" Array.create_float n)
    [ -1; max_int; Sys.max_array_length ];
  List.iter (call1 "create_bytes" Bytes.create) [ 0; -1; max_int; Sys.max_string_length ]

(* Numbers *)

external format_int : string -> int -> string = "caml_format_int"
external format_int32 : string -> int32 -> string = "caml_int32_format"
external format_int64 : string -> int64 -> string = "caml_int64_format"
external format_float : string -> float -> string = "caml_format_float"
external format_hex : float -> int -> char -> string = "caml_hexstring_of_float"

let numbers () =
  let format letters =
    String.concat "" ("%" :: List.filter (fun _ -> Random.int 4 = 0) [ "-"; "+"; " "; "#"; "0" ])
    ^ pick [ ""; ""; "1"; "10"; "25" ] ^ pick [ ""; ""; ".0"; ".1"; ".3"; ".12"; ".20" ] ^ pick letters
  in
  let integer () = if Random.int 3 = 0 then pick [ 0L; Int64.min_int; Int64.max_int; 0x8000_0000L ] else any_bits () in
  let letters size = List.map (( ^ ) size) [ "d"; "i"; "u"; "x"; "X"; "o" ] in
  List.iter (call2 "format_int" format_int "%d") [ 0; 9; 10; -1; -10; 99; 100; 12345; max_int; min_int ];
  List.iter (call2 "int64_format" format_int64 "%d") [ Int64.min_int; Int64.max_int ];
  List.iter (call2 "format_float" format_float "%g") [ 999999.5; 999999.4; 0.000099999995 ];
  times 50 (fun () ->
      call2 "format_int" format_int (format (letters "")) (Int64.to_int (integer ()));
      call2 "int32_format" format_int32 (format (letters "l")) (Int64.to_int32 (integer ()));
      call2 "int64_format" format_int64 (format (letters "L")) (integer ());
      call3 "hexstring_of_float" format_hex (any_float ()) (Random.int 20 - 4) (pick [ '-'; '+'; ' ' ]);
      for _ = 1 to 3 do call2 "format_float" format_float (format [ "f"; "F"; "e"; "E"; "g"; "g"; "G" ]) (any_float ()) done);
  let words parts = String.concat "" (List.init (Random.int 5) (fun _ -> pick parts)) in
  let integers s =
    call1 "int_of_string" int_of_string s;
    call1 "int32_of_string" Int32.of_string s;
    call1 "int64_of_string" Int64.of_string s
  in
  List.iter (fun s -> integers s; integers ("-" ^ s))
    [ "2147483647"; "2147483648"; "0xffffffff"; "0x100000000"; "4611686018427387904"; "4611686018427387905"; "0x7fffffffffffffff";
      "9223372036854775808"; "0u18446744073709551615"; "0u18446744073709551616"; "0x_1"; "1_"; "" ];
  call1 "nativeint_of_string" Nativeint.of_string "-12";
  call1 "nativeint_of_string" Nativeint.of_string "z";
  times 20 (fun () -> integers (words [ "-"; "+"; "0x"; "0O"; "0b"; "0u"; "0"; "1"; "1"; "79"; "F"; "_"; " "; "\000" ]));
  List.iter (call1 "float_of_string" float_of_string)
    [ "nan"; "-NaN"; "nan()"; "nan(x)"; "nan("; "nanx"; "-infinity"; "infi"; "1e999"; "1e-999"; "0x"; "0x."; "0x1.8"; "0x1p-1075"; "0x1.8p-1074";
      "0x1p99999999999999999999"; " 0x10"; " 1"; "1 "; "_1"; "1e"; "."; "-0"; "2.2250738585072011e-308" ];
  times 80 (fun () -> call1 "float_of_string" float_of_string (words [ "-"; "+"; "0x"; "0"; "1"; "1"; "25"; "."; "."; "e"; "p"; "_"; " "; "inf" ]));
  let convert x =
    call1 "classify_float" classify_float x;
    call1 "signbit_float" Float.sign_bit x;
    call1 "frexp_float" frexp x;
    call1 "modf_float" modf x;
    call2 "ldexp_float" ldexp x (pick [ 0; 3; -1070; 1030 ]);
    call3 "fma_float" Float.fma x 0.1 (-0.3);
    call1 "int32_of_float" Int32.of_float x;
    call1 "int64_of_float" Int64.of_float x;
    call1 "nativeint_of_float" Nativeint.of_float x;
    call1 "int32_bits_of_float" Int32.bits_of_float x
  in
  List.iter convert special_floats;
  times 5 (fun () ->
      convert (any_float ());
      call1 "int64_to_float" Int64.to_float (any_bits ());
      call1 "int32_float_of_bits" Int32.float_of_bits (Random.int32 0x7f000000l));
  let state = Random.State.make [| 1 |] in
  for _ = 1 to 4 do
    let words () = text (String.sub (Random.State.to_binary_string state) 5 32) in
    let before = words () in
    let n = Random.State.bits64 state in
    Printf.printf "lxm_next %s => L%Ld ; %s\n" before n (words ())
  done

(* Files *)

external sys_open : string -> open_flag list -> int -> int = "caml_sys_open"
external descriptor_in : int -> in_channel = "caml_ml_open_descriptor_in"
external descriptor_out : int -> out_channel = "caml_ml_open_descriptor_out"
external release : out_channel -> unit = "caml_ml_close_channel"
external scan_line : in_channel -> int = "caml_ml_input_scan_line"

let files () =
  let opened name wrap path flags =
    let fd = sys_open path flags 0o644 in
    Printf.printf "sys_open %s %s 420 => 3\n" (text path) (show (r flags));
    let c = wrap fd in
    Printf.printf "%s 3 => %d\n" name (List.length !channels);
    channels := (r c, List.length !channels) :: !channels;
    c
  in
  let writing = opened "ml_open_descriptor_out" descriptor_out and reading path = opened "ml_open_descriptor_in" descriptor_in path [ Open_rdonly ] in
  let write oc =
    match Random.int 9 with
    | 0 -> call1 "ml_flush" flush oc
    | 1 -> call2 "ml_seek_out" seek_out oc (Random.int 40 - 2)
    | 2 -> call1 "ml_pos_out" pos_out oc
    | 3 -> call1 "ml_channel_size" out_channel_length oc
    | 4 -> call2 "ml_output_char" output_char oc '\n'
    | 5 -> call2 "ml_set_buffered" Out_channel.set_buffered oc (Random.int 3 > 0); call1 "ml_is_buffered" Out_channel.is_buffered oc
    | _ -> call4 "ml_output" output_substring oc "one\ntwo three" (Random.int 4) (Random.int 9)
  and read ic =
    match Random.int 7 with
    | 0 -> call2 "ml_seek_in" seek_in ic (Random.int 50 - 2)
    | 1 -> call1 "ml_pos_in" pos_in ic
    | 2 -> call1 "ml_channel_size" in_channel_length ic
    | 3 -> call1 "ml_input_char" input_char ic
    | 4 -> call1 "ml_input_scan_line" scan_line ic
    | _ -> call4 "ml_input" input ic (Bytes.make 12 '.') 1 (Random.int 11)
  in
  times 2 (fun () ->
      let oc = writing "f" (pick [ [ Open_wronly; Open_creat; Open_trunc ]; [ Open_append; Open_creat; Open_trunc ] ]) in
      for _ = 1 to 30 do write oc done;
      call1 "sys_isatty" Out_channel.isatty oc;
      call1 "ml_close_channel" release oc;
      call2 "ml_output_char" output_char oc 'x';
      call1 "ml_flush" flush oc;
      call1 "ml_close_channel" release oc;
      let ic = reading "f" in
      for _ = 1 to 30 do read ic done;
      call1 "ml_close_channel" close_in ic;
      call1 "ml_input_char" input_char ic;
      call1 "ml_channel_size" in_channel_length ic);
  let oc = writing "f" [ Open_rdonly ] in
  call2 "ml_output_char" output_char oc 'x';
  call1 "ml_flush" flush oc;
  call1 "ml_flush" flush oc;
  call1 "ml_close_channel" release oc;
  List.iter (fun path -> call2 "sys_mkdir" Sys.mkdir path 0o755) [ "d"; "d"; "d/e"; "no/d"; "empty" ];
  let ic = reading "d" in
  call1 "ml_input_char" input_char ic;
  call1 "ml_close_channel" close_in ic;
  List.iter (fun path ->
      call3 "sys_open" sys_open path [ Open_wronly; Open_excl; (if Sys.file_exists path then Open_creat else Open_text) ] 0o644;
      call1 "sys_file_exists" Sys.file_exists path;
      call1 "sys_is_directory" Sys.is_directory path;
      call1 "sys_is_regular_file" Sys.is_regular_file path;
      call1 "sys_read_directory" Sys.readdir path;
      call1 "sys_rmdir" Sys.rmdir path)
    [ "f"; "d"; "no"; "f/x"; "a\000b"; "" ];
  call2 "sys_rename" Sys.rename "no" "g";
  call2 "sys_rename" Sys.rename "f" "g";
  call2 "sys_rename" Sys.rename "d" "empty";
  List.iter (call1 "sys_chdir" Sys.chdir) [ "g"; "empty" ];
  call1 "sys_rmdir" Sys.rmdir "e";
  List.iter (call1 "sys_remove" Sys.remove) [ "../empty"; "../g"; "../g" ];
  List.iter (call1 "sys_system_command" Sys.command) [ "true"; "exit 7"; "kill -9 $$" ];
  List.iter (call1 "sys_getenv" Sys.getenv) [ "GRAFT_SET"; "GRAFT_NOT_SET" ];
  call1 "sys_get_config" (fun () -> (Sys.os_type, Sys.word_size, Sys.big_endian)) ()

(* Functions of floats: a line is NAME X Y RESULT. *)

let functions () =
  let line name x y result = Printf.printf "%s %s %s %s\n" name (bits x) (bits y) (bits result) in
  let between a b () = uniform a b and any () = Int64.float_of_bits (Random.int64 0x7ff0_0000_0000_0000L) in
  let signed f () = if Random.bool () then f () else -.f () and small () = ldexp (uniform 1. 2.) (-Random.int 40) in
  let logs = [ any; between 0. 10.; between 0. 1e6; (fun () -> 1. +. signed small ()) ] in
  let angles = [ between (-7.) 7.; between (-1e3) 1e3; between 0. 1e13; signed small; (fun () -> float (Random.int 720) *. Float.pi /. 180.) ] in
  let units = [ between (-1.) 1.; signed small; signed (fun () -> 1. -. small ()) ] in
  let reals = [ between (-2.) 2.; between (-30.) 30.; between (-750.) 750.; signed small ] in
  List.iter (fun (name, f, inputs) ->
      List.iter (fun x -> line name x 0. (f x)) (special_floats @ [ 1000.; 709.7; 710.3; -709.; -744.; -1074. ]);
      times 20 (fun () -> let x = pick inputs () in line name x 0. (f x)))
    Float.[ ("exp", exp, reals); ("exp2", exp2, between (-1080.) 1030. :: reals); ("expm1", expm1, reals); ("log", log, logs); ("log2", log2, logs);
      ("log10", log10, logs); ("log1p", log1p, logs @ units); ("sin", sin, angles); ("cos", cos, angles); ("tan", tan, angles);
      ("asin", asin, units); ("acos", acos, units); ("atan", atan, signed any :: reals); ("sinh", sinh, reals); ("cosh", cosh, reals);
      ("tanh", tanh, reals); ("asinh", asinh, reals @ logs); ("acosh", acosh, logs); ("atanh", atanh, units); ("cbrt", cbrt, reals @ logs);
      ("erf", erf, reals); ("erfc", erfc, reals); ("ceil", ceil, reals); ("floor", floor, reals); ("trunc", trunc, reals); ("round", round, reals) ];
  let whole n () = float (Random.int n - (n / 2)) in
  let pairs = [ (between (-9.) 9., between (-9.) 9.); (signed any, signed any); (whole 1000, whole 20); (between 0. 1e15, signed small) ] in
  List.iter (fun (name, f, inputs) ->
      List.iter (fun x -> List.iter (fun y -> line name x y (f x y)) special_floats) special_floats;
      times 20 (fun () -> let x, y = pick inputs in let x = x () and y = y () in line name x y (f x y)))
    [ ("power", ( ** ), [ (between 0. 10., between (-9.) 9.); (any, between (-1.) 1.); (between 0.5 2., between (-1500.) 1500.);
                          (between (-9.) 9., whole 20); ((fun () -> 10.), whole 660); (between 0.999 1.001, between 0. 1e6) ]);
      ("atan2", atan2, pairs); ("hypot", hypot, pairs); ("fmod", mod_float, pairs); ("copysign", copysign, pairs); ("nextafter", Float.next_after, pairs) ]

let () =
  Random.init 1;
  List.assoc Sys.argv.(2) [ ("values", values); ("blocks", blocks); ("numbers", numbers); ("files", files); ("functions", functions) ] ()
