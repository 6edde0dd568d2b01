(* A registered printer describes an uncaught exception, here from a functor's body. *)
exception Custom of int
let () = Printexc.register_printer (function Custom n -> Some ("custom " ^ string_of_int n) | _ -> None)
module F (X : sig val n : int end) = struct let () = print_endline "applied"; if X.n > 0 then raise (Custom X.n) end
module _ = F (struct let n = 0 end)
module _ = F (struct let n = 4 end)
