(* The signature of a module of the library keeps its types, as that of an alias does. *)
module Stream : sig
  include module type of Seq
  val twice : 'a -> 'a t
end = struct
  include Seq
  let twice x = take 2 (repeat x)
end

module Text : module type of Stdlib.Buffer = Buffer

(* Its modules are not aliases, so they can be constrained. *)
module Table : module type of Hashtbl with module Make = Hashtbl.Make = Hashtbl

let () =
  let b = Text.create 1 in
  Seq.iter (Buffer.add_string b) (Stream.map String.uppercase_ascii (Seq.cons "a" (Stream.twice "b")));
  print_endline (Buffer.contents b)
