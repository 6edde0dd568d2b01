external dup : int -> int = "ppx_graft_test_dup"
external dup2 : int -> int -> int = "ppx_graft_test_dup2"
external flush_streams : unit -> unit = "ppx_graft_test_flush"
