type (_, _) eq = Equal : ('a, 'a) eq

module Id = struct
  type 'a t = { uid : int }

  external magic : 'a -> 'b = "%identity"

  let last = ref 0
  let make () = incr last; { uid = !last }
  let uid id = id.uid
  let provably_equal a b = if a.uid = b.uid then Some (magic Equal) else None
end
