(* Binding operators and user-defined indexing. *)
let t s v = print_string s; v
module Maybe = struct
  let ( let* ) = Option.bind
  let ( let+ ) a f = Option.map f a
  let ( and+ ) a b = print_string "&"; match a, b with Some a, Some b -> Some (a, b) | _ -> None
end
module State = struct
  let ( let* ) m f s = let a, s = m s in f a s
  let return a s = (a, s)
  let next s = (s, s + 1)
end
let ( let@ ) f k = f k
let bracket name k = print_string ("<" ^ name); let v = k name in print_string ">"; v
let show o = print_endline (match o with None -> " none" | Some n -> " " ^ string_of_int n)
let ( .%{} ) = Hashtbl.find
let ( .%{}<- ) = Hashtbl.replace
let ( .@(;..) ) m i = m.(i.(0)).(i.(1))
let ( .@(;..)<- ) m i v = m.(i.(0)).(i.(1)) <- v
let () =
  let open Maybe in
  show (let+ a = t "a" (Some 1) and+ b = t "b" (Some 2) and+ c, d = t "c" (Some (3, 4)) in a + (b * c) + d);
  show (let* a = t "a" None in let+ b = t "b" (Some 2) in a + b);
  show (let a = Some 1 and b = Some 2 in let+ a and+ b in a - b);
  show (let@ a = bracket "a" in let@ b = bracket "b" in Some (String.length (a ^ b)));
  let ( let* ) l f = List.concat_map f l and ( and* ) = List.combine in
  List.iter print_int (let* a = [ 1; 2 ] and* b = [ 3; 4 ] in let* c = [ 10; 20 ] in [ (a * c) + b ]);
  let rec label n = State.(if n = 0 then return 0 else let* a = next in let* b = label (n - 1) in return (a + b)) in
  show (Some (fst (label 10 1)));
  let h = Hashtbl.create 1 and m = Array.make_matrix 2 2 0 in
  (t "h" h).%{t "k" "key"} <- t "v" 5;
  m.@(t "i" 1; t "j" 0) <- h.%{"key"};
  show (Some m.@(1; 0))
