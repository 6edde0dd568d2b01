package codec

import (
	"fmt"
	"strings"

	"github.com/graft/graft/ast"
)

// An encoder writes a tree. Its methods for nodes are generated.
type encoder struct {
	writer
	dialect
	pathDepth int
	lossy     bool // the tree has locations that only OCaml 5.4 and later can hold

	// What was written lately, and can be shared. Each cache is indexed by a
	// cheap hash of the value, and a collision only costs a few bytes.
	files     [2]recent[string] // generated code alternates between two
	names     [256]recent[string]
	positions [512]recent[ast.Pos]
	locations [128]recent[ast.Loc]
}

// maxSharedName is the length of the longest string that is shared. It keeps
// any output within the budget that the reader has for sharing.
const maxSharedName = 2 * budgetPerByte

func encode(f *ast.File, out dialect) (_ []byte, lossy bool, err error) {
	defer catch(&err)
	kind := 'M'
	if f.Interface {
		kind = 'N'
	}
	e := &encoder{dialect: out}
	e.buf = fmt.Appendf(make([]byte, 0, estimate(f)), "%s%c%03d", magicPrefix, kind, firstMagic+out.column)
	e.open()
	e.newString(f.Name)
	e.close()
	e.open()
	if f.Interface {
		e.signatureItemList(&f.SigItems)
	} else {
		e.structureItemList(&f.Items)
	}
	e.close()
	return e.buf, e.lossy, nil
}

// estimate guesses the size of f's binary tree from the size of its source.
func estimate(f *ast.File) int {
	var last ast.Loc
	if n := len(f.Items); n > 0 {
		last = f.Items[n-1].Location()
	} else if n := len(f.SigItems); n > 0 {
		last = f.SigItems[n-1].Location()
	}
	return 1024 + 6*min(max(last.End().Offset(), 0), 4<<20)
}

// lacks fails because the version has no way to write n, or that field of n.
func (e *encoder) lacks(n ast.Node, field string) {
	what := strings.TrimPrefix(fmt.Sprintf("%T", n), "*")
	if field != "" {
		what += "." + field
	}
	panic(failure{ast.Errorf(locate(n), "OCaml %s does not have this syntax (%s).", e.version, what)})
}

func (e *encoder) enterPath(p *ast.Path) {
	e.pathDepth++
	if e.pathDepth > ast.MaxDepth {
		pathTooLong(p)
	}
	if p.Prefix != nil && hasLocatedParts(p) {
		e.lossy = true
	}
}

func pathTooLong(p *ast.Path) {
	panic(failure{fmt.Errorf("a path that starts with %s has more than %d parts, which is graft's limit",
		p.Root(), ast.MaxDepth)})
}

func (e *encoder) text(p *string) {
	s := *p
	n := len(s)
	if n < 3 || n > maxSharedName {
		e.newString(s)
		return
	}
	entry := &e.names[uint8(n+3*int(s[0])+17*int(s[n/2])+41*int(s[n-1]))]
	if entry.value == s && e.near(entry.count) {
		e.refer(entry.count)
		return
	}
	e.newString(s)
	entry.value, entry.count = s, e.objects
}

func (e *encoder) location(p *ast.Loc) {
	loc := *p
	start, end := loc.Start(), loc.End()
	entry := &e.locations[uint(start.Offset()+7*end.Offset())%uint(len(e.locations))]
	if entry.value.End().Offset() == end.Offset() && entry.count > 0 && entry.value.Equal(loc) {
		e.refer(entry.count)
		return
	}
	if cap(e.buf)-len(e.buf) < 256 {
		e.grow()
	}
	e.block(0, 3)
	entry.value, entry.count = loc, e.objects
	e.position(start)
	e.position(end)
	ghost := loc.IsGhost()
	e.flag(&ghost, 1)
}

func (e *encoder) position(p ast.Pos) {
	entry := &e.positions[uint(p.Offset())%uint(len(e.positions))]
	if entry.value.Offset() == p.Offset() && entry.count > 0 && entry.value.Equal(p) {
		e.refer(entry.count)
		return
	}
	e.block(0, 4)
	entry.value, entry.count = p, e.objects
	line := p.Line()
	file := &e.files[0]
	if file.value != line.File {
		e.files[0], e.files[1] = e.files[1], e.files[0]
	}
	if file.value == line.File && e.near(file.count) {
		e.refer(file.count)
	} else {
		e.newString(line.File)
		file.value, file.count = line.File, e.objects
	}
	e.integer(line.Number)
	e.integer(line.Start)
	e.integer(p.Offset())
}

func (e *encoder) locStack(p **ast.LocStack) {
	for stack := *p; stack != nil; stack = stack.Next {
		e.block(0, 2)
		e.location(&stack.Loc)
	}
	e.immediate(0)
}

func (e *encoder) partLocation(p **ast.Loc) {
	var loc ast.Loc
	if *p != nil {
		loc = **p
	}
	e.location(&loc)
}

func (e *encoder) char(p *string) { e.integer(int((*p)[0])) }

func (e *encoder) suffix(p *byte) {
	if e.some(*p != 0) {
		e.integer(int(*p))
	}
}
