(** The host that chooses and reports tests as ppx_inline_test does. *)
val host : Options.t -> Host.t
