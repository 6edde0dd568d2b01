(** A copy of this process that waits for its arguments. Most of the time that a
    driver takes on a file goes into starting it, and the copy has that behind it.

    graft's side, with the protocol, is in [driver/internal/process/standby.go]. *)

val fork : (unit -> unit) -> string list
(** [fork main] makes the copy, and returns the flags that hand it over to graft,
    which this process must then become. If graft sends arguments, the copy runs
    [main] with those in [Sys.argv]. The list is empty if there can be no copy, as
    on Windows. *)
