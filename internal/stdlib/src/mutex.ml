type t = { mutable held : bool }

let create () = { held = false }
let try_lock m = (not m.held) && (m.held <- true; true)
let lock m = if not (try_lock m) then raise (Sys_error "Mutex.lock: Resource deadlock avoided")
let unlock m = if m.held then m.held <- false else raise (Sys_error "Mutex.unlock: Operation not permitted")
let protect m f = lock m; Fun.protect ~finally:(fun () -> unlock m) f
