(** What the code of the pass [test] calls. In a program that is not run as
    [PROGRAM inline-test-runner LIBRARY], no test runs. *)

module Defaults = Defaults
module Expect = Expect
module Host = Host
module Site = Site

(** These two stand at the ends of each file. *)

val enter : library:string -> file:string -> unit
val leave : library:string -> unit

(** A test takes its site, its name, [Inline_test_config.pre_test_hook] and its body. *)

val test : Site.t -> string Lazy.t -> (unit -> unit) -> (unit -> bool) -> unit
val test_unit : Site.t -> string Lazy.t -> (unit -> unit) -> (unit -> unit) -> unit
val group : Site.t -> string Lazy.t -> (unit -> unit) -> (unit -> unit) -> unit

(** The labelled arguments come from [Expect_test_config]. *)
val expect_test :
  Site.t ->
  string Lazy.t ->
  (unit -> unit) ->
  run:((unit -> 'io) -> unit) ->
  sanitize:(string -> string) ->
  issue:Defaults.Expect_test_config_types.Upon_unreleasable_issue.t ->
  Expect.test ->
  (unit -> 'io) ->
  unit

(** Gives the tests that follow to another host. *)
val set_host : Host.t -> unit

(** Reports the results, writes the corrections and ends the runner. *)
val exit : unit -> unit
