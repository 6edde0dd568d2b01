let f c x = (if c then 0 else 1) + x

let g = function
  | [] -> "none"
  | x :: _ ->
    let y = x + 1 in
    string_of_int
      y

let () = print_endline (string_of_int (f true 1) ^ g [])
