type test = {
  site : Site.t;
  name : string Lazy.t;
  hook : unit -> unit;
}

type t = {
  enter : library:string -> file:string -> unit;
  leave : library:string -> unit;
  test : test -> (unit -> bool) -> unit;
  group : test -> (unit -> unit) -> unit;
  expect_test : test -> ((unit -> string) -> unit) -> unit;
  print_exn : exn -> string list;
  finish : (unit -> int) -> unit;
}
