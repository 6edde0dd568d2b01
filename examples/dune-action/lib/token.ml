open Outcome

type t = Number of int | Name of string | Symbol of char
[@@deriving show { with_path = false }, eq]

let is_digit c = '0' <= c && c <= '9'
let is_letter c = 'a' <= c && c <= 'z'

let scan text =
  let length = String.length text in
  let rec past keep i = if i < length && keep text.[i] then past keep (i + 1) else i in
  let rec from i =
    if i = length then Ok []
    else
      match text.[i] with
      | ' ' -> from (i + 1)
      | ('+' | '-' | '*' | '/' | '(' | ')') as c -> cons (Symbol c) (i + 1)
      | c when is_digit c -> (
          let j = past is_digit i in
          match int_of_string_opt (String.sub text i (j - i)) with
          | Some n -> cons (Number n) j
          | None -> Error [%string "the number at column %{i#Int} is too large"])
      | c when is_letter c ->
          let j = past is_letter i in
          cons (Name (String.sub text i (j - i))) j
      | _ -> Error [%string "unexpected character at column %{i#Int}"]
  and cons token i =
    let%map rest = from i in
    token :: rest
  in
  from 0
