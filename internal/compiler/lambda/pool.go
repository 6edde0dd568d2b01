package lambda

import "github.com/graft/graft/ast"

// A Pool is a free list of blocks, instructions and variables. A compilation is usually over
// before Go's collector runs, so all memory that is not recycled costs a page fault. The nil
// Pool keeps nothing.
type Pool struct {
	blocks []*Block
	instrs []*Instr
	vars   []*Var
	dead   Block // its functions share one
}

// take returns the last of list, as it was left, or else a new T.
func take[T any](list *[]*T) *T {
	n := len(*list) - 1
	if n < 0 {
		return new(T)
	}
	last := (*list)[n]
	*list = (*list)[:n]
	return last
}

// Function is like [NewFunction], for a function that draws on p.
func (p *Pool) Function(name string, line *ast.Line) *Function {
	return &Function{Name: name, Line: line, Entry: p.Block(), Pool: p}
}

// Block returns an empty block, whose lists may have room.
func (p *Pool) Block() *Block {
	if p == nil {
		return &Block{}
	}
	b := take(&p.blocks)
	*b = Block{Code: b.Code[:0:len(b.Code)], Edges: b.Edges[:0:len(b.Edges)], Preds: b.Preds[:0]}
	return b
}

// nowhere returns a block for code that nothing reaches.
func (p *Pool) nowhere() *Block {
	if p == nil {
		return &Block{}
	}
	return &p.dead
}

// Instr returns a copy of in.
func (p *Pool) Instr(in *Instr) *Instr {
	var out *Instr
	if p == nil {
		out = new(Instr)
	} else {
		out = take(&p.instrs)
	}
	*out = *in
	return out
}

func (p *Pool) variable() *Var {
	if p == nil {
		return new(Var)
	}
	return take(&p.vars)
}

// PutInstr takes back in and its result, but not its functions.
func (p *Pool) PutInstr(in *Instr) {
	if p == nil {
		return
	}
	p.instrs = append(p.instrs, in)
	if in.Dst != nil {
		p.vars = append(p.vars, in.Dst)
	}
}

// PutBlock takes back b with its parameters and instructions.
func (p *Pool) PutBlock(b *Block) {
	if p == nil {
		return
	}
	p.blocks, p.vars = append(p.blocks, b), append(p.vars, b.Params...)
	for _, in := range b.Code {
		p.PutInstr(in)
	}
}
