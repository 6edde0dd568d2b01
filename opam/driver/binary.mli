(** What the package's build knows of graft's executable. *)

val built : string
(** Its absolute path under [_build]. *)

val installed : string
(** ["=LENGTH:FOLDER"] and padding, once [dune install] has copied this library.
    Until then it starts with another character. *)

val digest : string
(** That of its contents. Since this is linked into each driver, a new graft
    makes a new driver, and dune then preprocesses each file again. *)
