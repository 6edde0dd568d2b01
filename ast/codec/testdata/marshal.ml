(* OCaml's side of the tests. Each line of input is one request:

     write <tab> SOURCE <tab> TREE     save the compiler's tree of SOURCE
     compare <tab> THEIRS <tab> OURS   complain unless the two trees are equal *)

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
  if read theirs <> read ours then Printf.printf "%s: the trees differ\n" theirs

let () =
  ignore (Warnings.parse_options false "-a");
  try
    while true do
      match String.split_on_char '\t' (input_line stdin) with
      | [ "write"; source; path ] -> write source path
      | [ "compare"; theirs; ours ] -> compare theirs ours
      | _ -> failwith "unknown request"
    done
  with End_of_file -> ()
