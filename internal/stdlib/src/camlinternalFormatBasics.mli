(* Format strings as the compiler parses them. *)

type size = Absent | Star | Given of int

type conversion = {
  letter : char;
  box : char;
  flags : string;
  width : size;
  precision : size;
  detail : string;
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
  | Decimal
  | Verbatim
  | Printer
  | Action
  | Flush
  | Reader
  | Text of string
  | Convert of conversion
  | Skip of directive
  | Summary of string
  | Substitute of directive list
  | Layout of layout * string
  | Open_box of directive list
  | Open_tag of directive list

type ('a, 'b, 'c, 'd, 'e, 'f) format6 = Format of directive list * string
