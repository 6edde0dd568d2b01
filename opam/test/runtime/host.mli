(** What chooses, runs and counts the tests of a runner. *)

type test = {
  site : Site.t;
  name : string Lazy.t;
  hook : unit -> unit;  (** runs first *)
}

type t = {
  enter : library:string -> file:string -> unit;  (** the top level of a file starts to run *)
  leave : library:string -> unit;
  test : test -> (unit -> bool) -> unit;
  group : test -> (unit -> unit) -> unit;
  expect_test : test -> ((unit -> string) -> unit) -> unit;  (** gives the body a way to take its output *)
  print_exn : exn -> string list;  (** as {!Exn_text.candidates} *)
  finish : (unit -> int) -> unit;  (** ends the program, given what writes the corrections and returns a status *)
}
