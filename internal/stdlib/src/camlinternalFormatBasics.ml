(* Format strings as the compiler parses them; internal/typing/format builds these values. *)

type size = Absent | Star | Given of int

type conversion = {
  letter : char;  (* d, s, f and so on; '[' for a set; 'n', 'l', 'L' and 'N' for counters *)
  box : char;  (* 'l', 'n' or 'L' for a boxed integer, else ' ' *)
  flags : string;  (* some of "-0+ #", in that order *)
  width : size;
  precision : size;
  detail : string;  (* a number's C format, without width, and "" for %.*f; a set's members *)
}

type layout =
  | Close_box
  | Close_tag
  | Flush_layout
  | Force_newline
  | Flush_newline
  | Break of int * int
  | Print_as of int
  | Escaped of string
  | Indication of char

type directive =
  | Decimal  (* a bare %d *)
  | Verbatim  (* a bare %s *)
  | Printer  (* %a *)
  | Action  (* %t *)
  | Flush  (* %! *)
  | Reader  (* %r *)
  | Text of string
  | Convert of conversion
  | Skip of directive  (* %_ *)
  | Summary of string  (* %{ %}, with the text that stands for its type *)
  | Substitute of directive list  (* %( %) *)
  | Layout of layout * string  (* with its source text *)
  | Open_box of directive list  (* with its <...>, brackets included *)
  | Open_tag of directive list

type ('a, 'b, 'c, 'd, 'e, 'f) format6 = Format of directive list * string
