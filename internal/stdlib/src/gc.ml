type stat = {
  minor_words : float; promoted_words : float; major_words : float; minor_collections : int; major_collections : int;
  heap_words : int; heap_chunks : int; live_words : int; live_blocks : int; free_words : int; free_blocks : int;
  largest_free : int; fragments : int; compactions : int; top_heap_words : int; stack_size : int;
  forced_major_collections : int;
}

type control = {
  minor_heap_size : int; major_heap_increment : int; space_overhead : int; verbose : int; max_overhead : int;
  stack_limit : int; allocation_policy : int; window_size : int; custom_major_ratio : int; custom_minor_ratio : int;
  custom_minor_max_size : int;
}

type counter = Minor_words | Promoted_words | Major_words | Minor_collections | Major_collections | Heap_words

external minor : unit -> unit = "caml_gc_minor"
external major : unit -> unit = "caml_gc_major"
external count : counter -> int = "caml_gc_counter"

let forced = ref 0
let full_major () = incr forced; major ()
let compact = full_major
let major_slice _ = minor (); 0
let minor_words () = float (count Minor_words)
let counters () = (minor_words (), float (count Promoted_words), float (count Major_words))
let allocated_bytes () = let minor, promoted, major = counters () in 8. *. (minor +. major -. promoted)

(* The collector copies, so its heap has no holes. *)
let quick_stat () =
  let minor_words, promoted_words, major_words = counters () and heap_words = count Heap_words in
  { minor_words; promoted_words; major_words; heap_words; live_words = heap_words; top_heap_words = heap_words;
    minor_collections = count Minor_collections; major_collections = count Major_collections;
    forced_major_collections = !forced; heap_chunks = 0; live_blocks = 0; free_words = 0; free_blocks = 0;
    largest_free = 0; fragments = 0; compactions = 0; stack_size = 0 }

let stat () = full_major (); quick_stat ()

(* The collector sizes itself: settings are kept, and have no effect. *)
let settings =
  ref
    { minor_heap_size = 262144; major_heap_increment = 0; space_overhead = 120; verbose = 0; max_overhead = 0;
      stack_limit = 134217728; allocation_policy = 0; window_size = 0; custom_major_ratio = 44;
      custom_minor_ratio = 100; custom_minor_max_size = 70000 }

let get () = !settings
let set control = settings := control
