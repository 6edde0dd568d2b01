(** Redirection under js_of_ocaml, which has channels but no descriptors to duplicate. *)

val is_backend : bool
val redirect : Capture.redirect
