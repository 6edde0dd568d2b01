(* kind: higher-order *)
(* List and Seq pipelines. *)

let compose fs = List.fold_left (fun f g x -> g (f x)) Fun.id fs
let rounds = 4000

let () =
  let sum = ref 0 in
  for i = 1 to rounds do
    let scramble = compose [ ( + ) i; (fun x -> x * 3); (fun x -> x lxor 0x55) ] in
    let listed =
      List.init 1000 scramble
      |> List.filter (fun x -> x land 3 <> 0)
      |> List.concat_map (fun x -> [ x; x / 2 ])
      |> List.mapi (fun k x -> (k, x))
      |> List.filter_map (fun (k, x) -> if k mod 3 = 0 then None else Some (k + x))
      |> List.fold_left ( + ) 0
    in
    let streamed =
      Seq.ints i |> Seq.map scramble |> Seq.filter (fun x -> x land 1 = 0) |> Seq.take 1000
      |> Seq.flat_map (fun x -> Seq.init 2 (( * ) x))
      |> Seq.fold_left ( lxor ) 0
    in
    sum := (!sum + listed + streamed) land 0xffffffff
  done;
  Printf.printf "%d\n" !sum
