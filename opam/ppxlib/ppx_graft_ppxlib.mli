(** The driver for a [(pps ...)] that has both graft's passes and ppxlib's
    rewriters. *)

val main : unit -> unit
(** Runs graft, which runs this program again as one pass of its chain. That
    second run is ppxlib's driver. *)
