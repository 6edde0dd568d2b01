(* kind: buffer *)
(* Writes JSON into a Buffer, and reads its strings back. *)

let seed = ref 1
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 6) mod n

type json = Null | Int of int | Text of string | List of json list | Object of (string * json) list

let rec make depth =
  match if depth = 0 then random 3 else 3 + random 2 with
  | 0 -> Null
  | 1 -> Int (random 100000)
  | 2 -> Text (String.init (random 30) (fun _ -> "abcdefg \"\n".[random 10]))
  | 3 -> List (List.init 5 (fun _ -> make (depth - 1)))
  | _ -> Object (List.init 4 (fun i -> (Printf.sprintf "key%d" i, make (depth - 1))))

let quote b s =
  Buffer.add_char b '"';
  String.iter (function '"' -> Buffer.add_string b "\\\"" | '\n' -> Buffer.add_string b "\\n" | c -> Buffer.add_char b c) s;
  Buffer.add_char b '"'

let between b left right f items =
  Buffer.add_char b left;
  List.iteri (fun i x -> if i > 0 then Buffer.add_string b ", "; f x) items;
  Buffer.add_char b right

let rec write b = function
  | Null -> Buffer.add_string b "null"
  | Int n -> Buffer.add_string b (string_of_int n)
  | Text s -> quote b s
  | List items -> between b '[' ']' (write b) items
  | Object fields -> between b '{' '}' (fun (key, v) -> Printf.bprintf b "%a: %a" quote key write v) fields

let quoted_bytes s =
  let b = Buffer.create 16 in
  let rec go inside i =
    if i < String.length s then
      match s.[i] with
      | '"' -> go (not inside) (i + 1)
      | '\\' -> Buffer.add_char b s.[i + 1]; go inside (i + 2)
      | c -> if inside then Buffer.add_char b c; go inside (i + 1)
  in
  go false 0;
  Buffer.length b

let rounds = 1000

let () =
  let document = make 5 and sum = ref 0 in
  for _ = 1 to rounds do
    let b = Buffer.create 16 in
    write b document;
    sum := !sum + Buffer.length b + quoted_bytes (Buffer.contents b)
  done;
  Printf.printf "%d\n" !sum
