(** Reports the results, writes the corrections and ends the runner. *)
val exit : unit -> unit
