(* Int32 operations at their extremes, on variables and on constants. *)
open Int32
let values = [ 0l; 1l; (-1l); 7l; (-8l); 0x40000000l; min_int; max_int; (-0x7fffffffl) ]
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
  row "truncated" (fun a -> of_int (to_int a * 3));
  row "widened" (fun a -> Int64.(to_int32 (shift_right (of_int32 (Int32.add a a)) 32)));
  List.iter (fun n -> row "shift_left" (fun a -> shift_left a n)) [ 0; 1; 2; 15; 30; 31 ];
  row "shift_left 0" (fun a -> shift_left a 0);
  row "shift_left 1" (fun a -> shift_left a 1);
  row "shift_left 16" (fun a -> shift_left a 16);
  row "shift_left 31" (fun a -> shift_left a 31);
  List.iter (fun n -> row "shift_right" (fun a -> shift_right a n)) [ 0; 1; 2; 15; 30; 31 ];
  row "shift_right 0" (fun a -> shift_right a 0);
  row "shift_right 1" (fun a -> shift_right a 1);
  row "shift_right 16" (fun a -> shift_right a 16);
  row "shift_right 31" (fun a -> shift_right a 31);
  List.iter (fun n -> row "shift_right_logical" (fun a -> shift_right_logical a n)) [ 0; 1; 2; 15; 30; 31 ];
  row "shift_right_logical 0" (fun a -> shift_right_logical a 0);
  row "shift_right_logical 1" (fun a -> shift_right_logical a 1);
  row "shift_right_logical 16" (fun a -> shift_right_logical a 16);
  row "shift_right_logical 31" (fun a -> shift_right_logical a 31);
  row "div 0l" (fun a -> div a 0l); row "rem 0l" (fun a -> rem a 0l);
  row "div 1l" (fun a -> div a 1l); row "rem 1l" (fun a -> rem a 1l);
  row "div (-1l)" (fun a -> div a (-1l)); row "rem (-1l)" (fun a -> rem a (-1l));
  row "div 2l" (fun a -> div a 2l); row "rem 2l" (fun a -> rem a 2l);
  row "div (-2l)" (fun a -> div a (-2l)); row "rem (-2l)" (fun a -> rem a (-2l));
  row "div 3l" (fun a -> div a 3l); row "rem 3l" (fun a -> rem a 3l);
  row "div (-3l)" (fun a -> div a (-3l)); row "rem (-3l)" (fun a -> rem a (-3l));
  row "div 7l" (fun a -> div a 7l); row "rem 7l" (fun a -> rem a 7l);
  row "div 8l" (fun a -> div a 8l); row "rem 8l" (fun a -> rem a 8l);
  row "div 10l" (fun a -> div a 10l); row "rem 10l" (fun a -> rem a 10l);
  row "div 641l" (fun a -> div a 641l); row "rem 641l" (fun a -> rem a 641l);
  row "div 0x40000000l" (fun a -> div a 0x40000000l); row "rem 0x40000000l" (fun a -> rem a 0x40000000l);
  row "div max_int" (fun a -> div a max_int); row "rem max_int" (fun a -> rem a max_int);
  row "div min_int" (fun a -> div a min_int); row "rem min_int" (fun a -> rem a min_int);
  row "mul (-1l)" (fun a -> mul a (-1l)); row "add (-1l)" (fun a -> add a (-1l));
  row "(-1l) sub" (fun a -> sub (-1l) a); row "below (-1l)" (fun a -> bit (a < (-1l)));
  row "mul 2l" (fun a -> mul a 2l); row "add 2l" (fun a -> add a 2l);
  row "2l sub" (fun a -> sub 2l a); row "below 2l" (fun a -> bit (a < 2l));
  row "mul 3l" (fun a -> mul a 3l); row "add 3l" (fun a -> add a 3l);
  row "3l sub" (fun a -> sub 3l a); row "below 3l" (fun a -> bit (a < 3l));
  row "mul 9l" (fun a -> mul a 9l); row "add 9l" (fun a -> add a 9l);
  row "9l sub" (fun a -> sub 9l a); row "below 9l" (fun a -> bit (a < 9l));
  row "mul 0x7fffffffl" (fun a -> mul a 0x7fffffffl); row "add 0x7fffffffl" (fun a -> add a 0x7fffffffl);
  row "0x7fffffffl sub" (fun a -> sub 0x7fffffffl a); row "below 0x7fffffffl" (fun a -> bit (a < 0x7fffffffl));
  row "mul min_int" (fun a -> mul a min_int); row "add min_int" (fun a -> add a min_int);
  row "min_int sub" (fun a -> sub min_int a); row "below min_int" (fun a -> bit (a < min_int));
  row "mul max_int" (fun a -> mul a max_int); row "add max_int" (fun a -> add a max_int);
  row "max_int sub" (fun a -> sub max_int a); row "below max_int" (fun a -> bit (a < max_int));
  print_string "folded";
  List.iter put
    [ add max_int one; sub min_int one; mul max_int max_int; div min_int minus_one; rem min_int minus_one;
      neg min_int; abs min_int; div (-7l) 2l; rem (-7l) 2l; shift_left one 31; shift_right min_int 31;
      shift_right_logical minus_one 1; shift_right_logical (add max_int one) 1; div (add max_int max_int) 2l ];
  print_newline ();
  List.iter (fun a -> Printf.printf "%ld %lu %lx %#lo %+08ld %d\n" a a a a a (Hashtbl.hash a)) values;
  List.iter (fun s -> match of_string_opt s with Some n -> put n | None -> print_string " no")
    [ "2147483647"; "2147483648"; "-2147483648"; "-2147483649";
      "0xffffffff"; "0x100000000"; "0u4294967295"; "0b1_01"; "-0o17"; "+3"; ""; "-"; "_1"; "0x" ];
  print_newline ()
