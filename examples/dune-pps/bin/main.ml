let compare_int = Int.compare

(* show comes from graft, and compare from ppx_compare. *)
type version = { major : int; minor : int }
[@@deriving show { with_path = false }, compare]

let () =
  [ { major = 5; minor = 3 }; { major = 4; minor = 14 } ]
  |> List.sort compare_version
  |> List.iteri (fun i v -> print_endline [%string "%{i#Int}: %{show_version v}"])
