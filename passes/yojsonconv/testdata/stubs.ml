(* Stands in for ppx_yojson_conv_lib. Each error tells which function was called, and with what. *)
module Ppx_yojson_conv_lib = struct
  module Yojson = Yojson
  module Option = struct type 'a t = 'a option = None | Some of 'a end

  let ignore = ignore
  let poly_equal = ( = )
  let ( ! ) = ( ! )
  let fail words json = failwith (String.concat " " (words @ [ "at"; Yojson.Safe.to_string json ]))

  module Yojson_conv = struct
    let record_check_extra_fields = ref true
    let yojson_of_opaque _ = `String "opaque"
    let yojson_of_fun _ = `String "function"
    let opaque_of_yojson json = fail [ "opaque" ] json
    let fun_of_yojson json = fail [ "function" ] json
  end

  module Yojson_conv_error = struct
    exception No_variant_match

    let no_variant_match () = raise No_variant_match
    let tuple_of_size_n_expected source n = fail [ source; "tuple_of_size"; string_of_int n ]
    let stag_incorrect_n_args source name = fail [ source; "stag_incorrect_n_args"; name ]
    let ptag_incorrect_n_args source name = fail [ source; "ptag_incorrect_n_args"; name ]
    let record_duplicate_fields source keys = fail (source :: "duplicate" :: keys)
    let record_extra_fields source keys = fail (source :: "extra" :: keys)
    let record_undefined_elements source json fields =
      fail (source :: "undefined" :: List.map snd (List.filter fst fields)) json
    let stag_no_args source = fail [ source; "stag_no_args" ]
    let stag_takes_args source = fail [ source; "stag_takes_args" ]
    let unexpected_stag source = fail [ source; "unexpected_stag" ]
    let nested_list_invalid_sum source = fail [ source; "nested_list_invalid_sum" ]
    let empty_list_invalid_sum source = fail [ source; "empty_list_invalid_sum" ]
    let ptag_no_args source = fail [ source; "ptag_no_args" ]
    let ptag_takes_args source = fail [ source; "ptag_takes_args" ]
    let nested_list_invalid_poly_var source = fail [ source; "nested_list_invalid_poly_var" ]
    let empty_list_invalid_poly_var source = fail [ source; "empty_list_invalid_poly_var" ]
    let no_matching_variant_found source = fail [ source; "no_matching_variant_found" ]
    let record_list_instead_atom source = fail [ source; "record_list_instead_atom" ]
    let record_poly_field_value source = fail [ source; "record_poly_field_value" ]
    let empty_type source = fail [ source; "empty_type" ]
  end

  module Yojsonable = struct
    module type S = sig
      type t
      val t_of_yojson : Yojson.Safe.t -> t
      val yojson_of_t : t -> Yojson.Safe.t
    end
  end
end

let yojson_of_int n : Yojson.Safe.t = `Int n
let int_of_yojson = function `Int n -> n | json -> Ppx_yojson_conv_lib.fail [ "int" ] json
let yojson_of_option f : _ -> Yojson.Safe.t = function None -> `Null | Some x -> f x
let option_of_yojson f : Yojson.Safe.t -> _ = function `Null -> None | json -> Some (f json)
let yojson_of_list f list : Yojson.Safe.t = `List (List.map f list)
let list_of_yojson f = function `List list -> List.map f list | json -> Ppx_yojson_conv_lib.fail [ "list" ] json
let show json = print_endline (Yojson.Safe.to_string json)

(* Reads each text and writes it back. Single quotes stand for double ones. *)
let round_trip read write texts =
  texts |> List.iter (fun text ->
    Printf.printf "%s => " text;
    match read (Yojson.Safe.from_string (String.map (function '\'' -> '"' | c -> c) text)) with
    | value -> show (write value)
    | exception Failure message -> print_endline message)
