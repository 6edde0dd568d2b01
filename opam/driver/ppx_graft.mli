(** The driver that dune links for [(pps ppx_graft.NAME ...)]. It only notes
    which libraries are linked, and leaves the rest to [graft ppx-driver]. *)

val add : string -> unit
(** Puts the pass of this name in the chain. Each library calls it as it starts. *)

val found : string -> string -> unit
(** [found package version] says that users' code gets a runtime library from
    this package. Passes see the version in the cookie [graft.version.PACKAGE]. *)

val look_up : string -> unit
(** Sets the same cookie for a package that was installed after this one. Users
    must list its library themselves, but the code still has to fit its version. *)

val run : string list -> unit
(** Becomes graft, which gets these flags besides the passes and the program's
    own arguments. It does not return. *)

val main : unit -> unit
(** [run []]. *)
