let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let seed = ref 7
let rand n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 8) mod n

open Format

let rec document f depth =
  for _ = 0 to rand 6 do
    match rand 24 with
    | 0 | 1 | 2 | 3 | 4 | 5 when depth > 0 ->
        [| pp_open_box; pp_open_vbox; pp_open_hvbox; pp_open_hovbox; (fun f _ -> pp_open_hbox f ()) |].(rand 5) f 2;
        document f (depth - 1);
        pp_close_box f ()
    | 6 | 7 | 8 -> pp_print_space f ()
    | 9 -> let spaces = rand 3 in pp_print_break f spaces (rand 4)
    | 10 -> pp_print_custom_break f ~fits:(";", 1, "") ~breaks:(",", 1, "|")
    | 11 -> [| pp_force_newline; pp_print_if_newline; pp_close_box; pp_print_cut |].(rand 4) f ()
    | 12 when depth > 0 -> pp_open_tbox f (); pp_set_tab f (); document f (depth - 1); pp_close_tbox f ()
    | 13 -> if rand 2 = 0 then pp_set_tab f () else pp_print_tbreak f 1 2
    | 14 when depth > 0 -> pp_open_stag f (String_tag "t"); document f (depth - 1); pp_close_stag f ()
    | _ -> pp_print_string f (String.make (rand 9) 'x')
  done

let random_text () =
  let b = Buffer.create 16 in
  let f = formatter_of_buffer b in
  pp_set_margin f (5 + rand 40);
  if rand 3 = 0 then pp_set_max_indent f (rand 20);
  if rand 5 = 0 then pp_set_max_boxes f (rand 6);
  pp_set_tags f (rand 2 = 0);
  document f 5; document f 5; pp_print_flush f ();
  Buffer.contents b

let () =
  for _ = 1 to 3 do print_string (random_text ()); print_newline () done;
  for _ = 1 to 10 do printf "%x@." (List.fold_left (fun h _ -> Hashtbl.hash (h, random_text ())) 0 (List.init 200 Fun.id)) done;
  set_margin 30;
  let numbers = pp_print_list ~pp_sep:(fun f () -> fprintf f ";@ ") pp_print_int in
  printf "@[<hov %d>[%a]@]@.@[<v>a@,b@;<0 2>c@]@." 1 numbers (List.init 25 succ);
  printf "@[%a@]@." pp_print_text "some words that do not fit on one line\nand more";
  printf "@[@<28>%s@ @<0>%s@ x@]@.@@ @%% @x %t@." "wide" "a string of no width at all, it seems" (dprintf "%d@ %s" 1 "late");
  set_tags true;
  printf "@{<b>bold @{<%s>it@}@}@." "i";
  print_string (sprintf "@[<v>%a@,%t@]" (fun () -> string_of_int) 1 (fun () -> "t") ^ asprintf "@[<h>%a@]" numbers [ 1; 2 ]);
  fprintf str_formatter "%a" (pp_print_option pp_print_float) (Some 1.);
  printf "%s %d %d@." (flush_str_formatter ()) (get_margin ()) (get_max_indent ());
  show "box" (fun () -> asprintf "@[<z>@]");
  show "geometry" (fun () -> set_geometry ~max_indent:9 ~margin:9; "set");
  let symbols = make_symbolic_output_buffer () in
  fprintf (formatter_of_symbolic_output_buffer symbols) "@[<v 1>a@ b@]@.";
  printf "@[%d items, flushed at exit@\n" (List.length (flush_symbolic_output_buffer symbols))
