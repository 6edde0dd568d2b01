type id = int

let self () = 0
let self_index () = 0
let is_main_domain () = true
let recommended_domain_count () = 1
let cpu_relax () = ()

module DLS = struct
  type 'a key = { init : unit -> 'a; mutable value : 'a option }

  let new_key ?split_from_parent:_ init = { init; value = None }
  let set key v = key.value <- Some v
  let get key = match key.value with Some v -> v | None -> let v = key.init () in set key v; v
end
