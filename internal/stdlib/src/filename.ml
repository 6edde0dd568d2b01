let current_dir_name = "."
let parent_dir_name = ".."
let dir_sep = if Sys.win32 then "\\" else "/"
let null = if Sys.win32 then "NUL" else "/dev/null"
let is_sep c = c = '/' || (Sys.win32 && (c = '\\' || c = ':'))
let has_drive path = Sys.win32 && String.length path > 1 && path.[1] = ':'
let concat dir name = if dir = "" || is_sep dir.[String.length dir - 1] then dir ^ name else dir ^ dir_sep ^ name
let is_relative path = path = "" || not (is_sep path.[0] || has_drive path)

let is_implicit path =
  let under dir = String.starts_with ~prefix:dir path && String.length path > String.length dir && is_sep path.[String.length dir] in
  is_relative path && not (under "." || under "..")

let check_suffix path suffix =
  let fold s = if Sys.win32 then String.lowercase_ascii s else s in
  String.ends_with ~suffix:(fold suffix) (fold path)

let without n path = String.sub path 0 (String.length path - n)
let chop_suffix_opt ~suffix path = if check_suffix path suffix then Some (without (String.length suffix) path) else None
let chop_suffix path suffix = match chop_suffix_opt ~suffix path with Some s -> s | None -> invalid_arg "Filename.chop_suffix"

(* Where the run of characters that satisfy [p] and end at [stop] starts. *)
let rec back p path stop = if stop > 0 && p path.[stop - 1] then back p path (stop - 1) else stop
let in_name c = not (is_sep c)

let extension path =
  let size = String.length path in
  let after_dot = back (fun c -> in_name c && c <> '.') path size in
  let before_dots = back (( = ) '.') path after_dot in
  if before_dots = after_dot || before_dots = 0 || is_sep path.[before_dots - 1] then ""
  else String.sub path (after_dot - 1) (size - after_dot + 1)

let remove_extension path = without (String.length (extension path)) path
let chop_extension path = if extension path = "" then invalid_arg "Filename.chop_extension" else remove_extension path

let last_name path f =
  let stop = back is_sep path (String.length path) in
  if path = "" then "." else if stop = 0 then String.sub path 0 1 else f (back in_name path stop) stop

let basename path = last_name path (fun start stop -> String.sub path start (stop - start))

let dirname path =
  let root = if has_drive path then 3 else 1 in
  last_name path (fun start _ -> if start = 0 then "." else String.sub path 0 (max (min root start) (back is_sep path start)))

let quote s =
  if Sys.win32 then
    (* Backslashes are doubled only before a quotation mark. *)
    let piece p = p ^ String.make (String.length p - back (( = ) '\\') p (String.length p)) '\\' in
    "\"" ^ String.concat "\\\"" (List.map piece (String.split_on_char '"' s)) ^ "\""
  else "'" ^ String.concat "'\\''" (String.split_on_char '\'' s) ^ "'"

(* cmd.exe reads a line before the program does, and cannot take every file name. *)
let quote_argument s =
  let escape c = (if String.contains "()!^%\"<>&|" c then "^" else "") ^ String.make 1 c in
  if Sys.win32 then String.fold_left (fun text c -> text ^ escape c) "" (quote s) else quote s

let quote_file path =
  if not Sys.win32 then quote path
  else if String.exists (String.contains "\"%") path then failwith ("Filename.quote_command: bad file name " ^ path)
  else "\"" ^ String.map (fun c -> if c = '/' then '\\' else c) path ^ "\""

let quote_command program ?stdin ?stdout ?stderr args =
  let redirect operator = function None -> "" | Some path -> operator ^ quote_file path in
  let line =
    String.concat " " (quote_file program :: List.map quote_argument args)
    ^ redirect " <" stdin ^ redirect " >" stdout
    ^ if stderr <> None && stderr = stdout then " 2>&1" else redirect " 2>" stderr
  in
  if Sys.win32 then "\"" ^ line ^ "\"" else line

external random_seed : unit -> int array = "caml_sys_random_seed"
external hash_param : int -> int -> int -> 'a -> int = "caml_hash"
external format_int : string -> int -> string = "caml_format_int"

let temp = ref (try Sys.getenv (if Sys.win32 then "TEMP" else "TMPDIR") with Not_found -> if Sys.win32 then "." else "/tmp")
let get_temp_dir_name () = !temp
let set_temp_dir_name dir = temp := dir

let rec fresh tries dir prefix suffix create =
  let path = concat dir (prefix ^ format_int "%06x" (hash_param 10 100 0 (random_seed ()) land 0xffffff) ^ suffix) in
  try (path, create path) with Sys_error _ when tries > 0 -> fresh (tries - 1) dir prefix suffix create

let open_temp_file ?(mode = [ Open_text ]) ?(perms = 0o600) ?(temp_dir = !temp) prefix suffix =
  fresh 20 temp_dir prefix suffix (open_out_gen (Open_wronly :: Open_creat :: Open_excl :: mode) perms)

let temp_file ?temp_dir prefix suffix = let path, oc = open_temp_file ?temp_dir prefix suffix in close_out oc; path
let temp_dir ?(temp_dir = !temp) ?(perms = 0o700) prefix suffix = fst (fresh 20 temp_dir prefix suffix (fun path -> Sys.mkdir path perms))
