type 'a t = ('a, string) result [@@deriving show, eq]

module Let_syntax = struct
  let return x = Ok x
  let bind x ~f = Result.bind x f
  let map x ~f = Result.map f x
  let both x y = bind x ~f:(fun x -> map y ~f:(fun y -> (x, y)))
end
