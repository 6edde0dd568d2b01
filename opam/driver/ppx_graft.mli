(** The driver that dune links for [(pps ppx_graft.NAME ...)]. It only notes
    which libraries are linked, and leaves the rest to [graft ppx-driver]. *)

val add : string -> unit
(** Puts the pass of this name in the chain. Each library calls it as it starts. *)

val run : string list -> unit
(** Becomes graft, which gets these flags besides the passes and the program's
    own arguments. It does not return. *)

val main : unit -> unit
(** [run []]. *)
