module Host = Ppx_graft_test_runtime.Host

let config (test : Host.test) : (module Inline_test_config.S) =
  (module struct
    let pre_test_hook = test.hook
  end)

let call (run : _ Ppx_inline_test_lib.test_function_args) ({ site; name; _ } as test : Host.test) =
  run ~config:(config test) ~descr:name ~tags:site.tags ~filename:site.file ~line_number:site.line
    ~start_pos:(fst site.columns) ~end_pos:(snd site.columns)

module Block = Ppx_expect_runtime.Make_test_block (Expect_test_config)

(* To ppx_expect, this is a test with no expectation that prints nothing and returns, since the body takes all
   the output. An exception that escapes the body is raised again in a plain test, to be counted as a failure. *)
let expect_test ({ site; name; _ } as test : Host.test) body =
  let start_pos, end_pos = site.columns in
  let location : Ppx_expect_runtime.Compact_loc.t = { start_bol = 0; start_pos; end_pos } in
  let id = Ppx_expect_runtime.Expectation_id.of_int_exn in
  let take = Block.read_test_output_no_backtrace_check in
  let escaped = ref None in
  Block.run_suite ~filename_rel_to_project_root:site.file ~line_number:site.line ~location ~trailing_loc:location
    ~body_loc:location ~formatting_flexibility:Exactly_formatted ~expected_exn:None ~trailing_test_id:(id 0)
    ~exn_test_id:(id 1) ~description:(Some (Lazy.force name)) ~tags:site.tags ~inline_test_config:(config test)
    ~expectations:[] (fun () ->
      (try body take with e -> escaped := Some e);
      ignore (take ()));
  Option.iter (fun e -> call Ppx_inline_test_lib.test test (fun () -> raise e)) !escaped

let enter ~library ~file =
  Ppx_inline_test_lib.set_lib_and_partition library (Filename.basename file);
  Ppx_expect_runtime.Current_file.set ~filename_rel_to_project_root:file

let leave ~library =
  Ppx_expect_runtime.Current_file.unset ();
  Ppx_inline_test_lib.unset_lib library

(* The last evaluator to be added runs last, so ppx_expect's own does not replace the corrections. *)
let finish write_corrections =
  Ppx_inline_test_lib.add_evaluator ~f:(fun () -> if write_corrections () = 0 then Success else Failure);
  Ppx_inline_test_lib.exit ()

let () =
  Ppx_graft_test_runtime.set_host
    {
      enter;
      leave;
      test = call Ppx_inline_test_lib.test;
      group = call Ppx_inline_test_lib.test_module;
      expect_test;
      print_exn = (fun e -> [ Base.Exn.to_string e ]);
      finish;
    }
