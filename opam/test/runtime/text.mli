(** Comparing and showing output. *)

val starts_with : string -> prefix:string -> bool
val contains : string -> part:string -> bool

(** The lines of a text as [[%expect]] compares them: with no blank ones at either end, no space after them, and
    no common indentation. Indentation is the spaces that start a line; other white space there is dropped. *)
val tidy : string -> string list

(** [diff expected actual] marks each line with a space, [-] or [+]. *)
val diff : string list -> string list -> string list
