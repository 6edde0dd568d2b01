type t = { place : string; file : string; line : int; columns : int * int; tags : string list }
