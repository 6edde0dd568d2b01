(* First-class modules, and the functors inside them. *)
module type Show = sig type t val value : t val show : t -> string end
module type Wrapper = sig
  val name : string
  exception Refused
  module Make (S : Show) : Show with type t = S.t list
end
let pack (type a) value show = (module struct let extra = () let show = show type t = a let value = value end : Show with type t = a)
let forget (type a) (module S : Show with type t = a) = (module S : Show)
let print (module S : Show) = print_endline (S.show S.value)
let wrapper name copies : (module Wrapper) =
  (module struct
    let uses = ref 0
    module Make (S : Show) = struct
      type t = S.t list
      let serial = incr uses; !uses
      let show l = Printf.sprintf "%s%d[%s]" name serial (String.concat " " (List.map S.show l))
      let value = List.init copies (fun _ -> S.value)
    end
    exception Refused
    let name = String.uppercase_ascii name
  end)
let wrap (module W : Wrapper) (module S : Show) = (module W.Make (S) : Show)
module type Maker = functor (S : Show) -> Show
module Quote (S : Show) = struct include S let show v = "'" ^ show v ^ "'" end
let rec repeat n (module F : Maker) s = if n = 0 then s else repeat (n - 1) (module F) (module F ((val s : Show)) : Show)
let a = wrapper "a" 2 and b = wrapper "b" 1
module Chosen = (val if Sys.opaque_identity true then a else b)
let value (type a) (m : (module Show with type t = a)) = let module M = (val m) in M.value
let () =
  let number = pack 1.5 string_of_float in
  let all = [ forget number; forget (pack "s" Fun.id); forget (pack (1, 2) (fun (a, b) -> string_of_int (a + b))) ] in
  List.iter print all;
  List.iter (fun s -> print (List.fold_right wrap [ a; b; a ] s)) all;
  print (repeat 3 (module Quote) (List.hd all));
  Printf.printf "%s %g\n" Chosen.name (value number +. 1.);
  List.iter (fun (module W : Wrapper) ->
    print_endline (try raise W.Refused with Chosen.Refused -> "chosen" | _ -> "another")) [ a; b ];
  match Some (number :> (module Show with type t = float)) with Some (module S) -> print_endline (S.show 2.) | None -> ()
