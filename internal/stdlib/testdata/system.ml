let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)

let () =
  [ ""; "/"; "//"; "a"; "/a"; "a/"; "a//b.c.d//"; "./a.b"; "../.a"; "..a"; "a.b/c"; "a."; "a..b"; "it's" ] |> List.iter (fun p ->
    let open Filename in
    show p (fun () ->
      String.concat "|" [ basename p; dirname p; extension p; remove_extension p; concat p "x"; quote p; string_of_bool (is_relative p); string_of_bool (is_implicit p) ]));
  show "chop" (fun () -> Filename.chop_extension "a"); show "chop" (fun () -> Filename.chop_suffix "a.ml" ".c");
  show "command" (fun () -> Filename.quote_command "a b" ~stdin:"i" ~stdout:"o" ~stderr:"o" [ "c" ]);
  let path, oc = Filename.open_temp_file "graft" ".txt" in
  output_string oc ("one\n\n" ^ String.make 150_000 'x' ^ "\nlast");
  output_binary_int oc (-2);
  show "pos" (fun () -> string_of_int (pos_out oc));
  close_out oc;
  show "closed" (fun () -> output_char oc 'x'; flush oc; "written");
  In_channel.with_open_bin path (fun ic ->
    show "lines" (fun () -> String.concat "," (List.map (fun s -> string_of_int (String.length s)) (In_channel.input_lines ic)));
    show "end" (fun () -> input_line ic);
    seek_in ic (in_channel_length ic - 4);
    show "int" (fun () -> string_of_int (input_binary_int ic));
    In_channel.seek ic 1L;
    show "some" (fun () -> really_input_string ic 2);
    show "all" (fun () -> Digest.to_hex (Digest.string (In_channel.input_all ic)));
    show "input" (fun () -> string_of_int (input ic Bytes.empty 0 1)));
  Arg.write_arg path [| "a"; ""; "b c" |];
  show "read_arg" (fun () -> String.concat "|" (Array.to_list (Arg.read_arg path)));
  Sys.remove path;
  show "exists" (fun () -> string_of_bool (Sys.file_exists path));
  show "open" (fun () -> input_line (open_in "no/such/file"));
  let say = print_endline in
  let specs =
    Arg.align
      [ ("-v", Unit (fun () -> say "v"), " Verbose"); ("-n", Int (fun n -> say (string_of_int n)), "<count> How many");
        ("-mode", Symbol ([ "a"; "b" ], say), " The mode"); ("-pair", Tuple [ String say; Bool ignore ], "s b\tTwo things");
        ("-hidden", Set (ref false), ""); ("--", Rest say, " The rest") ]
  in
  [ "-v -n 3 x -mode a -n=4 -pair s true -- -v y"; "-n"; "-n x"; "-mode c"; "-v=1"; "-z"; "-"; "--help" ] |> List.iter (fun line ->
    try Arg.parse_argv ~current:(ref 0) (Array.of_list ("prog" :: String.split_on_char ' ' line)) specs say "usage" with
    | Arg.Bad text -> say (List.hd (String.split_on_char '\n' text))
    | Arg.Help text -> print_string text);
  at_exit (fun () -> say "second"); at_exit (fun () -> say "first")
