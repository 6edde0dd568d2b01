package host

import "github.com/graft/graft/ast"

// Deriving is the name of the attribute that asks for derivers.
const Deriving = "deriving"

// IsDeriving reports whether attr is [@@deriving …].
func IsDeriving(attr *ast.Attribute) bool { return attr.Name.Text == Deriving }

// Requests returns the elements of an attribute of the form [@@deriving a, b { options }].
// It returns nil if attr is nil, or if its payload is no expression.
func Requests(attr *ast.Attribute) []ast.Expr {
	if attr == nil {
		return nil
	}
	payload := ast.PayloadExpr(attr.Payload)
	if payload == nil {
		return nil
	}
	return ast.TupleValues(payload)
}
