open Ppxlib

(* graft puts this flag right after -as-ppx. Its value lists the derivers that
   no linked rewriter serves. *)
let second_run = "-graft-derivers"

(* ppxlib and ppx_deriving both pass over a deriver of a kind that is not theirs. *)
type Ppx_derivers.deriver += Left_to_graft

let leave_to_graft names =
  String.split_on_char ',' names
  |> List.filter (fun name -> Option.is_none (Ppx_derivers.lookup name))
  |> List.sort_uniq String.compare
  |> List.iter (fun name -> Ppx_derivers.register name Left_to_graft)

(* The deriver [graft_place ~id:N] writes [@@@graft.place N]. That shows graft
   where its own code belongs among that of the other derivers. *)
let add_place_deriver () =
  let place () =
    let args = Deriving.Args.(empty +> arg "id" __) in
    Deriving.Generator.make args (fun ~loc ~path:_ _ id ->
        let open Ast_builder.Default in
        let payload = PStr (List.map (fun e -> pstr_eval ~loc e []) (Option.to_list id)) in
        [ pstr_attribute ~loc (attribute ~loc ~name:{ txt = "graft.place"; loc } ~payload) ])
  in
  Deriving.add "graft_place" ~str_type_decl:(place ()) ~str_type_ext:(place ())
    ~str_exception:(place ())
  |> Deriving.ignore

let run_rewriters () =
  Driver.add_arg second_run (Arg.String leave_to_graft) ~doc:"NAMES Leave these derivers to graft";
  add_place_deriver ();
  Driver.standalone ()

let main () =
  if Array.length Sys.argv > 2 && Sys.argv.(2) = second_run then run_rewriters ()
  else
    let theirs = List.map fst (Ppx_derivers.derivers ()) in
    let standby = Standby.fork run_rewriters in
    Ppx_graft.run ([ "-ppxlib"; "-ppxlib-derivers"; String.concat "," theirs ] @ standby)
