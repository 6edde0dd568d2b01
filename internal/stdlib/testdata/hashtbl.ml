let show name f = print_endline (name ^ ": " ^ try f () with e -> "raises " ^ Printexc.to_string e)
let ints l = "[" ^ String.concat ";" (List.map string_of_int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ string_of_int n
let seed = ref 7
let rand n = seed := ((!seed * 1103515245) + 12345) land 0x3fffffff; (!seed lsr 8) mod n

module Tens = Hashtbl.Make (struct
  type t = int

  let equal a b = a / 10 = b / 10
  let hash a = a / 10
end)

let () =
  let open Hashtbl in
  let t = create 1 and tens = Tens.create 1 in
  let dump name t = show name (fun () -> ints (fold (fun k v l -> k :: v :: l) t [])) in
  for i = 1 to 240 do
    let key = rand 90 in
    (match rand 5 with
    | 0 -> remove t key; Tens.remove tens (key * 7)
    | 1 | 2 -> add t key i; Tens.add tens (key * 7) i
    | _ -> replace t key i; Tens.replace tens (key * 7) i);
    if i mod 40 = 0 then begin
      dump "table" t;
      show "tens" (fun () -> ints (List.of_seq (Tens.to_seq_keys tens)));
      show "find" (fun () -> opt (find_opt t 3) ^ ints (find_all t key) ^ string_of_int (find t 4));
      let s = stats t in
      show "stats" (fun () -> ints (s.num_bindings :: s.num_buckets :: s.max_bucket_length :: Array.to_list s.bucket_histogram))
    end
  done;
  let saved = copy t in
  filter_map_inplace (fun k v -> if k mod 3 = 0 then Some (-v) else None) t;
  dump "filtered" t; dump "copy" saved; dump "rebuilt" (rebuild saved); dump "of_seq" (of_seq (to_seq saved));
  clear saved; reset t;
  show "sizes" (fun () -> ints [ length t; (stats t).num_buckets; (stats saved).num_buckets ]);
  show "hash" (fun () ->
    ints [ hash 1; hash "abc"; hash 1.5; hash (-0.); hash nan; hash [ 1; 2 ]; hash (Some 'a', 3L, 4l); seeded_hash 3 (); hash (List.init 50 succ); String.hash "x" ]);
  let labelled = MoreLabels.Hashtbl.create 1 in
  MoreLabels.Hashtbl.add labelled ~data:2 ~key:1;
  dump "labels" labelled
