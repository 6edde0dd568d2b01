(* Int64 operations at their extremes, on variables and on constants. *)
open Int64
let values = [ 0L; 1L; (-1L); 7L; (-8L); 0x80000000L; (-0x100000001L); min_int; max_int; 0x3000000000000001L ]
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
  row "div 0L" (fun a -> div a 0L); row "rem 0L" (fun a -> rem a 0L);
  row "div 1L" (fun a -> div a 1L); row "rem 1L" (fun a -> rem a 1L);
  row "div (-1L)" (fun a -> div a (-1L)); row "rem (-1L)" (fun a -> rem a (-1L));
  row "div 2L" (fun a -> div a 2L); row "rem 2L" (fun a -> rem a 2L);
  row "div (-2L)" (fun a -> div a (-2L)); row "rem (-2L)" (fun a -> rem a (-2L));
  row "div 3L" (fun a -> div a 3L); row "rem 3L" (fun a -> rem a 3L);
  row "div (-3L)" (fun a -> div a (-3L)); row "rem (-3L)" (fun a -> rem a (-3L));
  row "div 7L" (fun a -> div a 7L); row "rem 7L" (fun a -> rem a 7L);
  row "div 8L" (fun a -> div a 8L); row "rem 8L" (fun a -> rem a 8L);
  row "div 10L" (fun a -> div a 10L); row "rem 10L" (fun a -> rem a 10L);
  row "div 641L" (fun a -> div a 641L); row "rem 641L" (fun a -> rem a 641L);
  row "div 0x40000000L" (fun a -> div a 0x40000000L); row "rem 0x40000000L" (fun a -> rem a 0x40000000L);
  row "div max_int" (fun a -> div a max_int); row "rem max_int" (fun a -> rem a max_int);
  row "div min_int" (fun a -> div a min_int); row "rem min_int" (fun a -> rem a min_int);
  row "div 0x100000000L" (fun a -> div a 0x100000000L); row "rem 0x100000000L" (fun a -> rem a 0x100000000L);
  row "div 1000000000039L" (fun a -> div a 1000000000039L); row "rem 1000000000039L" (fun a -> rem a 1000000000039L);
  row "mul (-1L)" (fun a -> mul a (-1L)); row "add (-1L)" (fun a -> add a (-1L));
  row "(-1L) sub" (fun a -> sub (-1L) a); row "below (-1L)" (fun a -> bit (a < (-1L)));
  row "mul 2L" (fun a -> mul a 2L); row "add 2L" (fun a -> add a 2L);
  row "2L sub" (fun a -> sub 2L a); row "below 2L" (fun a -> bit (a < 2L));
  row "mul 3L" (fun a -> mul a 3L); row "add 3L" (fun a -> add a 3L);
  row "3L sub" (fun a -> sub 3L a); row "below 3L" (fun a -> bit (a < 3L));
  row "mul 9L" (fun a -> mul a 9L); row "add 9L" (fun a -> add a 9L);
  row "9L sub" (fun a -> sub 9L a); row "below 9L" (fun a -> bit (a < 9L));
  row "mul 0x7fffffffL" (fun a -> mul a 0x7fffffffL); row "add 0x7fffffffL" (fun a -> add a 0x7fffffffL);
  row "0x7fffffffL sub" (fun a -> sub 0x7fffffffL a); row "below 0x7fffffffL" (fun a -> bit (a < 0x7fffffffL));
  row "mul min_int" (fun a -> mul a min_int); row "add min_int" (fun a -> add a min_int);
  row "min_int sub" (fun a -> sub min_int a); row "below min_int" (fun a -> bit (a < min_int));
  row "mul max_int" (fun a -> mul a max_int); row "add max_int" (fun a -> add a max_int);
  row "max_int sub" (fun a -> sub max_int a); row "below max_int" (fun a -> bit (a < max_int));
  row "mul 0x40000000L" (fun a -> mul a 0x40000000L); row "add 0x40000000L" (fun a -> add a 0x40000000L);
  row "0x40000000L sub" (fun a -> sub 0x40000000L a); row "below 0x40000000L" (fun a -> bit (a < 0x40000000L));
  row "mul 0x80000000L" (fun a -> mul a 0x80000000L); row "add 0x80000000L" (fun a -> add a 0x80000000L);
  row "0x80000000L sub" (fun a -> sub 0x80000000L a); row "below 0x80000000L" (fun a -> bit (a < 0x80000000L));
  print_string "folded";
  List.iter put
    [ add max_int one; sub min_int one; mul max_int max_int; div min_int minus_one; rem min_int minus_one;
      neg min_int; abs min_int; div (-7L) 2L; rem (-7L) 2L; shift_left one 63; shift_right min_int 63;
      shift_right_logical minus_one 1; shift_right_logical (add max_int one) 1; div (add max_int max_int) 2L ];
  print_newline ();
  List.iter (fun a -> Printf.printf "%Ld %Lu %Lx %#Lo %+08Ld %d\n" a a a a a (Hashtbl.hash a)) values;
  List.iter (fun s -> match of_string_opt s with Some n -> put n | None -> print_string " no")
    [ "9223372036854775807"; "9223372036854775808"; "-9223372036854775808"; "-9223372036854775809";
      "0xffffffffffffffff"; "0x10000000000000000"; "0u18446744073709551615"; "0b1_01"; "-0o17"; "+3"; ""; "-"; "_1"; "0x" ];
  print_newline ()
