module Expect_test_config_types = struct
  module Upon_unreleasable_issue = struct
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

module Expect_test_config = struct
  module IO = struct
    type 'a t = 'a

    let return value = value
  end

  let run (test : unit -> unit) = test ()
  let sanitize (output : string) = output
  let upon_unreleasable_issue : Expect_test_config_types.Upon_unreleasable_issue.t = `CR
end

module Inline_test_config = struct
  module type S = sig
    val pre_test_hook : unit -> unit
  end

  let pre_test_hook () = ()
end
