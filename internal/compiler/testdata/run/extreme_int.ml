(* Int operations at their extremes, on variables and on constants. *)
open Int
let values = [ 0; 1; (-1); 7; (-8); 0x80000000; (-0x100000001); min_int; max_int; 0x3000000000000001 ]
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
  table "order" (fun (a : t) b ->
    (List.fold_left (fun n c -> (2 * n) + Bool.to_int c) (compare a b + 1) [ a = b; a <> b; a < b; a <= b; a > b; a >= b ]));
  row "neg" (fun a -> neg a);
  row "abs" (fun a -> abs a);
  row "succ" (fun a -> succ a);
  row "pred" (fun a -> pred a);
  row "lognot" (fun a -> lognot a);
  row "through float" (fun a -> of_float (to_float a /. 4.));
  row "through int32" (fun a -> Int32.(to_int (of_int a)));
  row "wraps before it compares" (fun a -> bit (a + 1 > a));
  row "there and back" (fun a -> a * 2 / 2);
  row "top bits" (fun a -> (a lsl 3) asr 3);
  row "low bits" (fun a -> (a lsl 3) lsr 3);
  List.iter (fun n -> row "shift_left" (fun a -> shift_left a n)) [ 0; 1; 2; 15; 30; 31; 32; 61; 62 ];
  row "shift_left 0" (fun a -> shift_left a 0);
  row "shift_left 1" (fun a -> shift_left a 1);
  row "shift_left 31" (fun a -> shift_left a 31);
  row "shift_left 62" (fun a -> shift_left a 62);
  List.iter (fun n -> row "shift_right" (fun a -> shift_right a n)) [ 0; 1; 2; 15; 30; 31; 32; 61; 62 ];
  row "shift_right 0" (fun a -> shift_right a 0);
  row "shift_right 1" (fun a -> shift_right a 1);
  row "shift_right 31" (fun a -> shift_right a 31);
  row "shift_right 62" (fun a -> shift_right a 62);
  List.iter (fun n -> row "shift_right_logical" (fun a -> shift_right_logical a n)) [ 0; 1; 2; 15; 30; 31; 32; 61; 62 ];
  row "shift_right_logical 0" (fun a -> shift_right_logical a 0);
  row "shift_right_logical 1" (fun a -> shift_right_logical a 1);
  row "shift_right_logical 31" (fun a -> shift_right_logical a 31);
  row "shift_right_logical 62" (fun a -> shift_right_logical a 62);
  row "div 0" (fun a -> div a 0); row "rem 0" (fun a -> rem a 0);
  row "div 1" (fun a -> div a 1); row "rem 1" (fun a -> rem a 1);
  row "div (-1)" (fun a -> div a (-1)); row "rem (-1)" (fun a -> rem a (-1));
  row "div 2" (fun a -> div a 2); row "rem 2" (fun a -> rem a 2);
  row "div (-2)" (fun a -> div a (-2)); row "rem (-2)" (fun a -> rem a (-2));
  row "div 3" (fun a -> div a 3); row "rem 3" (fun a -> rem a 3);
  row "div (-3)" (fun a -> div a (-3)); row "rem (-3)" (fun a -> rem a (-3));
  row "div 7" (fun a -> div a 7); row "rem 7" (fun a -> rem a 7);
  row "div 8" (fun a -> div a 8); row "rem 8" (fun a -> rem a 8);
  row "div 10" (fun a -> div a 10); row "rem 10" (fun a -> rem a 10);
  row "div 641" (fun a -> div a 641); row "rem 641" (fun a -> rem a 641);
  row "div 0x40000000" (fun a -> div a 0x40000000); row "rem 0x40000000" (fun a -> rem a 0x40000000);
  row "div max_int" (fun a -> div a max_int); row "rem max_int" (fun a -> rem a max_int);
  row "div min_int" (fun a -> div a min_int); row "rem min_int" (fun a -> rem a min_int);
  row "div 0x100000000" (fun a -> div a 0x100000000); row "rem 0x100000000" (fun a -> rem a 0x100000000);
  row "div 1000000000039" (fun a -> div a 1000000000039); row "rem 1000000000039" (fun a -> rem a 1000000000039);
  row "mul (-1)" (fun a -> mul a (-1)); row "add (-1)" (fun a -> add a (-1));
  row "(-1) sub" (fun a -> sub (-1) a); row "below (-1)" (fun a -> bit (a < (-1)));
  row "mul 2" (fun a -> mul a 2); row "add 2" (fun a -> add a 2);
  row "2 sub" (fun a -> sub 2 a); row "below 2" (fun a -> bit (a < 2));
  row "mul 3" (fun a -> mul a 3); row "add 3" (fun a -> add a 3);
  row "3 sub" (fun a -> sub 3 a); row "below 3" (fun a -> bit (a < 3));
  row "mul 9" (fun a -> mul a 9); row "add 9" (fun a -> add a 9);
  row "9 sub" (fun a -> sub 9 a); row "below 9" (fun a -> bit (a < 9));
  row "mul 0x7fffffff" (fun a -> mul a 0x7fffffff); row "add 0x7fffffff" (fun a -> add a 0x7fffffff);
  row "0x7fffffff sub" (fun a -> sub 0x7fffffff a); row "below 0x7fffffff" (fun a -> bit (a < 0x7fffffff));
  row "mul min_int" (fun a -> mul a min_int); row "add min_int" (fun a -> add a min_int);
  row "min_int sub" (fun a -> sub min_int a); row "below min_int" (fun a -> bit (a < min_int));
  row "mul max_int" (fun a -> mul a max_int); row "add max_int" (fun a -> add a max_int);
  row "max_int sub" (fun a -> sub max_int a); row "below max_int" (fun a -> bit (a < max_int));
  row "mul 0x40000000" (fun a -> mul a 0x40000000); row "add 0x40000000" (fun a -> add a 0x40000000);
  row "0x40000000 sub" (fun a -> sub 0x40000000 a); row "below 0x40000000" (fun a -> bit (a < 0x40000000));
  row "mul 0x80000000" (fun a -> mul a 0x80000000); row "add 0x80000000" (fun a -> add a 0x80000000);
  row "0x80000000 sub" (fun a -> sub 0x80000000 a); row "below 0x80000000" (fun a -> bit (a < 0x80000000));
  print_string "folded";
  List.iter put
    [ add max_int one; sub min_int one; mul max_int max_int; div min_int minus_one; rem min_int minus_one;
      neg min_int; abs min_int; div (-7) 2; rem (-7) 2; shift_left one 62; shift_right min_int 62;
      shift_right_logical minus_one 1; shift_right_logical (add max_int one) 1; div (add max_int max_int) 2 ];
  print_newline ();
  List.iter (fun a -> Printf.printf "%d %u %x %#o %+08d %d\n" a a a a a (Hashtbl.hash a)) values;
  List.iter (fun s -> match int_of_string_opt s with Some n -> put n | None -> print_string " no")
    [ "4611686018427387903"; "4611686018427387904"; "-4611686018427387904"; "-4611686018427387905";
      "0x7fffffffffffffff"; "0x8000000000000000"; "0u9223372036854775807"; "0b1_01"; "-0o17"; "+3"; ""; "-"; "_1"; "0x" ];
  print_newline ()
