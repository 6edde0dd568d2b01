package jack

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
)

// link checks and lowers all that the user wrote, and what that calls in the operating
// system. It returns the definitions, and last the item that runs the program.
func (p *program) link() (items []ast.Item) {
	o := ordering{program: p, rank: map[*routine]int{}}
	var files []string
	for _, s := range p.classes {
		for _, dec := range s.Subroutines {
			o.visit(s.routines[dec.Name.Value])
		}
		files = append(files, s.src.Loc(s.Name).Start().Line().File)
	}
	var steps []ast.Expr
	for _, r := range p.startUp() {
		o.visit(r)
		steps = append(steps, p.c.Expr(`ignore ($1 ())`, p.c.Name(r.ocaml)))
	}
	onError := p.service("Sys", "error")
	o.visit(onError)

	classes := slices.Clone(p.classes)
	for name := range strings.FieldsSeq(systemClasses) {
		if s := p.builtins[name]; s != nil {
			classes = append(classes, s)
		}
	}
	for _, s := range classes {
		for _, v := range s.statics {
			items = append(items, p.c.AtLoc(s.src.Loc(v.name)).Items(`let $1 = ref 0`, p.c.Name(v.ocaml))...)
		}
	}
	run := p.c.Items(`let () = Jack.run [|$1...|] $2 (fun () -> $3...; ())`, files, p.c.Name(onError.ocaml), steps)
	return slices.Concat(items, o.items, run)
}

// startUp returns what to call in turn: the user's Sys.init, or else the init of each
// class that the user has replaced, and Main.main.
func (p *program) startUp() (list []*routine) {
	if r := p.entry("Sys", "init"); r != nil {
		return []*routine{r}
	}
	for name := range strings.FieldsSeq("Memory Math Screen Output Keyboard") {
		if r := p.entry(name, "init"); r != nil {
			list = append(list, r)
		}
	}
	if r := p.entry("Main", "main"); r != nil {
		return append(list, r)
	}
	if len(p.errors) > 0 {
		return nil
	}
	const rule = "A Jack program starts at the function Main.main"
	if s := p.own["Main"]; s == nil {
		p.hintAtFolder(p.errorf(p.classes[0].src.Loc(p.classes[0].Name), rule+", but this one has no class Main."))
	} else if r := s.routines["main"]; r == nil {
		p.errorf(s.src.Loc(s.Name), rule+", which this class lacks.")
	} else {
		p.errorf(s.src.Loc(r.Name), rule+", which must be a function with no parameters.")
	}
	return nil
}

// entry returns the user's function of this name if it has no parameters, or nil.
func (p *program) entry(class, name string) *routine {
	if s := p.own[class]; s != nil {
		if r := s.routines[name]; r != nil && r.kind() == "function" && len(r.Params.List) == 0 {
			return r
		}
	}
	return nil
}

// An ordering defines each routine after those that it calls, with let rec only for
// those that call each other, so that compilers can inline the rest. It finds them
// by Tarjan's algorithm.
type ordering struct {
	*program
	rank  map[*routine]int // its height on the stack, or done
	stack []*routine
	items []ast.Item
}

const done = 1 << 30

// visit returns the lowest rank that r can reach.
func (o *ordering) visit(r *routine) int {
	if rank, seen := o.rank[r]; seen {
		return rank
	}
	rank := len(o.stack)
	o.rank[r] = rank
	o.stack = append(o.stack, r)
	r.open = true
	o.lower(r)
	lowest := done
	for _, callee := range r.callees {
		lowest = min(lowest, o.visit(callee))
	}
	if lowest < rank {
		return lowest
	}
	item := &ast.ValueItem{Loc: r.binding.Loc, Rec: lowest == rank}
	for _, member := range o.stack[rank:] {
		o.rank[member] = done
		member.open = false
		item.Bindings = append(item.Bindings, member.binding)
	}
	o.stack = o.stack[:rank]
	o.items = append(o.items, item)
	return done
}
