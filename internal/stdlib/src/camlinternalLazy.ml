exception Undefined

type state = Forced | Waiting | Forcing

(* The layout of a lazy value. Once it is Forced, [thunk] is the result instead. *)
type 'a cell = { mutable state : state; mutable thunk : unit -> 'a }

external cell : 'a lazy_t -> 'a cell = "%identity"
type 'a thunk = unit -> 'a

external as_thunk : 'a -> 'a thunk = "%identity"

let[@inline never] force l =
  let c = cell l in
  if c.state = Forcing then raise Undefined;
  c.state <- Forcing;
  match c.thunk () with
  | result -> c.thunk <- as_thunk result; c.state <- Forced; result
  | exception e -> c.thunk <- (fun () -> raise e); c.state <- Waiting; raise e
