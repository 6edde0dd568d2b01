let \#_ = A \#_#a
let f ~\#_ ?\#_:x (y : '\#_ \#_) = (`\#_, M.\#_, y.\#_, {\#_})
module type \#_ = sig end
let x = 1 [@\#_]
