(* Float comparison with nan, signed zeros, rounding and conversion. *)
let values = [ nan; neg_infinity; -1.5; -0.; 0.; 5e-324; 2.5; max_float; infinity ]
let put f = if f <> f then print_string " nan" else Printf.printf " %h" f
let bit b = print_char (if b then '1' else '0')
let table name f =
  print_endline name;
  List.iter (fun a -> List.iter (f a) values; print_newline ()) values
let[@inline never] generic a b = List.iter bit [ a = b; a <> b; a < b; a <= b; a > b; a >= b ]; Printf.printf "%+d " (compare a b)
let () =
  table "values" (fun (a : float) b ->
    List.iter bit [ a = b; a <> b; a < b; a <= b; a > b; a >= b ]; Printf.printf "%+d " (compare a b));
  table "branches" (fun (a : float) b ->
    if a = b then print_char 'e'; if a <> b then print_char 'n'; if a < b then print_char 'l';
    if not (a <= b) then print_char 'G'; if not (a > b) then print_char 'L';
    if a >= b || a < b then () else print_char 'u'; print_char ' ');
  table "generic" generic;
  table "in a tuple" (fun a b -> generic (a, 1) (b, 2));
  table "in an array" (fun a b -> generic [| a |] [| b |]);
  table "min, max" (fun a b -> put (min a b); put (max a b));
  table "Float.min, Float.max" (fun a b -> put (Float.min a b); put (Float.max a b));
  table "add, sub" (fun a b -> put (a +. b); put (a -. b));
  table "mul, div, rem" (fun a b -> put (a *. b); put (a /. b); put (Float.rem a b));
  List.iter (fun a ->
    List.iter put [ -.a; 0. -. a; a +. 0.; a *. 0.; a -. a; a /. a; a /. 3.; abs_float a; sqrt a; floor a; ceil a;
                    Float.round a; Float.trunc a; Float.succ a ];
    bit (a = a); bit (Float.equal a a); bit (Float.is_integer a); bit (classify_float a = FP_subnormal);
    print_endline (match a with 0. -> " zero" | 2.5 -> " 2.5" | _ -> " other")) values;
  List.iter bit [ nan = nan; nan <> nan; nan < 1.; nan >= 1.; 0. = -0.; Hashtbl.hash 0. = Hashtbl.hash (-0.) ];
  let l = [ nan ] in
  bit (l = l); bit (compare l l = 0); bit (List.mem nan l);
  List.iter put [ (0.1 *. 10.) -. 1.; 1e16 +. 1. +. 1.; Float.fma 0.1 10. (-1.); float max_int; float ((1 lsl 53) + 1);
                  Int32.float_of_bits (Int32.bits_of_float 0.1); Int64.float_of_bits 1L; ldexp 1. (-1074); 0x1.8p1 ];
  print_newline ();
  List.iter (fun f -> Printf.printf "%d %s %.0f %.3e %g %F\n" (truncate f) (string_of_float f) f f f f)
    [ 0.5; -0.99; 1.5; 2.5; -3.; 1e15; 4e18; 123456.789e-10 ]
