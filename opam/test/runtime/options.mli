(** The command line of a runner: [PROGRAM inline-test-runner LIBRARY FLAG…]. *)

(** The argument of [-only-test]. *)
type location = { suffix : string; at_line : int option; mutable matched : bool }

type t = private {
  library : string;
  start_folder : string;
  mutable list_partitions : [ `No | `To_stdout | `To_file of string ];
  mutable partition : string option;
  mutable locations : location list;
  mutable matching : string list;
  mutable required_tags : string list;
  mutable dropped_tags : string list;
  mutable list_names : bool;
  mutable verbose : bool;
  mutable stop_on_error : bool;
  mutable strict : bool;
  mutable show_counts : bool;
  mutable log : bool;
  mutable in_place : bool;
  mutable diff_command : string option;
  mutable source_tree_root : string option;
}

(** This program's options, or [None] if it is not run as a runner. Bad ones end the program. *)
val current : t option

(** Where to find a source, given the name that it was compiled under. *)
val source_path : t -> string -> string
