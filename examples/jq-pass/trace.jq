# A pass in jq, with templates. [%trace e] is e, and prints where it stands and how many
# traces have run. With -cookie trace=false it is only e.
#
#   graft run -pass-json 'jq -c --unbuffered -f examples/jq-pass/trace.jq' examples/jq-pass/traced.ml

def template($text; $args): {node: "Template", text: $text, args: $args};

def is_trace: type == "object" and .node == "ExtensionExpr" and .ext.name.text == "trace";

def counter: {fresh: "count"};

def expand($file; $on):
  .ext.payload.items[0].value as $e
  | if $e == null then template("[%ocaml.error $1]"; ["[%trace] needs an expression."]) + {loc}
    elif $on then
      template("let value = $1 in incr $2; Printf.eprintf \"%d: %s, line %d\\n%!\" !$2 $3 $4; value";
        [$e, counter, $file, .loc[0]]) + {loc}
    else $e
    end;

.name as $file
| (.cookies.trace != false) as $on
| if $on and any(..; is_trace) then
    .items = [template("open struct let $1 = ref 0 end"; [counter])] + .items
  else . end
| walk(if is_trace then expand($file; $on) else . end)
| .persistent = true # jq reads one tree after another
