(* The runtime's own way to set [Sys.argv], which is where ppxlib looks. *)
external set_argv : string array -> unit = "caml_sys_modify_argv"

(* Wherever there is fork, a descriptor is its number. *)
let number (descriptor : Unix.file_descr) : int = Obj.magic descriptor

(* Each argument ends with a zero byte. *)
let read_arguments request =
  let channel = Unix.in_channel_of_descr request in
  let word = Buffer.create 80 in
  let rec read words =
    match input_char channel with
    | '\000' ->
        let complete = Buffer.contents word in
        Buffer.clear word;
        read (complete :: words)
    | c ->
        Buffer.add_char word c;
        read words
    | exception End_of_file -> List.rev words
  in
  Fun.protect (fun () -> read []) ~finally:(fun () -> close_in channel)

(* Gives this process the streams of one that graft has started. *)
let redirect ~messages =
  let nothing = Unix.openfile Filename.null [ O_RDONLY ] 0 in
  Unix.dup2 nothing Unix.stdin;
  Unix.dup2 messages Unix.stdout;
  Unix.dup2 messages Unix.stderr;
  List.iter Unix.close [ nothing; messages ]

let stand_by main ~request ~messages =
  redirect ~messages;
  match read_arguments request with
  | [] -> Unix._exit 0 (* with none of the rewriters' [at_exit] *)
  | arguments ->
      set_argv (Array.of_list (Sys.executable_name :: arguments));
      main ();
      exit 0

(* A new pipe would take the number of a standard stream that is closed. *)
let is_open descriptor =
  match Unix.LargeFile.fstat descriptor with _ -> true | exception Unix.Unix_error _ -> false

let fork main =
  if Sys.win32 || not (List.for_all is_open Unix.[ stdin; stdout; stderr ]) then []
  else
    let request_in, request_out = Unix.pipe () in
    let messages_in, messages_out = Unix.pipe () in
    let for_graft = [ request_out; messages_in ] in
    let for_copy = [ request_in; messages_out ] in
    match Unix.fork () with
    | 0 ->
        List.iter Unix.close for_graft;
        stand_by main ~request:request_in ~messages:messages_out
    | pid ->
        List.iter Unix.close for_copy;
        [ "-standby"; Printf.sprintf "%d,%d,%d" pid (number request_out) (number messages_in) ]
    (* OCaml 5 fails if a rewriter has started a domain. *)
    | exception (Failure _ | Unix.Unix_error _) ->
        List.iter Unix.close (for_graft @ for_copy);
        []
