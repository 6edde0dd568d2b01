(* A rewriter on OCaml's own Ast_mapper, with arguments. It replaces each string
   literal OLD with NEW.

     ocamlc -I +compiler-libs ocamlcommon.cma replace.ml -o replace.exe
     graft -pass './replace.exe hello goodbye' x.ml

   This is written for the tree of OCaml 5.3. *)

open Parsetree

let replace old_text new_text =
  let constant _ (c : constant) =
    match c.pconst_desc with
    | Pconst_string (text, loc, _) when text = old_text ->
        { c with pconst_desc = Pconst_string (new_text, loc, None) }
    | _ -> c
  in
  { Ast_mapper.default_mapper with constant }

let () =
  Ast_mapper.run_main (function
    | [ old_text; new_text ] -> replace old_text new_text
    | _ ->
        prerr_endline "Usage: replace OLD NEW IN OUT";
        exit 2)
