let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let ints l = "[" ^ String.concat ";" (List.map string_of_int l) ^ "]"

let () =
  let long = List.init 200_000 Fun.id in
  show "long" (fun () ->
    ints (List.map List.length [ List.map succ long; long @ long; List.concat [ long; long ]; List.map2 ( + ) long long; List.sort compare long ]))
