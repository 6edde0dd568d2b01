(* A symbol on the parser's stack, and the state that follows it. The lowest is below itself. *)
type symbol = { state : int; value : Obj.t; start : Lexing.position; stop : Lexing.position; below : symbol }

(* A rule that is being reduced: its last symbol, and how many it has. *)
type parser_env = { last : symbol; length : int }

type parse_tables = {
  actions : (parser_env -> Obj.t) array; transl_const : int array; transl_block : int array; lhs : string; len : string;
  defred : string; dgoto : string; sindex : string; rindex : string; gindex : string; tablesize : int; table : string;
  check : string; error_function : string -> unit; names_const : string; names_block : string;
}

exception YYexit of Obj.t
exception Parse_error

let rec bottom = { state = 0; value = Obj.repr (); start = Lexing.dummy_pos; stop = Lexing.dummy_pos; below = bottom }
let rule = ref { last = bottom; length = 0 }
let is_lookahead = ref (fun (_ : Obj.t) -> false)
let rec down s n = if n <= 0 then s else down s.below (n - 1)
let peek_val env n = Obj.obj (down env.last n).value
let rhs n = down !rule.last (!rule.length - n)
let rhs_start_pos n = (rhs n).start
let rhs_end_pos n = (rhs n).stop
let symbol_end_pos () = !rule.last.stop

let symbol_start_pos () =
  let rec first_filled n =
    if n > !rule.length then symbol_end_pos () else if (rhs n).start <> (rhs n).stop then (rhs n).start else first_filled (n + 1)
  in
  first_filled 1

let symbol_start () = (symbol_start_pos ()).pos_cnum
let symbol_end () = (symbol_end_pos ()).pos_cnum
let rhs_start n = (rhs_start_pos n).pos_cnum
let rhs_end n = (rhs_end_pos n).pos_cnum
let clear_parser () = ()
let is_current_lookahead token = !is_lookahead (Obj.repr token)
let parse_error (_ : string) = ()
let entry table i = String.get_int16_le table (2 * i)

(* Returns what the packed table has in a row and a column, or -1. *)
let find t rows row column =
  let base = entry rows row in
  let i = base + column in
  if base <> 0 && i >= 0 && i <= t.tablesize && entry t.check i = column then entry t.table i else -1

let code t token = if Obj.is_block token then t.transl_block.(Obj.tag token) else t.transl_const.((Obj.obj token : int))
let no_token = -1
let end_token = 0
let error_token = 256

(* After an error, so many tokens must be shifted before another is reported. *)
let probation = 3

let yyparse t start lexer (lexbuf : Lexing.lexbuf) =
  let token = ref start and read = ref { bottom with stop = lexbuf.lex_curr_p } in
  let rec step stack errors =
    let default = entry t.defred stack.state in
    if default <> 0 then reduce stack errors default
    else begin
      if !token = no_token then begin
        let next = Obj.repr (lexer lexbuf) in
        let value = if Obj.is_block next then Obj.field next 0 else Obj.repr () in
        token := code t next;
        read := { bottom with value; start = lexbuf.lex_start_p; stop = lexbuf.lex_curr_p }
      end;
      match (find t t.sindex stack.state !token, find t t.rindex stack.state !token) with
      | -1, -1 -> if errors = 0 then t.error_function "syntax error"; recover stack errors
      | -1, n -> reduce stack errors n
      | state, _ -> token := no_token; step { !read with state; below = stack } (max 0 (errors - 1))
    end
  and reduce last errors n =
    let length = entry t.len n and lhs = entry t.lhs n in
    let below = down last length and first = down last (length - 1) in
    let state = match find t t.gindex lhs below.state with -1 -> entry t.dgoto lhs | state -> state in
    rule := { last; length };
    match t.actions.(n) !rule with
    | value -> step { state; value; below; start = (if length = 0 then last.stop else first.start); stop = last.stop } errors
    | exception Parse_error -> recover first errors
  and recover stack errors =
    if errors < probation then
      match find t t.sindex stack.state error_token with
      | -1 -> if stack.below == bottom then raise Parse_error else recover stack.below errors
      | state -> step { !read with state; below = stack } probation
    else if !token = end_token then raise Parse_error
    else (token := no_token; step stack errors)
  in
  let outer = !rule in
  try step bottom 0 with
  | YYexit result -> rule := outer; Obj.obj result
  | e -> rule := outer; (is_lookahead := fun other -> code t other = !token); raise e
