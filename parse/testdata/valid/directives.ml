let first = 1
# 10 "other.mll"
let second = (1,
# 3 "third.ml" ignored
  2)
let _ = a
#b
