(* A model of what derived code uses of Base_quickcheck. Its random state is one integer. *)
module Ppx_quickcheck_runtime = struct
  module Base = Base

  module Base_quickcheck = struct
    let draw random bound =
      random := ((!random * 75) + 74) mod 65537;
      !random mod bound

    module Generator = struct
      type 'a t = size:int -> random:int ref -> 'a

      let create (f : 'a t) = f
      let generate = create
      let size ~size ~random:_ = size
      let map (g : _ t) ~f ~size ~random = f (g ~size ~random)
      let bind (g : _ t) ~f ~size ~random = generate (f (g ~size ~random)) ~size ~random
      let with_size (g : _ t) ~size:fixed ~size:_ ~random = g ~size:fixed ~random
      let of_lazy g ~size ~random = generate (Lazy.force g) ~size ~random
      let option g = map g ~f:Option.some

      let of_weighted_list cases ~size:_ ~random =
        let copies = List.concat_map (fun (weight, x) -> List.init (truncate weight) (fun _ -> x)) cases in
        List.nth copies (draw random (List.length copies))

      let weighted_union cases = bind (of_weighted_list cases) ~f:Fun.id

      let fn observer (g : _ t) ~size ~random:_ x =
        let hash = observer x ~size ~hash:(Base.Hash.alloc ()) in
        g ~size ~random:(ref (Base.Hash.get_hash_value hash land 0xffff))
    end

    module Observer = struct
      type 'a t = 'a -> size:int -> hash:Base.Hash.state -> Base.Hash.state

      let create (f : 'a t) = f
      let observe = create
      let opaque _ ~size:_ ~hash = hash
      let unmap o ~f x = observe o (f x)
      let of_lazy o x = observe (Lazy.force o) x
      let option o = function None -> opaque () | Some x -> observe o x
      let fn g o f ~size ~hash = observe o (f (Generator.generate g ~size ~random:(ref 1))) ~size ~hash
    end

    module Shrinker = struct
      type 'a t = 'a -> 'a Base.Sequence.t

      let create (f : 'a t) = f
      let shrink = create
      let atomic _ = Base.Sequence.empty
      let of_lazy s x = shrink (Lazy.force s) x
    end
  end
end

