(* The getenv pass reads the variable when the program is compiled.

     NAME=world graft run -pass getenv examples/getenv/greet.ml *)

let () = Printf.printf "Hello, %s!\n" [%getenv "NAME"]
