(** The driver for a [(pps ...)] that has both graft's passes and ppxlib's
    rewriters. *)

val main : unit -> unit
(** Runs graft, which runs this program as one pass of its chain: a copy that
    was forked for that, or else a new process. That second run is ppxlib's driver. *)
