(* An old value leaves a weak array in the end, even if nothing more is promoted. *)
let table = Weak.create 1
let[@inline never] fill () =
  let value = Bytes.make (Sys.opaque_identity 10) 'a' in
  Weak.set table 0 (Some value);
  Gc.minor ();
  ignore (Sys.opaque_identity value)

let () =
  fill ();
  let rounds = ref 0 in
  while Weak.check table 0 && !rounds < 2_000_000 do
    incr rounds;
    ignore (Sys.opaque_identity (Array.make 300 0))
  done;
  print_endline (if Weak.check table 0 then "still there" else "gone")
