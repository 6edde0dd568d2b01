(** Makes graft the driver of dune's [(pps ...)]. *)

val main : unit -> unit
(** Runs graft, from [PATH], with this program's arguments. The ppxlib rewriters
    that dune has linked into this program are the last pass of its chain. *)
