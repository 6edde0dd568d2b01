let f : type a b c d e. a = fun x -> [ "s" ]
let g =
  (x,
# 7 "other.ml"
   y)
