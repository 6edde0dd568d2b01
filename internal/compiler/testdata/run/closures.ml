(* Closures, and partial and over-application at each split. *)
let show l = List.iter (Printf.printf " %d") l; print_newline ()
let hide = Sys.opaque_identity
let seven a b c d e f g = a + (10 * (b + (10 * (c + (10 * (d + (10 * (e + (10 * (f + (10 * g)))))))))))
let staged a b = print_string "<"; fun c -> print_string "|"; fun d e f -> print_string ">"; fun g -> seven a b c d e f g
let splits f =
  show [ f 1 2 3 4 5 6 7; hide (f 1) 2 3 4 5 6 7; hide (f 1 2) 3 4 5 6 7; hide (f 1 2 3 4) 5 6 7;
         hide (f 1 2 3 4 5 6) 7; hide (hide (hide (f 1) 2 3) 4 5) 6 7 ]
let mixed a x b y c z d (p, q) e u f v g w h i j k l m =
  Printf.printf "%d %g %ld %g %Ld %g %s %d %g %c %g %d %g %d %g %g %g %g %g %d %d\n" a x b y c z d p q e u f v g w h i j k l m
let counter () = let n = ref 0 in ((fun () -> incr n; !n), fun () -> n := 0)
let family base scale =
  let rec a n = if n = 0 then base else b (n - 1) 1
  and b n k = if n = 0 then truncate scale + k else c (n - 1)
  and c n = if n = 0 then -base else List.fold_left (fun s f -> s + f (n - 1)) 0 [ a; (fun n -> b n 2) ] in
  [ a; b 3; c ]
let tupled (a, b, c) = a - b - c
let rec nested : 'a. int -> ('a -> int) -> 'a -> int = fun n f v -> if n = 0 then f v else nested (n - 1) (fun (a, b) -> f a + f b) (v, v)
let () =
  splits seven; splits staged; hide splits (hide staged);
  show [ Fun.id Fun.id seven 1 2 3 4 5 6 7; staged 1 2 3 4 5 6 7 ];
  let p = hide mixed 1 2. 3l 4. 5L 6. "7" in
  let q = hide (p (8, 9.) 'a' 11. 12) in
  q 13. 14 15. 16. 17. 18. 19. 20 21; q 0. 0 0. 0. 0. 0. 0. 0 0;
  mixed 1 2. 3l 4. 5L 6. "7" (8, 9.) 'a' 11. 12 13. 14 15. 16. 17. 18. 19. 20 21;
  let next, reset = counter () and other, _ = counter () in
  show [ next (); other (); (reset (); 0); next (); next () ];
  let saved = ref [] and last = ref 0 in
  for i = 1 to 3 do
    let own = ref i and snapshot = !last in
    saved := (fun () -> incr own; (100 * !own) + (10 * snapshot) + !last) :: !saved;
    last := i
  done;
  show (List.map (fun f -> f ()) (!saved @ !saved));
  show (List.concat_map (fun f -> List.init 6 f) (family 7 20.5));
  let triple = hide (9, 2, 3) in
  show [ tupled (9, 2, 3); tupled triple; hide tupled (1, 1, 1); nested 4 truncate 2.5 ];
  show (List.map2 ( @@ ) [ succ; ( - ) 10; ( ~- ); compare 2; Array.get [| 5; 6 |] ] [ 1; 1; 1; 1; 1 ])
