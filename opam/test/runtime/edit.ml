type t = { span : int * int; text : string }

let spaces n = String.make n ' '

(* What stands between the quotes. *)
let lay_out (block : Expect.block) output =
  let indented margin lines =
    let indent line = if line = "" then "\n" else margin ^ line ^ "\n" in
    String.concat "" (List.rev (List.rev_map indent lines))
  in
  match (Text.tidy output, block.delimiter) with
  | _ when block.kind = `Exact -> output
  | [], None -> ""
  | [], Some _ -> " "
  | [ line ], None -> line
  | [ line ], Some _ -> " " ^ line ^ " "
  | lines, None -> " \n" ^ indented " " lines ^ " "
  | lines, Some _ ->
    let margin = spaces (block.column + 2) in
    "\n" ^ indented margin lines ^ margin

let rec safe_delimiter delimiter text =
  if Text.contains text ~part:("{" ^ delimiter ^ "|") || Text.contains text ~part:("|" ^ delimiter ^ "}") then
    safe_delimiter (delimiter ^ "xxx") text
  else delimiter

let literal (block : Expect.block) text =
  match block.delimiter with
  | None -> "\"" ^ String.concat "\n" (List.map String.escaped (String.split_on_char '\n' text)) ^ "\""
  | Some delimiter ->
    let delimiter = safe_delimiter delimiter text in
    "{" ^ delimiter ^ "|" ^ text ^ "|" ^ delimiter ^ "}"

let name (block : Expect.block) =
  match block.kind with
  | `Expect | `Unreachable | `Trailing _ -> "%expect"
  | `Exact -> "%expect_exact"
  | `If_reached -> "%expect.if_reached"
  | `Raises | `Returns -> "@@expect.uncaught_exn"

(* A block that is written as a quoted extension. *)
let shorthand (block : Expect.block) text =
  let delimiter = safe_delimiter (Option.value block.delimiter ~default:"") text in
  let gap = if delimiter = "" then "" else " " in
  "{" ^ name block ^ gap ^ delimiter ^ "|" ^ text ^ "|" ^ delimiter ^ "}"

let char_at source offset = if 0 <= offset && offset < String.length source then Some source.[offset] else None

let expect ~source (block : Expect.block) output =
  let text = lay_out block output in
  let whole = "[" ^ name block ^ " " ^ literal block text ^ "]" in
  let inserted = { span = block.span; text = "\n" ^ spaces block.column ^ whole } in
  match (block.kind, block.literal) with
  | `Trailing body_end, _ -> [ { span = (body_end, body_end); text = ";" }; inserted ]
  | `Returns, _ -> [ inserted ]
  | `Raises, _ | _, None -> [ { span = block.span; text = whole } ]
  | _, Some (start, _) when start <= fst block.span && char_at source (fst block.span) = Some '{' ->
    [ { span = block.span; text = shorthand block text } ]
  | _, Some span -> [ { span; text = literal block text } ]

let unreached ~source (block : Expect.block) =
  let start, stop = block.span in
  match block.kind with
  | `If_reached | `Unreachable | `Trailing _ | `Returns -> []
  | `Expect | `Exact -> [ { span = block.span; text = "[%expect.unreachable]" } ]
  | `Raises ->
    let ends_line = Option.value (char_at source stop) ~default:'\n' = '\n' in
    let removal = { span = block.span; text = "" } in
    if ends_line && char_at source (start - 1) = Some '\n' then [ { span = (start - 1, start); text = "" }; removal ]
    else [ removal ]

let fits ~source (block : Expect.block) =
  let start, stop = block.span in
  0 <= start
  && start <= stop
  && stop <= String.length source
  && (start = stop || Text.contains (String.sub source start (stop - start)) ~part:"expect")

let apply ~source edits =
  let result = Buffer.create (String.length source) in
  let add copied { span = start, stop; text } =
    Buffer.add_substring result source copied (max 0 (start - copied));
    Buffer.add_string result text;
    max copied stop
  in
  let copied = List.fold_left add 0 (List.stable_sort (fun a b -> compare a.span b.span) edits) in
  Buffer.add_substring result source copied (String.length source - copied);
  Buffer.contents result
