(* Polymorphic variants. *)
type color = [ `Red | `Green | `Rgb of int * int * int ]
type size = [ `Small | `Exactly of float ]
type any = [ color | size | `Many of any list ]
let color : color -> string = function `Red -> "red" | `Green -> "green" | `Rgb (r, g, b) -> string_of_int (r + g + b)
let size = function `Small -> "small" | `Exactly f -> string_of_float f
let rec show : any -> string = function
  | #color as c -> color c
  | #size as s -> size s
  | `Many l -> "(" ^ String.concat " " (List.map show l) ^ ")"
let day = function
  | `Monday -> 1 | `Tuesday -> 2 | `Wednesday -> 3 | `Thursday -> 4 | `Friday -> 5 | `Saturday | `Sunday -> 0
  | `Day n | `Pair (n, _) -> n | _ -> -1
let redden = function `Green -> `Red | other -> other
let eval_base eval = function `Num n -> n | `Add (a, b) -> eval a + eval b
let rec eval = function (`Num _ | `Add _) as e -> eval_base eval e | `Neg e -> -eval e
let () =
  let colors : color list = [ `Red; `Rgb (1, 2, 3); redden `Green ] in
  print_endline (show (`Many ((colors :> any list) @ [ `Small; `Many [ `Exactly 1.5; `Green ] ])));
  List.iter (fun d -> Printf.printf "%d " (day d))
    [ `Monday; `Tuesday; `Wednesday; `Thursday; `Friday; `Saturday; `Sunday; `Day 9; `Pair (8, ()); `Never; `Other "" ];
  let triple = (4, 5, 6) in
  (match `Rgb triple with `Rgb whole -> print_endline (color (`Rgb whole)));
  Printf.printf "%d\n" (eval (`Add (`Num 1, `Neg (`Add (`Num 2, `Num 3)))));
  List.iter (fun d -> print_int (day d)) (List.sort compare [ `Day 7; `Friday; `Monday; `Wednesday; `Thursday; `Tuesday ]);
  print_newline ()
