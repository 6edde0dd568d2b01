(* The part of the runner that runs expect tests. *)

(* Capturing output. Where descriptors cannot be redirected, channels trade places: a channel is a block whose
   second word tells which it is. *)

external read_word : out_channel -> int -> bytes -> int -> int -> unit = "caml_blit_bytes"
external write_word : bytes -> int -> out_channel -> int -> int -> unit = "caml_blit_bytes"

let exchange a b =
  let size = Sys.word_size / 8 in
  let of_a = Bytes.create size and of_b = Bytes.create size in
  read_word a size of_a 0 size;
  read_word b size of_b 0 size;
  write_word of_b 0 a size size;
  write_word of_a 0 b size size

let by_channels path =
  let append () = open_out_gen [ Stdlib.Open_wronly; Stdlib.Open_append; Stdlib.Open_binary ] 0 path in
  let out = append () and err = append () in
  let trade () = exchange stdout out; exchange stderr err in
  trade ();
  fun () ->
    trade ();
    close_out_noerr out;
    close_out_noerr err

let redirect = if Libc.works then Capture.by_descriptors else by_channels

(* Expect tests *)

(* What each block saw first. One that is reached again may see something else. *)
let first : (int, string list) Hashtbl.t = Hashtbl.create 16

(* Reports output that a block does not accept. Its corrections are for the text at [span]. *)
let check ~stamp ~span (block : Expect.block) message output =
  let { Expect.id; place; expected; _ } = block in
  let actual = Expect.lines block output in
  (match Hashtbl.find_opt first id with
   | None -> Hashtbl.add first id actual
   | Some earlier -> if earlier <> actual then List.iter (correct span stamp) [ earlier; actual ]);
  if not (Expect.accepts block output) then begin
    correct span stamp actual;
    fault place message (Text.diff (Expect.lines block expected) actual)
  end

let observe ~stamp (block : Expect.block) output =
  if block.Expect.kind = `Unreachable then fault block.Expect.place "reached this, which it should not." []
  else check ~stamp ~span:block.Expect.span block "printed something else (-expected +actual):" output

let check_reached (block : Expect.block) =
  let { Expect.id; kind; place; _ } = block in
  if (kind = `Expect || kind = `Exact) && not (Hashtbl.mem first id) then fault place "never reached this." []

let check_outcome ~stamp ~span config (test : Expect.test) outcome =
  let { Expect.blocks; trailing; ending } = test in
  let expects_exception = ending.Expect.kind = `Raises in
  match outcome with
  | Expect.Raised (e, rest) when not expects_exception -> raised ending.Expect.place e (Text.diff [] (Text.tidy rest))
  | Expect.Raised _ ->
    List.iter check_reached blocks;
    let _, text = Expect.last_block config test outcome in
    check ~stamp ~span:ending.Expect.span ending "raised something else (-expected +actual):" text
  | Expect.Returned rest ->
    List.iter check_reached blocks;
    check ~stamp ~span trailing "printed more after its last expectation:" rest;
    if expects_exception then fault ending.Expect.place "raised no exception." []

(* [span] is the whole test's. *)
let expect_test site name hook ~stamp ~span ~(run : (unit -> 'io) -> unit) ~sanitize ~issue test (body : unit -> 'io) =
  test_unit site name hook (fun () ->
      let config = { Expect.sanitize; issue; print_exn = Exn_text.candidates } in
      Capture.run redirect (fun take ->
          Expect.run config ~file:source ~take ~observe:(observe ~stamp) test ~run body
          |> check_outcome ~stamp ~span config test));
  show_reports ()
