(* OCaml's side of the tests. Each line of input is one request:

     write <tab> SOURCE <tab> TREE     save the compiler's tree of SOURCE
     try <tab> SOURCE <tab> TREE       the same, unless SOURCE does not parse
     compare <tab> THEIRS <tab> OURS   complain unless the two trees are equal
     dumps <tab> THEIRS <tab> OURS     or unless -dparsetree -dno-locations agrees *)

let write source path =
  let save magic tree =
    let oc = open_out_bin path in
    output_string oc magic;
    output_value oc source;
    output_value oc tree;
    close_out oc
  in
  if Filename.check_suffix source ".mli" then
    save Config.ast_intf_magic_number (Pparse.parse_interface ~tool_name:"ocamlc" source)
  else save Config.ast_impl_magic_number (Pparse.parse_implementation ~tool_name:"ocamlc" source)

let read path =
  let ic = open_in_bin path in
  let data = really_input_string ic (in_channel_length ic) in
  close_in ic;
  let second = 12 + Marshal.total_size (Bytes.of_string data) 12 in
  let name : string = Marshal.from_string data 12 in
  let tree : Obj.t = Marshal.from_string data second in
  (* Marshal keeps sharing, so it must count the same bytes, objects and words. *)
  let check start value =
    if String.sub data start 20 <> String.sub (Marshal.to_string value []) 0 20 then
      Printf.printf "%s: the header at byte %d is wrong\n" path start
  in
  check 12 name;
  check second tree;
  (String.sub data 0 12, name, tree)

let compare theirs ours =
  let ((_, name, _) as a) = read theirs in
  if a <> read ours then Printf.printf "%s: the trees differ\n" name

let dump (magic, _, tree) =
  Clflags.locations := false;
  if magic = Config.ast_intf_magic_number then Format.asprintf "%a" Printast.interface (Obj.obj tree)
  else Format.asprintf "%a" Printast.implementation (Obj.obj tree)

let without_locations (magic, _, tree) =
  let m = { Ast_mapper.default_mapper with location = (fun _ _ -> Location.none) } in
  if magic = Config.ast_intf_magic_number then Obj.repr (m.signature m (Obj.obj tree))
  else Obj.repr (m.structure m (Obj.obj tree))

let dumps theirs ours =
  let ((_, name, _) as a) = read theirs and b = read ours in
  let lines tree = String.split_on_char '\n' (dump tree) in
  let rec first n = function
    | x :: xs, y :: ys when x = y -> first (n + 1) (xs, ys)
    | x :: _, y :: _ -> Printf.printf "%s: line %d of the dump is\n%s\nand not\n%s\n" name n y x
    | [], [] -> ()
    | _ -> Printf.printf "%s: the dumps differ in length\n" name
  in
  (* Dumping is slow, and equal trees have equal dumps. *)
  if without_locations a <> without_locations b then first 1 (lines a, lines b)

let () =
  ignore (Warnings.parse_options false "-a");
  Warnings.parse_alert_option "-all";
  try
    while true do
      match String.split_on_char '\t' (input_line stdin) with
      | [ "write"; source; path ] -> write source path
      | [ "try"; source; path ] -> (
          try write source path with Syntaxerr.Error _ | Lexer.Error _ | Location.Error _ -> ())
      | [ "dumps"; theirs; ours ] -> dumps theirs ours
      | [ "compare"; theirs; ours ] -> compare theirs ours
      | _ -> failwith "unknown request"
    done
  with End_of_file -> ()
