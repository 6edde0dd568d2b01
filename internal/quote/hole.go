package quote

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
)

// A hole stands for an argument.
type hole struct {
	index    int // from 0
	sequence bool
}

// holeNamed returns the hole that name spells, if it does.
func holeNamed(name string) (hole, bool) {
	if len(name) < 2 || name[0] != '$' {
		return hole{}, false
	}
	digits, sequence := strings.CutSuffix(name[1:], "...")
	n, err := strconv.ParseUint(digits, 10, 16)
	return hole{int(n) - 1, sequence}, err == nil && n > 0
}

// holeOf returns the hole that n consists of, if it does.
func holeOf(n ast.Node) (hole, bool) {
	bare := func(p *ast.Path) (hole, bool) {
		if p.Prefix != nil {
			return hole{}, false
		}
		return holeNamed(p.Name)
	}
	// among returns the hole that child is, where that makes a hole of its parent.
	among := func(child ast.Node, plain bool) (hole, bool) {
		if m := ast.MetaOf(child); plain && m != nil && m.Stack == nil && len(m.Attrs) == 0 {
			return holeOf(child)
		}
		return hole{}, false
	}
	switch n := n.(type) {
	case *ast.Ident:
		return bare(&n.Path)
	case *ast.VarPattern:
		return holeNamed(n.Name.Text)
	case *ast.NamedType:
		if len(n.Args) == 0 {
			return bare(&n.Path)
		}
	case *ast.IdentModule:
		return bare(&n.Path)
	case *ast.IdentModuleType:
		return bare(&n.Path)
	case *ast.EvalItem:
		return among(n.Value, true)
	case *ast.ExtensionSigItem:
		return holeNamed(n.Ext.Name.Text)
	case *ast.Arg:
		return among(n.Value, n.Label.Kind == ast.NoLabel)
	case *ast.Part:
		return among(n.Value, n.Label == "")
	case *ast.PatternPart:
		return among(n.Pattern, n.Label == "")
	case *ast.TypePart:
		return among(n.Type, n.Label == "")
	case *ast.Param:
		if n.Pattern != nil {
			return among(n.Pattern, n.Label.Kind == ast.NoLabel)
		}
	case *ast.Case:
		_, alone := n.Body.(*ast.Unreachable)
		return among(n.Pattern, alone)
	case *ast.Binding:
		h, ok := among(n.Pattern, true)
		return h, ok && h.sequence
	case *ast.FieldValue:
		h, ok := bare(&n.Path)
		return h, ok && h.sequence
	case *ast.FieldPattern:
		h, ok := bare(&n.Path)
		return h, ok && h.sequence
	case *ast.ConstructorDecl:
		h, ok := holeNamed(n.Name.Text)
		return h, ok && h.sequence && len(n.Args)+len(n.Fields) == 0 && n.Result == nil
	case *ast.ExtensionConstructor:
		h, ok := holeNamed(n.Name.Text)
		return h, ok && h.sequence && len(n.Args)+len(n.Fields) == 0 && n.Result == nil && n.Rebind == nil
	case *ast.FieldDecl:
		h, ok := holeNamed(n.Name.Text)
		return h, ok && h.sequence
	case *ast.InheritRow:
		h, ok := among(n.Type, true)
		return h, ok && h.sequence
	case *ast.InheritObjectField:
		h, ok := among(n.Type, true)
		return h, ok && h.sequence
	}
	return hole{}, false
}

// sequenceOf returns the sequence hole that n is, unless it has parentheses of its own.
func sequenceOf(n ast.Node) (hole, bool) {
	h, ok := holeOf(n)
	m := ast.MetaOf(n)
	return h, ok && h.sequence && (m == nil || m.Stack == nil)
}
