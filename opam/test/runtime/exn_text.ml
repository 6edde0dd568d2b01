let needs_quotes atom =
  let is_special c = c <= ' ' || c >= '\127' || String.contains "\"();\\" c in
  atom = ""
  || List.exists is_special (List.of_seq (String.to_seq atom))
  || Text.contains atom ~part:"#|"
  || Text.contains atom ~part:"|#"

let print_atom out atom =
  match String.split_on_char '\n' atom with
  | _ when not (needs_quotes atom) -> Format.pp_print_string out atom
  | [ _ ] | [ _; "" ] -> Format.fprintf out "\"%s\"" (String.escaped atom)
  | lines ->
    let pp_sep out () = Format.fprintf out "\\@\n\\n" in
    let print_line out line = Format.pp_print_string out (String.escaped line) in
    Format.fprintf out "@[ \"%a\"@]" (Format.pp_print_list ~pp_sep print_line) lines

let atom text = Format.asprintf "%a" print_atom text
let list atoms = Format.asprintf "@[<2>(%a)@]" (Format.pp_print_list ~pp_sep:Format.pp_print_space print_atom) atoms
let located name (file, line, column) = atom (Printf.sprintf "%s %s:%d:%d" name file line column)

let candidates = function
  | Assert_failure place -> [ located "Assert_failure" place ]
  | Match_failure place -> [ located "Match_failure" place ]
  | Failure reason -> [ list [ "Failure"; reason ] ]
  | Invalid_argument reason -> [ list [ "Invalid_argument"; reason ] ]
  | Sys_error reason -> [ list [ "Sys_error"; reason ] ]
  | Arg.Help reason -> [ list [ "Arg.Help"; reason ] ]
  | Arg.Bad reason -> [ list [ "Arg.Bad"; reason ] ]
  | Scanf.Scan_failure reason -> [ list [ "Scanf.Scan_failure"; reason ] ]
  | Exit -> [ "Exit" ]
  | End_of_file -> [ "End_of_file" ]
  | Not_found -> [ "Not_found" ]
  | Lazy.Undefined -> [ "Lazy.Undefined" ]
  | Parsing.Parse_error -> [ "Parsing.Parse_error" ]
  | Queue.Empty -> [ "Queue.Empty" ]
  | Stack.Empty -> [ "Stack.Empty" ]
  | Sys.Break -> [ "Sys.Break" ]
  | other -> (
    match Printexc.use_printers other with
    | None -> [ list [ Printexc.to_string other ] ]
    | Some text when Text.starts_with text ~prefix:"(" -> [ text; list [ text ] ]
    | Some text -> [ list [ text ]; text ])
