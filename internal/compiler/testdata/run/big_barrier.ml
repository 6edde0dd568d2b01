(* Each way to store a young value in an old block. *)
type cell = { mutable text : string; mutable next : cell option }
type inline = Slot of { mutable held : int list }
let size = 500_000
let checksum a = Array.fold_left (fun n r -> ((n * 31) + !r) land 0xffffffff) 0 a
let () =
  let old = Array.make size (ref 1) in
  Gc.minor ();
  for i = 0 to (4 * size) - 1 do old.(i * 7919 mod size) <- ref i done;
  Printf.printf "set %d\n" (checksum old);
  for i = 0 to 9_999 do Array.blit (Array.init 20 (fun j -> ref (i + j))) 0 old (i * 49) 20 done;
  Printf.printf "blit %d\n" (checksum old);
  for i = 0 to 999 do
    old.(i) <- ref i; Array.blit old 0 old 1 2000; Array.fill old (size - 400 - (i * 300)) 400 (ref i)
  done;
  Printf.printf "overlap and fill %d\n" (checksum old);
  old.(5) <- ref 55;
  let copies = [ Array.copy old; Array.sub old 1 1000; Array.append old [| ref 7 |]; Array.concat [ [| ref 8 |]; old ] ] in
  old.(5) <- ref 0;
  Gc.minor ();
  List.iter (fun a -> Printf.printf "copy %d\n" (checksum a)) copies;
  let cells = Array.init 1000 (fun _ -> { text = ""; next = None }) and slot = Slot { held = [] } in
  let delayed = Array.init 100_000 (fun i -> lazy (ref i)) and same = ref (ref 0) and queue = Queue.create () in
  Gc.full_major ();
  for i = 0 to 999_999 do
    let c = cells.(i mod 1000) and (Slot s) = slot in
    c.text <- string_of_int i; c.next <- Some { text = c.text ^ "!"; next = None };
    s.held <- [ i ]; same := ref i;
    Queue.add (ref i) queue;
    if i land 1 = 0 then ignore (Queue.pop queue);
    ignore (Lazy.force delayed.(i / 10))
  done;
  Gc.minor ();
  let (Slot s) = slot in
  Printf.printf "fields %s %s %d %d\n" cells.(3).text (Option.get cells.(999).next).text (List.hd s.held) !(!same);
  Printf.printf "lazy %d queue %d\n" (checksum (Array.map Lazy.force delayed)) (checksum (Array.of_seq (Queue.to_seq queue)))
