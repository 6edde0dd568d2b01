(* What a lowered micro-C program needs. The lowering defines [file]; [words], the size of
   the store and a power of two; and [allocated], which is 0 if the program never uses it. *)

let store : int array = Array.make allocated 0

let[@inline never] stop message =
  flush stdout;
  prerr_endline message;
  exit 2

let[@inline never] fault line message : exn = stop ("File \"" ^ file ^ "\", line " ^ string_of_int line ^ ":\nError: " ^ message)

external to_word : int32 -> int = "%int32_to_int"
external of_word : int -> int32 = "%int32_of_int"
external ( +% ) : int32 -> int32 -> int32 = "%int32_add"
external ( -% ) : int32 -> int32 -> int32 = "%int32_sub"
external ( *% ) : int32 -> int32 -> int32 = "%int32_mul"

let[@inline] of_bool b = if b then 1 else 0
let[@inline] divisor line b = if b <> 0 then b else raise (fault line "Division by zero.")

let[@inline never] outside line address = fault line ("The address " ^ string_of_int address ^ " is outside the store.")
let[@inline] checked line address = if address land -words = 0 then address else raise (outside line address)
let[@inline] load address = Array.unsafe_get store address
let[@inline] save address x = Array.unsafe_set store address x

(* Returns [sp], once it is sure that [size] words fit there. *)
let[@inline] frame line sp size = if sp <= words - size then sp else raise (fault line "Stack overflow.")

(* Makes [count] cells from [base] on into zeros or, if there are more dimensions, into
   the addresses of rows that lie from [next] on. *)
let rec rows base count next = function
  | [] -> for i = base to base + count - 1 do save i 0 done
  | n :: rest ->
    for i = 0 to count - 1 do save (base + i) (next + (i * n)) done;
    rows next (count * n) (next + (count * n)) rest

let array base n rest =
  save (base + n) base;
  rows base n (base + n + 1) rest

let[@inline never] print x = print_string (string_of_int x); print_char ' '

let expect_arguments count usage =
  if Array.length Sys.argv <> count + 1 then
    stop ("Error: " ^ usage ^ ", but got " ^ string_of_int (Array.length Sys.argv - 1) ^ ".")

let argument i =
  let text = Sys.argv.(i) and decimal = ref true in
  for j = 0 to String.length text - 1 do
    match text.[j] with '0' .. '9' | '-' | '+' -> () | _ -> decimal := false
  done;
  match int_of_string_opt text with
  | Some n when !decimal && to_word (of_word n) = n -> n
  | _ -> stop ("Error: The argument " ^ text ^ " is not a decimal integer of 32 bits.")
