let fixed = lazy (Random.State.make [| 100; 200; 300 |])

let with_fixed test =
  let generator = Random.get_state () in
  Random.set_state (Lazy.force fixed);
  Fun.protect test ~finally:(fun () -> Random.set_state generator)
