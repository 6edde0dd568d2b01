type spec =
  | Unit of (unit -> unit)
  | Bool of (bool -> unit)
  | Set of bool ref
  | Clear of bool ref
  | String of (string -> unit)
  | Set_string of string ref
  | Int of (int -> unit)
  | Set_int of int ref
  | Float of (float -> unit)
  | Set_float of float ref
  | Tuple of spec list
  | Symbol of string list * (string -> unit)
  | Rest of (string -> unit)
  | Rest_all of (string list -> unit)
  | Expand of (string -> string array)
type key = string
type doc = string
type usage_msg = string
type anon_fun = string -> unit

exception Help of string
exception Bad of string

(* Why parsing stops: a request for help, or the text of a complaint. *)
exception Stop of string option

let current = ref 0
let entry key specs = List.find_opt (fun (k, _, _) -> k = key) specs
let choices left sep right = function [] -> "<none>" | l -> left ^ String.concat sep l ^ right

let with_help specs =
  let help key = if entry key specs == None then [ (key, Unit (fun () -> raise (Stop None)), " Display this list of options") ] else [] in
  specs @ help "-help" @ help "--help"

let usage_string specs message =
  let line = function
    | _, _, "" -> ""
    | key, Symbol (names, _), doc -> "  " ^ key ^ " " ^ choices "{" "|" "}" names ^ doc ^ "\n"
    | key, _, doc -> "  " ^ key ^ " " ^ doc ^ "\n"
  in
  String.concat "" (message :: "\n" :: List.map line (with_help specs))

let usage specs message = prerr_string (usage_string specs message)
let complain text = raise (Stop (Some text))

(* Runs the option at [!current], and leaves [current] at its last argument. *)
let run_option ~expands current argv specs =
  let word = !argv.(!current) in
  let spec, attached =
    match (entry word specs, String.index_opt word '=') with
    | Some (_, spec, _), _ -> (spec, None)
    | None, Some i when entry (String.sub word 0 i) specs != None ->
        let _, spec, _ = Option.get (entry (String.sub word 0 i) specs) in
        (spec, Some (String.sub word (i + 1) (String.length word - i - 1)))
    | None, _ -> if word = "-help" || word = "--help" then raise (Stop None) else complain ("unknown option '" ^ word ^ "'")
  in
  let wrong arg expected = complain ("wrong argument '" ^ arg ^ "'; option '" ^ word ^ "' expects " ^ expected) in
  let bare () = Option.iter (fun arg -> wrong arg "no argument") attached in
  let take expected convert f =
    let arg =
      match attached with
      | Some arg -> arg
      | None -> if !current + 1 < Array.length !argv then !argv.(!current + 1) else complain ("option '" ^ word ^ "' needs an argument")
    in
    (match convert arg with Some x -> f x | None -> wrong arg expected);
    if attached == None then incr current
  in
  let after () = Array.sub !argv (!current + 1) (Array.length !argv - !current - 1) in
  let rec run = function
    | Unit f -> bare (); f ()
    | Set r -> bare (); r := true
    | Clear r -> bare (); r := false
    | Bool f -> take "a boolean" bool_of_string_opt f
    | String f -> take "" Option.some f
    | Int f -> take "an integer" int_of_string_opt f
    | Float f -> take "a float" float_of_string_opt f
    | Set_string r -> run (String (( := ) r))
    | Set_int r -> run (Int (( := ) r))
    | Set_float r -> run (Float (( := ) r))
    | Symbol (names, f) -> take ("one of: " ^ choices "" " " "" names) (fun s -> List.find_opt (( = ) s) names) f
    | Tuple specs -> bare (); List.iter run specs
    | Rest f -> bare (); Array.iter (fun arg -> f arg; incr current) (after ())
    | Rest_all f -> bare (); let all = after () in current := !current + Array.length all; f (Array.to_list all)
    | Expand _ when not expands -> invalid_arg "Arg.Expand is is only allowed with Arg.parse_and_expand_argv_dynamic"
    | Expand f ->
        let added = ref [||] in
        take "" Option.some (fun arg -> added := f arg);
        argv := Array.concat [ Array.sub !argv 0 (!current + 1); !added; after () ]
  in
  run spec

let parse_all ~expands current argv specs anonymous message =
  let program = if !current < Array.length !argv then !argv.(!current) else "(?)" in
  incr current;
  while !current < Array.length !argv do
    let word = !argv.(!current) in
    (try if String.starts_with ~prefix:"-" word then run_option ~expands current argv !specs else anonymous word with
    | Stop None -> raise (Help (usage_string !specs message))
    | Stop (Some text) | Bad text -> raise (Bad (program ^ ": " ^ text ^ ".\n" ^ usage_string !specs message)));
    incr current
  done

let parse_and_expand_argv_dynamic current argv specs = parse_all ~expands:true current argv specs
let parse_argv_dynamic ?(current = current) argv specs = parse_all ~expands:false current (ref argv) specs
let parse_argv ?current argv specs = parse_argv_dynamic ?current argv (ref specs)
let or_exit parse = try parse () with Bad text -> prerr_string text; exit 2 | Help text -> print_string text; exit 0
let parse_dynamic specs anonymous message = or_exit (fun () -> parse_argv_dynamic Sys.argv specs anonymous message)
let parse specs anonymous message = parse_dynamic (ref specs) anonymous message

let parse_expand specs anonymous message =
  or_exit (fun () -> parse_and_expand_argv_dynamic (ref !current) (ref Sys.argv) (ref specs) anonymous message)

let align ?(limit = max_int) specs =
  let specs = with_help specs in
  (* Where the description starts, after the name of the argument. *)
  let cut doc =
    let rec skip i = if i < String.length doc && doc.[i] = ' ' then skip (i + 1) else i in
    match (String.index_opt doc '\t', String.index_opt doc ' ') with
    | Some i, _ | None, Some i -> skip (i + 1)
    | None, None -> String.length doc
  in
  let width (key, spec, doc) = String.length key + match spec with Symbol _ -> 0 | _ -> cut doc in
  let column = min limit (List.fold_left (fun n spec -> max n (width spec)) 0 specs) in
  let pad ((key, spec, doc) as item) =
    let at = cut doc and tab = String.index_opt doc '\t' in
    let doc = String.mapi (fun i c -> if tab = Some i then ' ' else c) doc in
    match spec with
    | _ when doc = "" -> item
    | Symbol _ -> (key, spec, "\n" ^ String.make (max 0 (column - at) + 3) ' ' ^ doc)
    | _ -> (key, spec, String.sub doc 0 at ^ String.make (max 0 (column - width item)) ' ' ^ String.sub doc at (String.length doc - at))
  in
  List.map pad specs

let read_words sep path =
  let words = Array.of_list (String.split_on_char sep (In_channel.with_open_bin path In_channel.input_all)) in
  let last = Array.length words - 1 in
  if words.(last) = "" then Array.sub words 0 last else words

let chop_return s = if String.ends_with ~suffix:"\r" s then String.sub s 0 (String.length s - 1) else s
let read_arg path = Array.map chop_return (read_words '\n' path)
let read_arg0 path = read_words '\000' path
let write_words sep path words = Out_channel.with_open_bin path (fun oc -> Array.iter (fun s -> output_string oc s; output_char oc sep) words)
let write_arg path words = write_words '\n' path words
let write_arg0 path words = write_words '\000' path words
