(** Linking this library hands the choosing, running and capturing of tests to the runtime libraries of
    ppx_inline_test and ppx_expect v0.17. So helpers that ask those for a test's output work, [Base.Random] is seeded
    for each test, and the tests in functors that the original rewriters have compiled run where they are applied.
    Expectations are still matched and corrected by [Ppx_graft_test_runtime]. *)
