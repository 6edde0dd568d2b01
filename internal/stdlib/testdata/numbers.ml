let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let opt = function None -> "None" | Some n -> "Some " ^ string_of_int n

let line parts = print_endline (String.concat " " parts)
let exact x = if Float.is_nan x then "nan" else Printf.sprintf "%h" x

let () =
  let all = [ 0L; 1L; 7L; -1L; -7L; Int64.max_int; Int64.min_int; 0x1_8000_0001L ] in
  all |> List.iter (fun a ->
    let small = Int64.to_int32 a and word = Int64.to_nativeint a in
    line [ Int64.(to_string (abs a)); opt (Int64.unsigned_to_int a); opt (Int32.unsigned_to_int small); Nativeint.(to_string (lognot word)) ];
    all |> List.iter (fun b ->
      show "int64" (fun () -> Int64.(to_string (unsigned_div a b) ^ " " ^ to_string (unsigned_rem a b) ^ " " ^ string_of_int (unsigned_compare a b)));
      show "int32" (fun () -> let b = Int64.to_int32 b in Int32.(to_string (unsigned_div small b) ^ " " ^ to_string (unsigned_rem small b)))));
  let floats = [ 0.; -0.; 1.5; -3.; infinity; nan ] in
  floats |> List.iter (fun x ->
    line Float.[ to_string x; exact (succ x); exact (round x); string_of_bool (is_integer x); string_of_bool (is_finite x) ];
    line (floats |> List.concat_map (fun y -> List.map exact Float.[ min x y; max x y; min_num x y; max_num x y; fst (min_max x y) ])));
  line (List.map string_of_float [ 1e100; 0.1; 100.; max_float; min_float; epsilon_float; neg_infinity; 1. /. 3. ]);
  [ "12"; "-0x1f"; "0b11"; "1_0"; "0u4611686018427387904"; "4611686018427387904"; ""; "1e3"; "true" ] |> List.iter (fun s ->
    show s (fun () -> string_of_int (int_of_string s)); show s (fun () -> string_of_float (float_of_string s));
    show s (fun () -> Int32.to_string (Int32.of_string s)); show s (fun () -> string_of_bool (bool_of_string s)));
  let zs = Complex.[ one; i; { re = -3.; im = 4. }; { re = 2.; im = -0.5 } ] in
  zs |> List.iter (fun a ->
    line (List.map (fun z -> Printf.sprintf "%.9f%+.9fi" z.Complex.re z.im) Complex.(sqrt a :: exp a :: log a :: pow a a :: List.map (div a) zs)));
  let draw () =
    let ints f = line (List.init 4 (fun _ -> string_of_int (f ()))) and longs f = line (List.init 4 (fun _ -> Int64.to_string (f ()))) in
    ints Random.bits;
    List.iter (fun n -> ints (fun () -> Random.full_int n)) [ 10; 0x2fff_ffff; 0x5fff_ffff; max_int / 3 * 2 ];
    List.iter (fun n -> ints (fun () -> Random.int_in_range ~min:(-n) ~max:n)) [ 5; 0x3000_0000; 0x3fff_ffff; 0x7000_0000; 1 lsl 40; max_int ];
    ints (fun () -> Int32.to_int (Random.int32 0x5000_0000l)); ints (fun () -> Int32.to_int (Random.int32_in_range ~min:(-0x5000_0000l) ~max:0x5000_0000l));
    longs (fun () -> Random.int64 0x5000_0000_0000_0000L); longs (fun () -> Random.int64_in_range ~min:Int64.min_int ~max:9L);
    line (List.init 4 (fun _ -> if Random.bool () then exact (Random.float 2.) else "-"));
    print_endline (String.escaped (Random.State.to_binary_string (Random.split ())))
  in
  draw (); Random.init 42; draw (); Random.full_init [||]; draw ();
  show "int" (fun () -> string_of_int (Random.int 0)); show "nativeint" (fun () -> Nativeint.to_string (Random.nativeint 0n));
  show "state" (fun () -> string_of_int (Random.State.bits (Random.State.of_binary_string "x")))
