(** Exceptions as [[@@expect.uncaught_exn]] holds them, which is as S-expressions. *)

(** The texts that ppx_expect may have written for an exception, the likeliest first. There are two if a
    registered printer knows the exception, since that may or may not be Sexplib's. *)
val candidates : exn -> string list
