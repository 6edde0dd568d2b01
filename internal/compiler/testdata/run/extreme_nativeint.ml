(* Nativeint operations at their extremes, on variables and on constants. *)
open Nativeint
let values = [ 0n; 1n; (-1n); 7n; (-8n); 0x80000000n; (-0x100000001n); min_int; max_int; 0x3000000000000001n ]
let put n = print_char ' '; print_string (to_string n)
let[@inline never] row name f =
  print_string name;
  List.iter (fun a -> match f a with n -> put n | exception Division_by_zero -> print_string " /0") values;
  print_newline ()
let table name f = List.iter (fun a -> row name (f a)) values
let bit b = if b then one else zero
let () =
  table "add" (fun a b -> add a b);
  table "sub" (fun a b -> sub a b);
  table "mul" (fun a b -> mul a b);
  table "div" (fun a b -> div a b);
  table "rem" (fun a b -> rem a b);
  table "logand" (fun a b -> logand a b);
  table "logor" (fun a b -> logor a b);
  table "logxor" (fun a b -> logxor a b);
  table "unsigned_div" (fun a b -> unsigned_div a b);
  table "unsigned_rem" (fun a b -> unsigned_rem a b);
  table "order" (fun (a : t) b ->
    of_int (List.fold_left (fun n c -> (2 * n) + Bool.to_int c) (compare a b + 1) [ a = b; a <> b; a < b; a <= b; a > b; a >= b ]));
  row "neg" (fun a -> neg a);
  row "abs" (fun a -> abs a);
  row "succ" (fun a -> succ a);
  row "pred" (fun a -> pred a);
  row "lognot" (fun a -> lognot a);
  row "through int" (fun a -> of_int (to_int a));
  row "through float" (fun a -> of_float (to_float a /. 4.));
  row "wraps before it compares" (fun a -> bit (add a one > a));
  row "through int32" (fun a -> of_int32 (to_int32 a));
  row "through int64" (fun a -> Int64.(to_nativeint (of_nativeint a)));
  List.iter (fun n -> row "shift_left" (fun a -> shift_left a n)) [ 0; 1; 2; 15; 30; 31; 32; 62; 63 ];
  row "shift_left 0" (fun a -> shift_left a 0);
  row "shift_left 1" (fun a -> shift_left a 1);
  row "shift_left 31" (fun a -> shift_left a 31);
  row "shift_left 63" (fun a -> shift_left a 63);
  List.iter (fun n -> row "shift_right" (fun a -> shift_right a n)) [ 0; 1; 2; 15; 30; 31; 32; 62; 63 ];
  row "shift_right 0" (fun a -> shift_right a 0);
  row "shift_right 1" (fun a -> shift_right a 1);
  row "shift_right 31" (fun a -> shift_right a 31);
  row "shift_right 63" (fun a -> shift_right a 63);
  List.iter (fun n -> row "shift_right_logical" (fun a -> shift_right_logical a n)) [ 0; 1; 2; 15; 30; 31; 32; 62; 63 ];
  row "shift_right_logical 0" (fun a -> shift_right_logical a 0);
  row "shift_right_logical 1" (fun a -> shift_right_logical a 1);
  row "shift_right_logical 31" (fun a -> shift_right_logical a 31);
  row "shift_right_logical 63" (fun a -> shift_right_logical a 63);
  row "div 0n" (fun a -> div a 0n); row "rem 0n" (fun a -> rem a 0n);
  row "div 1n" (fun a -> div a 1n); row "rem 1n" (fun a -> rem a 1n);
  row "div (-1n)" (fun a -> div a (-1n)); row "rem (-1n)" (fun a -> rem a (-1n));
  row "div 2n" (fun a -> div a 2n); row "rem 2n" (fun a -> rem a 2n);
  row "div (-2n)" (fun a -> div a (-2n)); row "rem (-2n)" (fun a -> rem a (-2n));
  row "div 3n" (fun a -> div a 3n); row "rem 3n" (fun a -> rem a 3n);
  row "div (-3n)" (fun a -> div a (-3n)); row "rem (-3n)" (fun a -> rem a (-3n));
  row "div 7n" (fun a -> div a 7n); row "rem 7n" (fun a -> rem a 7n);
  row "div 8n" (fun a -> div a 8n); row "rem 8n" (fun a -> rem a 8n);
  row "div 10n" (fun a -> div a 10n); row "rem 10n" (fun a -> rem a 10n);
  row "div 641n" (fun a -> div a 641n); row "rem 641n" (fun a -> rem a 641n);
  row "div 0x40000000n" (fun a -> div a 0x40000000n); row "rem 0x40000000n" (fun a -> rem a 0x40000000n);
  row "div max_int" (fun a -> div a max_int); row "rem max_int" (fun a -> rem a max_int);
  row "div min_int" (fun a -> div a min_int); row "rem min_int" (fun a -> rem a min_int);
  row "div 0x100000000n" (fun a -> div a 0x100000000n); row "rem 0x100000000n" (fun a -> rem a 0x100000000n);
  row "div 1000000000039n" (fun a -> div a 1000000000039n); row "rem 1000000000039n" (fun a -> rem a 1000000000039n);
  row "mul (-1n)" (fun a -> mul a (-1n)); row "add (-1n)" (fun a -> add a (-1n));
  row "(-1n) sub" (fun a -> sub (-1n) a); row "below (-1n)" (fun a -> bit (a < (-1n)));
  row "mul 2n" (fun a -> mul a 2n); row "add 2n" (fun a -> add a 2n);
  row "2n sub" (fun a -> sub 2n a); row "below 2n" (fun a -> bit (a < 2n));
  row "mul 3n" (fun a -> mul a 3n); row "add 3n" (fun a -> add a 3n);
  row "3n sub" (fun a -> sub 3n a); row "below 3n" (fun a -> bit (a < 3n));
  row "mul 9n" (fun a -> mul a 9n); row "add 9n" (fun a -> add a 9n);
  row "9n sub" (fun a -> sub 9n a); row "below 9n" (fun a -> bit (a < 9n));
  row "mul 0x7fffffffn" (fun a -> mul a 0x7fffffffn); row "add 0x7fffffffn" (fun a -> add a 0x7fffffffn);
  row "0x7fffffffn sub" (fun a -> sub 0x7fffffffn a); row "below 0x7fffffffn" (fun a -> bit (a < 0x7fffffffn));
  row "mul min_int" (fun a -> mul a min_int); row "add min_int" (fun a -> add a min_int);
  row "min_int sub" (fun a -> sub min_int a); row "below min_int" (fun a -> bit (a < min_int));
  row "mul max_int" (fun a -> mul a max_int); row "add max_int" (fun a -> add a max_int);
  row "max_int sub" (fun a -> sub max_int a); row "below max_int" (fun a -> bit (a < max_int));
  row "mul 0x40000000n" (fun a -> mul a 0x40000000n); row "add 0x40000000n" (fun a -> add a 0x40000000n);
  row "0x40000000n sub" (fun a -> sub 0x40000000n a); row "below 0x40000000n" (fun a -> bit (a < 0x40000000n));
  row "mul 0x80000000n" (fun a -> mul a 0x80000000n); row "add 0x80000000n" (fun a -> add a 0x80000000n);
  row "0x80000000n sub" (fun a -> sub 0x80000000n a); row "below 0x80000000n" (fun a -> bit (a < 0x80000000n));
  print_string "folded";
  List.iter put
    [ add max_int one; sub min_int one; mul max_int max_int; div min_int minus_one; rem min_int minus_one;
      neg min_int; abs min_int; div (-7n) 2n; rem (-7n) 2n; shift_left one 63; shift_right min_int 63;
      shift_right_logical minus_one 1; shift_right_logical (add max_int one) 1; div (add max_int max_int) 2n ];
  print_newline ();
  List.iter (fun a -> Printf.printf "%nd %nu %nx %#no %+08nd %d\n" a a a a a (Hashtbl.hash a)) values;
  List.iter (fun s -> match of_string_opt s with Some n -> put n | None -> print_string " no")
    [ "9223372036854775807"; "9223372036854775808"; "-9223372036854775808"; "-9223372036854775809";
      "0xffffffffffffffff"; "0x10000000000000000"; "0u18446744073709551615"; "0b1_01"; "-0o17"; "+3"; ""; "-"; "_1"; "0x" ];
  print_newline ()
