(** Reads expressions, with the usual precedence. *)

val read : string -> Expr.t Outcome.t
