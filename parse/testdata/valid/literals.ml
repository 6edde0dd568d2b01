let ints = 0, 1_000, 0xFFl, 0o17L, 0b1n, 1z, 99999999999999999999999
let floats = 1., 1.5e-3, 1E5, 0x1.8p+1, 1.0g
let chars = 'a', '\'', '"', '\\', '\065', '\x41', '\o101', '\ ', '
'
let strings = "\n\t\b\r\065\x41\o101\u{1F600}", "one \
   line", "two
lines", "\q"
let quoted = {|"\n|}, {id||}|id}, {|two
lines|}
let \#effect, été, a'b', _' = \#let
(* nested (* comments *) with "*)" and '"' and a'"" and {x|*)|x} *)
