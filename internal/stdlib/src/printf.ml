open CamlinternalFormat

let to_channel = plain output_string flush call call_with
let to_buffer = plain Buffer.add_string ignore call call_with

let to_string =
  plain Buffer.add_string ignore
    (fun b f -> Buffer.add_string b (result f))
    (fun b f x -> Buffer.add_string b (result_with f x))

let kfprintf k oc format = print to_channel k oc format
let fprintf oc format = kfprintf ignore oc format
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format
let kbprintf k b format = print to_buffer k b format
let bprintf b format = kbprintf ignore b format
let fresh () = Buffer.create 64
let ksprintf k format = print_fresh to_string (fun b -> k (Buffer.contents b)) fresh format
let sprintf format = print_fresh to_string Buffer.contents fresh format
let kprintf = ksprintf
let ikfprintf = discard
let ikbprintf = discard
let ifprintf out format = discard ignore out format
let ibprintf = ifprintf
