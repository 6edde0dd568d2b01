(* Oppen's algorithm. Tokens wait in a queue until their size is known or the line is full. *)

type stag = ..
type tag = string
type stag += String_tag of tag
type geometry = { max_indent : int; margin : int }

type formatter_out_functions = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type formatter_stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

(* How a box breaks. One that fits on the line is Horizontal, unless it is Vertical. *)
type style = Horizontal | Vertical | Consistent | Filling | Structural

type token =
  | Text of string * int * int
  | Break of (string * int * string) * (string * int * string)  (* on the same line; on a new one *)
  | Begin of style * int
  | End
  | Newline
  | If_newline
  | Begin_tabs
  | End_tabs
  | Set_tab
  | Tab_break of int * int
  | Begin_tag of stag
  | End_tag

(* [size] covers what must fit with the token. Until it is known, it is minus the token's place in the stream. *)
type item = { token : token; length : int; mutable size : int }

type formatter = {
  queue : item Queue.t;
  mutable unsized : (int * item) list;  (* with the total queued after each *)
  mutable queued : int;
  mutable printed : int;
  mutable depth : int;
  mutable boxes : (style * int) list;  (* being printed, with the room that each has *)
  mutable tabs : int list list;
  mutable tags : stag list;
  mutable marks : stag list;
  mutable room : int;  (* on this line *)
  mutable indent : int;
  mutable fresh_line : bool;
  mutable next_size : int option;  (* from @<n> *)
  mutable width : int;
  mutable indent_limit : int;
  mutable least_room : int;
  mutable max_boxes : int;
  mutable ellipsis : string;
  mutable print_tags : bool;
  mutable mark_tags : bool;
  mutable out : formatter_out_functions;
  mutable stags : formatter_stag_functions;
}

let pp_infinity = 1000000010

(* Printing tokens *)

let rest = function [] -> [] | _ :: l -> l
let write f s = f.out.out_string s 0 (String.length s)

let put f size s pos len =
  f.room <- f.room - size;
  f.out.out_string s pos len;
  f.fresh_line <- false

let put_all f s = let n = String.length s in if n > 0 then put f n s 0 n

let new_line f (before, offset, after) room =
  put_all f before;
  f.out.out_newline ();
  f.fresh_line <- true;
  f.indent <- min f.indent_limit (f.width - room + offset);
  f.room <- f.width - f.indent;
  f.out.out_indent f.indent;
  put_all f after

let same_line f (before, spaces, after) =
  put_all f before;
  f.room <- f.room - spaces;
  f.out.out_spaces spaces;
  put_all f after

let must_break f style room size (before, offset, _) =
  let overflows = size + String.length before > f.room in
  match style with
  | Horizontal -> false
  | Vertical | Consistent -> true
  | Filling -> overflows
  | Structural -> (not f.fresh_line) && (overflows || f.indent > f.width - room + offset)

let rec next_tab (column : int) default = function [] -> default | tab :: l -> if tab >= column then tab else next_tab column default l
let rec add_tab (column : int) = function tab :: l when tab <= column -> tab :: add_tab column l | l -> column :: l

let print_token f size token =
  let column = f.width - f.room in
  match (token, f.boxes) with
  | Text (s, pos, len), _ -> put f size s pos len
  | Break (fits, breaks), (style, room) :: _ -> if must_break f style room size breaks then new_line f breaks room else same_line f fits
  | Break _, [] -> ()
  | Begin (style, offset), boxes ->
      (if column > f.indent_limit then
         match boxes with
         | [] -> f.out.out_newline ()
         | (outer, room) :: _ -> if room > f.room && outer != Horizontal then new_line f ("", 0, "") room);
      f.boxes <- ((if style == Vertical || size > f.room then style else Horizontal), f.room - offset) :: boxes
  | End, boxes -> f.boxes <- rest boxes
  | Newline, (_, room) :: _ -> new_line f ("", 0, "") room
  | Newline, [] -> f.out.out_newline ()
  | If_newline, _ ->
      if f.indent <> column && not (Queue.is_empty f.queue) then begin
        let skipped = Queue.take f.queue in
        f.printed <- f.printed - skipped.length;
        f.room <- f.room + skipped.size
      end
  | Begin_tabs, _ -> f.tabs <- [] :: f.tabs
  | End_tabs, _ -> f.tabs <- rest f.tabs
  | Set_tab, _ -> (match f.tabs with [] -> () | tabs :: outer -> f.tabs <- add_tab column tabs :: outer)
  | Tab_break (spaces, offset), _ -> (
      match f.tabs with
      | [] -> ()
      | tabs :: _ ->
          let tab = match tabs with [] -> column | first :: _ -> next_tab column first tabs in
          if tab >= column then same_line f ("", tab - column + spaces, "") else new_line f ("", tab + offset, "") f.width)
  | Begin_tag tag, _ -> write f (f.stags.mark_open_stag tag); f.marks <- tag :: f.marks
  | End_tag, _ -> (match f.marks with [] -> () | tag :: l -> f.marks <- l; write f (f.stags.mark_close_stag tag))

let rec advance f =
  if not (Queue.is_empty f.queue) then
    let { token; length; size } = Queue.peek f.queue in
    if size >= 0 || f.queued - f.printed >= f.room then begin
      Queue.drop f.queue;
      print_token f (if size >= 0 then size else pp_infinity) token;
      f.printed <- f.printed + length;
      advance f
    end

(* Measuring tokens *)

let visible f = f.depth < f.max_boxes
let enqueue f item = f.queued <- f.queued + item.length; Queue.add item f.queue
let mark f token = enqueue f { token; length = 0; size = 0 }
let emit f token length = enqueue f { token; length; size = length }; advance f
let emit_visible f token length = if visible f then emit f token length

(* Gives its size to the last token that lacks one, if that is a break, or else if it is a box. *)
let settle f ~break =
  match f.unsized with
  | [] -> ()
  | (place, _) :: _ when place < f.printed -> f.unsized <- []
  | (_, item) :: older ->
      if break = match item.token with Begin _ -> false | _ -> true then begin
        item.size <- item.size + f.queued;
        f.unsized <- older
      end

let start f ~break token length =
  let item = { token; length; size = -f.queued } in
  enqueue f item;
  if break then settle f ~break;
  f.unsized <- (f.queued, item) :: f.unsized

let open_styled f style offset =
  f.depth <- f.depth + 1;
  if visible f then start f ~break:false (Begin (style, offset)) 0
  else if f.depth = f.max_boxes then let n = String.length f.ellipsis in emit f (Text (f.ellipsis, 0, n)) n

let pp_open_box f offset = open_styled f Structural offset
let pp_open_hbox f () = open_styled f Horizontal 0
let pp_open_vbox f offset = open_styled f Vertical offset
let pp_open_hvbox f offset = open_styled f Consistent offset
let pp_open_hovbox f offset = open_styled f Filling offset

let pp_close_box f () =
  if f.depth > 1 then begin
    if visible f then (mark f End; settle f ~break:true; settle f ~break:false);
    f.depth <- f.depth - 1
  end

let pp_open_stag f tag =
  if f.print_tags then (f.tags <- tag :: f.tags; f.stags.print_open_stag tag);
  if f.mark_tags then mark f (Begin_tag tag)

let pp_close_stag f () =
  if f.mark_tags then mark f End_tag;
  match f.tags with tag :: l when f.print_tags -> f.tags <- l; f.stags.print_close_stag tag | _ -> ()

let restart f =
  Queue.clear f.queue;
  f.unsized <- []; f.boxes <- []; f.tabs <- []; f.tags <- []; f.marks <- [];
  f.queued <- 1; f.printed <- 1; f.indent <- 0; f.depth <- 0; f.room <- f.width;
  pp_open_hovbox f 0

let drain f ~newline =
  let rec close_tags = function [] -> () | _ :: l -> pp_close_stag f (); close_tags l in
  close_tags f.tags;
  while f.depth > 1 do pp_close_box f () done;
  f.queued <- pp_infinity;
  advance f;
  if newline then f.out.out_newline ();
  restart f

let pp_print_flush f () = drain f ~newline:false; f.out.out_flush ()
let pp_print_newline f () = drain f ~newline:true; f.out.out_flush ()
let pp_print_substring_as ~pos ~len f size s = emit_visible f (Text (s, pos, len)) size
let pp_print_substring ~pos ~len f s = pp_print_substring_as ~pos ~len f len s
let pp_print_as f size s = pp_print_substring_as ~pos:0 ~len:(String.length s) f size s
let pp_print_string f s = pp_print_as f (String.length s) s
let pp_print_bytes f b = pp_print_string f (String.of_bytes b)
let pp_print_int f n = pp_print_string f (string_of_int n)
let pp_print_float f x = pp_print_string f (string_of_float x)
let pp_print_bool f b = pp_print_string f (string_of_bool b)
let pp_print_char f c = pp_print_string f (String.make 1 c)
let pp_print_nothing _ () = ()
let pp_force_newline f () = emit_visible f Newline 0
let pp_print_if_newline f () = emit_visible f If_newline 0

let pp_print_custom_break f ~fits ~breaks =
  let before, spaces, after = fits in
  if visible f then start f ~break:true (Break (fits, breaks)) (String.length before + spaces + String.length after)

let pp_print_break f spaces offset = pp_print_custom_break f ~fits:("", spaces, "") ~breaks:("", offset, "")
let pp_print_space f () = pp_print_break f 1 0
let pp_print_cut f () = pp_print_break f 0 0
let pp_open_tbox f () = f.depth <- f.depth + 1; emit_visible f Begin_tabs 0
let pp_close_tbox f () = if f.depth > 1 && visible f then (emit f End_tabs 0; f.depth <- f.depth - 1)
let pp_set_tab f () = emit_visible f Set_tab 0
let pp_print_tbreak f spaces offset = if visible f then start f ~break:true (Tab_break (spaces, offset)) spaces
let pp_print_tab f () = pp_print_tbreak f 0 0

(* Settings *)

let pp_set_max_indent f n =
  if n > 1 && f.width - n >= 1 then begin
    f.least_room <- f.width - n;
    f.indent_limit <- n;
    restart f
  end

let pp_set_margin f n =
  if n >= 1 then begin
    f.width <- min n (pp_infinity - 1);
    pp_set_max_indent f (if f.indent_limit <= f.width then f.indent_limit else max (f.width - f.least_room) (f.width / 2))
  end

let pp_get_margin f () = f.width
let pp_get_max_indent f () = f.indent_limit
let pp_get_geometry f () = { max_indent = f.indent_limit; margin = f.width }

let flaw { max_indent; margin } =
  if max_indent < 2 then Some "max_indent < 2"
  else if margin <= max_indent then Some "margin <= max_indent"
  else if margin >= pp_infinity then Some "margin >= pp_infinity"
  else None

let check_geometry g = flaw g == None
let resize f g = pp_set_margin f g.margin; pp_set_max_indent f g.max_indent
let pp_update_geometry f change = resize f (change (pp_get_geometry f ()))
let pp_safe_set_geometry f ~max_indent ~margin = let g = { max_indent; margin } in if check_geometry g then resize f g

let pp_set_geometry f ~max_indent ~margin =
  let g = { max_indent; margin } in
  match flaw g with None -> resize f g | Some why -> invalid_arg ("Format.pp_set_geometry: " ^ why)

let pp_set_max_boxes f n = if n > 1 then f.max_boxes <- n
let pp_get_max_boxes f () = f.max_boxes
let pp_over_max_boxes f () = f.depth = f.max_boxes
let pp_set_ellipsis_text f s = f.ellipsis <- s
let pp_get_ellipsis_text f () = f.ellipsis
let pp_set_print_tags f on = f.print_tags <- on
let pp_set_mark_tags f on = f.mark_tags <- on
let pp_set_tags f on = f.print_tags <- on; f.mark_tags <- on
let pp_get_print_tags f () = f.print_tags
let pp_get_mark_tags f () = f.mark_tags
let pp_set_formatter_stag_functions f stags = f.stags <- stags
let pp_get_formatter_stag_functions f () = f.stags
let pp_set_formatter_out_functions f out = f.out <- out
let pp_get_formatter_out_functions f () = f.out
let pp_set_formatter_output_functions f out_string out_flush = f.out <- { f.out with out_string; out_flush }
let pp_get_formatter_output_functions f () = (f.out.out_string, f.out.out_flush)

(* Formatters *)

let blanks = "                                                                                "

let rec write_blanks f n = if n > 0 then (f.out.out_string blanks 0 (if n > 80 then 80 else n); write_blanks f (n - 80))

let connect f out_string out_flush =
  let out_spaces n = write_blanks f n in
  f.out <- { out_string; out_flush; out_newline = (fun () -> write f "\n"); out_spaces; out_indent = out_spaces }

let pp_set_formatter_out_channel f oc = connect f (output_substring oc) (fun () -> flush oc)

let formatter_of_out_functions out =
  let marker opening = function String_tag s -> opening ^ s ^ ">" | _ -> "" in
  let stags = { mark_open_stag = marker "<"; mark_close_stag = marker "</"; print_open_stag = ignore; print_close_stag = ignore } in
  let f =
    { queue = Queue.create (); unsized = []; queued = 1; printed = 1; depth = 0; boxes = []; tabs = []; tags = []; marks = [];
      room = 78; indent = 0; fresh_line = true; next_size = None; width = 78; indent_limit = 68; least_room = 10;
      max_boxes = max_int; ellipsis = "."; print_tags = false; mark_tags = false; out; stags }
  in
  pp_open_hovbox f 0;
  f

let make_formatter out_string out_flush =
  let f = formatter_of_out_functions { out_string; out_flush; out_newline = ignore; out_spaces = ignore; out_indent = ignore } in
  connect f out_string out_flush;
  f

let formatter_of_out_channel oc = make_formatter (output_substring oc) (fun () -> flush oc)
let formatter_of_buffer b = make_formatter (Buffer.add_substring b) ignore
let std_formatter = formatter_of_out_channel stdout
let err_formatter = formatter_of_out_channel stderr
let stdbuf = Buffer.create 512
let str_formatter = formatter_of_buffer stdbuf
let get_std_formatter () = std_formatter
let get_err_formatter () = err_formatter
let get_str_formatter () = str_formatter
let get_stdbuf () = stdbuf
let take_text b f = drain f ~newline:false; let s = Buffer.contents b in Buffer.reset b; s
let flush_str_formatter () = take_text stdbuf str_formatter
let () = at_exit (fun () -> pp_print_flush std_formatter (); pp_print_flush err_formatter ())

type symbolic_output_item = Output_flush | Output_newline | Output_string of string | Output_spaces of int | Output_indent of int
type symbolic_output_buffer = symbolic_output_item Queue.t

let make_symbolic_output_buffer = Queue.create
let clear_symbolic_output_buffer = Queue.clear
let get_symbolic_output_buffer b = List.of_seq (Queue.to_seq b)
let flush_symbolic_output_buffer b = let items = get_symbolic_output_buffer b in Queue.clear b; items
let add_symbolic_output_item b item = Queue.add item b

let formatter_of_symbolic_output_buffer b =
  formatter_of_out_functions
    { out_string = (fun s pos len -> Queue.add (Output_string (String.sub s pos len)) b);
      out_flush = (fun () -> Queue.add Output_flush b);
      out_newline = (fun () -> Queue.add Output_newline b);
      out_spaces = (fun n -> Queue.add (Output_spaces n) b);
      out_indent = (fun n -> Queue.add (Output_indent n) b) }

(* Containers *)

let pp_print_iter ?(pp_sep = pp_print_cut) iter print f items =
  let started = ref false in
  iter (fun x -> if !started then pp_sep f () else started := true; print f x) items

let pp_print_list ?pp_sep print f l = pp_print_iter ?pp_sep List.iter print f l
let pp_print_array ?pp_sep print f a = pp_print_iter ?pp_sep Array.iter print f a
let pp_print_seq ?pp_sep print f s = pp_print_iter ?pp_sep Seq.iter print f s
let pp_print_option ?(none = pp_print_nothing) print f = function None -> none f () | Some x -> print f x
let pp_print_result ~ok ~error f = function Ok x -> ok f x | Error e -> error f e
let pp_print_either ~left ~right f = function Either.Left x -> left f x | Either.Right x -> right f x

let pp_print_text f s =
  let pos = ref 0 in
  let word stop = pp_print_substring ~pos:!pos ~len:(stop - !pos) f s; pos := stop + 1 in
  String.iteri (fun i c -> if c = ' ' then (word i; pp_print_space f ()) else if c = '\n' then (word i; pp_force_newline f ())) s;
  if !pos < String.length s then word (String.length s)

(* Format strings *)

module Basics = CamlinternalFormatBasics
module Run = CamlinternalFormat

let open_described f description =
  let invalid () = failwith ("invalid box description \"" ^ String.escaped description ^ "\"") in
  let s = String.trim description in
  let rec letters i = if i < String.length s && 'a' <= s.[i] && s.[i] <= 'z' then letters (i + 1) else i in
  let n = letters 0 in
  let offset =
    match String.trim (String.sub s n (String.length s - n)) with
    | "" -> 0
    | number -> (match int_of_string_opt number with Some offset -> offset | None -> invalid ())
  in
  let style =
    match String.sub s 0 n with
    | "" | "b" -> Structural | "h" -> Horizontal | "v" -> Vertical | "hv" -> Consistent | "hov" -> Filling
    | _ -> invalid ()
  in
  open_styled f style offset

let text f s = match f.next_size with None -> pp_print_string f s | Some size -> f.next_size <- None; pp_print_as f size s
let unsized f = f.next_size <- None; f

let layout f (layout : Basics.layout) _ =
  let f = unsized f in
  match layout with
  | Close_box -> pp_close_box f ()
  | Close_tag -> pp_close_stag f ()
  | Flush_layout -> pp_print_flush f ()
  | Force_newline -> pp_force_newline f ()
  | Flush_newline -> pp_print_newline f ()
  | Break (spaces, offset) -> pp_print_break f spaces offset
  | Print_as size -> f.next_size <- Some size
  | Escaped s -> pp_print_string f s
  | Indication c -> pp_print_char f '@'; pp_print_char f c

let rec sink action printer =
  let enter f ~box (inner : Basics.directive list) args =
    let bracketed, args =
      match inner with
      | [] -> ("", args)
      | [ Text s ] -> (s, args)
      | _ ->
          let b = Buffer.create 16 in
          let scratch = formatter_of_buffer b in
          let args = Run.run (sink action printer) scratch inner args in
          (take_text b scratch, args)
    in
    let n = String.length bracketed in
    let name = if n < 2 then bracketed else String.sub bracketed 1 (n - 2) in
    if box then open_described (unsized f) name else pp_open_stag (unsized f) (String_tag name);
    args
  in
  { Run.text; action; printer; layout; enter; flush = (fun f -> pp_print_flush (unsized f) ()) }

let direct = sink (fun f g -> Run.call (unsized f) g) (fun f g x -> Run.call_with (unsized f) g x)
let by_strings = sink (fun f g -> text f (Run.result g)) (fun f g x -> text f (Run.result_with g x))

let delay sink k format =
  let list = Run.directives format in
  Run.collect list (fun args -> k (fun f -> ignore (Run.run sink f list args); f.next_size <- None))

let render print = let b = Buffer.create 64 in let f = formatter_of_buffer b in print f; take_text b f
let kfprintf k f format = Run.print direct (fun f -> k (unsized f)) f format
let fprintf f format = kfprintf ignore f format
let printf format = fprintf std_formatter format
let eprintf format = fprintf err_formatter format
let kdprintf k format = delay direct k format
let dprintf format = kdprintf (fun print -> print) format
let kasprintf k format = kdprintf (fun print -> k (render print)) format
let asprintf format = kdprintf render format
let ksprintf k format = delay by_strings (fun print -> k (render print)) format
let sprintf format = delay by_strings render format
let ikfprintf = Run.discard
let ifprintf f format = Run.discard ignore f format

(* The standard formatter *)

let open_box x = pp_open_box std_formatter x
let close_box () = pp_close_box std_formatter ()
let open_hbox () = pp_open_hbox std_formatter ()
let open_vbox x = pp_open_vbox std_formatter x
let open_hvbox x = pp_open_hvbox std_formatter x
let open_hovbox x = pp_open_hovbox std_formatter x
let print_string x = pp_print_string std_formatter x
let print_substring ~pos ~len s = pp_print_substring ~pos ~len std_formatter s
let print_bytes x = pp_print_bytes std_formatter x
let print_as size s = pp_print_as std_formatter size s
let print_substring_as ~pos ~len size s = pp_print_substring_as ~pos ~len std_formatter size s
let print_int x = pp_print_int std_formatter x
let print_float x = pp_print_float std_formatter x
let print_char x = pp_print_char std_formatter x
let print_bool x = pp_print_bool std_formatter x
let print_space () = pp_print_space std_formatter ()
let print_cut () = pp_print_cut std_formatter ()
let print_break spaces offset = pp_print_break std_formatter spaces offset
let force_newline () = pp_force_newline std_formatter ()
let print_if_newline () = pp_print_if_newline std_formatter ()
let print_flush () = pp_print_flush std_formatter ()
let print_newline () = pp_print_newline std_formatter ()
let set_margin x = pp_set_margin std_formatter x
let get_margin () = pp_get_margin std_formatter ()
let set_max_indent x = pp_set_max_indent std_formatter x
let get_max_indent () = pp_get_max_indent std_formatter ()
let set_geometry ~max_indent ~margin = pp_set_geometry std_formatter ~max_indent ~margin
let safe_set_geometry ~max_indent ~margin = pp_safe_set_geometry std_formatter ~max_indent ~margin
let update_geometry x = pp_update_geometry std_formatter x
let get_geometry () = pp_get_geometry std_formatter ()
let set_max_boxes x = pp_set_max_boxes std_formatter x
let get_max_boxes () = pp_get_max_boxes std_formatter ()
let over_max_boxes () = pp_over_max_boxes std_formatter ()
let open_tbox () = pp_open_tbox std_formatter ()
let close_tbox () = pp_close_tbox std_formatter ()
let set_tab () = pp_set_tab std_formatter ()
let print_tab () = pp_print_tab std_formatter ()
let print_tbreak spaces offset = pp_print_tbreak std_formatter spaces offset
let set_ellipsis_text x = pp_set_ellipsis_text std_formatter x
let get_ellipsis_text () = pp_get_ellipsis_text std_formatter ()
let open_stag x = pp_open_stag std_formatter x
let close_stag () = pp_close_stag std_formatter ()
let set_tags x = pp_set_tags std_formatter x
let set_print_tags x = pp_set_print_tags std_formatter x
let set_mark_tags x = pp_set_mark_tags std_formatter x
let get_print_tags () = pp_get_print_tags std_formatter ()
let get_mark_tags () = pp_get_mark_tags std_formatter ()
let set_formatter_out_channel x = pp_set_formatter_out_channel std_formatter x
let set_formatter_output_functions write flush = pp_set_formatter_output_functions std_formatter write flush
let get_formatter_output_functions () = pp_get_formatter_output_functions std_formatter ()
let set_formatter_out_functions x = pp_set_formatter_out_functions std_formatter x
let get_formatter_out_functions () = pp_get_formatter_out_functions std_formatter ()
let set_formatter_stag_functions x = pp_set_formatter_stag_functions std_formatter x
let get_formatter_stag_functions () = pp_get_formatter_stag_functions std_formatter ()
