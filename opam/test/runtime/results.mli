(** What the blocks of expect tests saw, and the corrected sources that follow from it. *)

(** Runs an expect test, and notes what each of its blocks sees. *)
val record :
  Expect.config ->
  file:string ->
  take:(unit -> string) ->
  Expect.test ->
  run:((unit -> 'io) -> unit) ->
  (unit -> 'io) ->
  unit

(** Writes [FILE.corrected] for each source whose expectations are wrong, or does what the options ask instead.
    The result is an exit status. *)
val write : Options.t -> int
