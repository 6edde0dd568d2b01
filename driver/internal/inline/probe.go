package inline

import (
	"slices"
	"strconv"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// The marks around a block of a probe. The first has the block's number, as a string.
const (
	startMark = "graft.inline_start"
	endMark   = "graft.inline_end"
)

// A Probe is what the derivers are given in place of a file with blocks.
type Probe struct {
	Tree   *ast.File
	blocks []*Block
}

// NewProbe returns the probe for f, and an error for each block that has no end.
func NewProbe(f *ast.File) (*Probe, ast.Diagnostics) {
	p := &Probe{}
	tree, errs := replaceBlocks(f, func(b *Block) []ast.Node {
		number := ast.NewString(b.Loc().Ghost(), strconv.Itoa(len(p.blocks)))
		p.blocks = append(p.blocks, b)
		return []ast.Node{b.mark(startMark, number), plainRequest(b.subject), b.mark(endMark, nil)}
	})
	p.Tree = tree
	return p, errs
}

// IsEmpty reports whether the file has no block.
func (p *Probe) IsEmpty() bool { return len(p.blocks) == 0 }

func (b *Block) inSignature() bool {
	_, ok := b.subject.(ast.SigItem)
	return ok
}

func (b *Block) mark(name string, payload ast.Expr) ast.Node {
	loc := b.Loc().Ghost()
	attr := ast.NewAttribute(loc, name, payload)
	if b.inSignature() {
		return &ast.AttributeSigItem{Loc: loc, Attr: attr}
	}
	return &ast.AttributeItem{Loc: loc, Attr: attr}
}

// plainRequest returns a definition that asks with [@@deriving] for its inline derivers, and for no others.
func plainRequest(subject ast.Node) ast.Node {
	return renameAttributes(renameAttributes(subject, host.IsDeriving, host.Derived), isRequest, host.Deriving)
}

// An Answer is what the derivers have made of one block.
type Answer struct {
	*Block

	// Unserved has a type with each [@@deriving …] that they have left on the definition.
	Unserved *ast.File

	derived  []ast.Node
	obstacle *ast.Diagnostic // why that cannot stand in the block, if so
}

// Answers finds the blocks in what the derivers have made of the probe, in the order of the
// source. A block that they have dropped has no answer.
func (p *Probe) Answers(result *ast.File) []Answer {
	found := make([][]ast.Node, len(p.blocks))
	search := func(items []ast.Node) {
		number, first := -1, 0
		for i, item := range items {
			switch attr := ast.Floating(item); {
			case attr == nil:
			case attr.Name.Text == startMark:
				text, _ := ast.StringValue(ast.PayloadExpr(attr.Payload))
				number, _ = strconv.Atoi(text)
				first = i + 1
			case attr.Name.Text == endMark && number >= 0 && number < len(found):
				found[number] = items[first:i]
			}
		}
	}
	m := &ast.Mapper{
		OnItems: func(m *ast.Mapper, items []ast.Item) []ast.Item {
			search(convert[ast.Node](items))
			return m.DefaultItems(items)
		},
		OnSigItems: func(m *ast.Mapper, items []ast.SigItem) []ast.SigItem {
			search(convert[ast.Node](items))
			return m.DefaultSigItems(items)
		},
	}
	m.File(result)

	names := newGenerated(p.Tree, result)
	var answers []Answer
	for i, items := range found {
		if len(items) == 0 {
			continue
		}
		a := Answer{Block: p.blocks[i], Unserved: &ast.File{}}
		a.derived = names.standAlone(items[1:], a.inSignature())
		a.obstacle = names.checkStdlib(a)
		for attr := range ast.All[*ast.Attribute](items[0]) {
			if host.IsDeriving(attr) {
				decl := &ast.TypeDecl{Meta: ast.Meta{Loc: attr.Loc, Attrs: []*ast.Attribute{attr}}}
				a.Unserved.Items = append(a.Unserved.Items, &ast.TypeItem{Decls: []*ast.TypeDecl{decl}})
			}
		}
		answers = append(answers, a)
	}
	slices.SortFunc(answers, func(a, b Answer) int { return a.key() - b.key() })
	return answers
}

// Errors returns those of errs that lie in the block's definition.
func (a Answer) Errors(errs ast.Diagnostics) ast.Diagnostics {
	loc := a.subject.Location()
	return slices.DeleteFunc(slices.Clone(errs), func(d *ast.Diagnostic) bool {
		offset := d.Loc.Start().Offset()
		return offset < loc.Start().Offset() || offset > loc.End().Offset()
	})
}
