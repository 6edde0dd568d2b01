external am_testing : unit -> bool = "Base_am_testing"

(* The call makes the linker take the C definition. *)
let exit () =
  ignore (am_testing ());
  Ppx_graft_test_runtime.exit ()
