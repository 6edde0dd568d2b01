(** Running the body of an expect test, and matching what it prints. *)

(** A place where output is expected. Offsets count bytes of the source. *)
type block = {
  id : int;  (** unique in the file *)
  kind :
    [ `Expect
    | `Exact
    | `If_reached
    | `Unreachable
    | `Trailing of int  (** what follows the last block of a test, whose body ends at this offset *)
    | `Raises  (** [[@@expect.uncaught_exn]] *)
    | `Returns  (** the lack of that attribute *) ];
  place : string;  (** as the compiler prints a location *)
  span : int * int;  (** empty for a block that is not written *)
  column : int;  (** where it starts, or would *)
  literal : (int * int) option;  (** the span of its string *)
  delimiter : string option;  (** of a quoted string; [None] for an ordinary one *)
  expected : string;
}

(** The blocks of one test. *)
type test = { blocks : block list; trailing : block; ending : block  (** [`Raises] or [`Returns] *) }

type config = {
  sanitize : string -> string;
  issue : Defaults.Expect_test_config_types.Upon_unreleasable_issue.t;
  print_exn : exn -> string list;  (** as {!Exn_text.candidates} *)
}

(** What starts a comment that a correction holds. *)
val comment_prefix : config -> string

(** The part of a text that matters to a block. *)
val lines : block -> string -> string list

val accepts : block -> string -> bool

(** How a test ended, with the output after its last block. *)
type outcome = Returned of string | Raised of exn * string

(** [run config ~file ~take ~observe test ~run body] gives [body] to [run], which is [Expect_test_config]'s. It calls
    [observe] with each block that is reached, and the output that [take] gives there. *)
val run :
  config ->
  file:string ->
  take:(unit -> string) ->
  observe:(block -> string -> unit) ->
  test ->
  run:((unit -> 'io) -> unit) ->
  (unit -> 'io) ->
  outcome

(** The block that an outcome reaches, and its text. *)
val last_block : config -> test -> outcome -> block * string

val is_running : unit -> bool

(** What a block with this [id] does. *)
val reach : int -> unit

(** What [[%expect.output]] does. *)
val output : unit -> string
