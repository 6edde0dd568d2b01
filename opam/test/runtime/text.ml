let is_at text start part =
  let rec from i = i = String.length part || (text.[start + i] = part.[i] && from (i + 1)) in
  start + String.length part <= String.length text && from 0

let starts_with text ~prefix = is_at text 0 prefix

let contains text ~part =
  let rec from start = start <= String.length text && (is_at text start part || from (start + 1)) in
  from 0

let is_space c = c = ' ' || ('\t' <= c && c <= '\r')

(* The indentation of a line, and the rest without the white space around it. *)
let split_line line =
  let rec skip test i = if i < String.length line && test line.[i] then skip test (i + 1) else i in
  let first = skip is_space 0 in
  let rec last i = if i > first && is_space line.[i - 1] then last (i - 1) else i in
  (skip (fun c -> c = ' ') 0, String.sub line first (last (String.length line) - first))

let rec skip_blank = function
  | (_, "") :: rest -> skip_blank rest
  | lines -> lines

let tidy text =
  let backward = skip_blank (List.rev_map split_line (String.split_on_char '\n' text)) in
  let lines = skip_blank (List.rev backward) in
  let narrower margin (indent, words) = if words = "" then margin else min margin indent in
  let margin = List.fold_left narrower max_int lines in
  let shift (indent, words) = if words = "" then "" else String.make (indent - margin) ' ' ^ words in
  List.rev (List.rev_map shift lines)

let diff (expected : string list) actual =
  let mark sign lines rest = List.fold_left (fun rest line -> (sign ^ line) :: rest) rest lines in
  let rec common same a b =
    match (a, b) with
    | x :: a, y :: b when x = y -> common (x :: same) a b
    | _ -> (same, a, b)
  in
  let before, expected, actual = common [] expected actual in
  let after, expected, actual = common [] (List.rev expected) (List.rev actual) in
  mark " " before (mark "-" expected (mark "+" actual (mark " " (List.rev after) [])))
