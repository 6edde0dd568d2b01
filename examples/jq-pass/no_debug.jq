# A pass in jq. It replaces each call of the function debug with (), so that its
# arguments are never evaluated. The new node needs no location.
#
#   graft -pass-json 'jq -c -f examples/jq-pass/no_debug.jq' examples/jq-pass/chatty.ml

def is_debug_call:
  type == "object" and .node == "Apply" and .fn.node == "Ident"
  and (.fn.path | del(.loc)) == {name: "debug"};

walk(if is_debug_call then {node: "Construct", path: {name: "()"}} else . end)
