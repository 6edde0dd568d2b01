external id : 'a -> 'a = "%identity"

exception Finally_raised of exn

let const x _ = x
let compose f g x = f (g x)
let flip f x y = f y x
let negate p x = not (p x)

let protect ~finally work =
  (* Once a program names Printexc, that prints uncaught exceptions, and it shows what is in this one. *)
  ignore Printexc.to_string;
  let finish () = try finally () with e -> raise (Finally_raised e) in
  match work () with result -> finish (); result | exception e -> finish (); raise e
