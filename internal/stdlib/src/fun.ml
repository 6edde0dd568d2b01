external id : 'a -> 'a = "%identity"

exception Finally_raised of exn

let describe = function
  | Finally_raised inner -> Some ("Fun.Finally_raised: " ^ Printexc.to_string inner)
  | _ -> None

let () = Printexc.register_printer describe

let const x _ = x
let compose f g x = f (g x)
let flip f x y = f y x
let negate p x = not (p x)

let protect ~finally work =
  let finish () = try finally () with e -> raise (Finally_raised e) in
  match work () with result -> finish (); result | exception e -> finish (); raise e
