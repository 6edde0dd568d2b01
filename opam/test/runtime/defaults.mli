(** The configuration of the tests that have none of their own in scope. These are not compilation
    units, which would clash with those of ppx_expect and ppx_inline_test. *)

module Expect_test_config_types : sig
  module Upon_unreleasable_issue : sig
    type t = [ `CR | `Warning_for_collector_testing ]
  end

  module type S = sig
    module IO : sig
      type 'a t

      val return : 'a -> 'a t
    end

    val run : (unit -> unit IO.t) -> unit
    val sanitize : string -> string
    val upon_unreleasable_issue : Upon_unreleasable_issue.t
  end
end

module Expect_test_config : Expect_test_config_types.S with type 'a IO.t = 'a

module Inline_test_config : sig
  module type S = sig
    val pre_test_hook : unit -> unit
  end

  include S
end
