(** Corrections as changes to a source, in the layout of ppx_expect v0.17. *)

type t

(** The edits that make a block of a source expect some output. *)
val expect : source:string -> Expect.block -> string -> t list

(** The edits for a block that was never reached; none if that is allowed. *)
val unreached : source:string -> Expect.block -> t list

val apply : source:string -> t list -> string

(** Whether the source has a block where the program says. *)
val fits : source:string -> Expect.block -> bool
