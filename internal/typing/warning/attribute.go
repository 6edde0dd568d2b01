package warning

import (
	"strings"

	"github.com/graft/graft/ast"
)

// IsSetting reports whether a is [@warning …] or [@warnerror …].
func IsSetting(a *ast.Attribute) bool {
	name := strings.TrimPrefix(a.Name.Text, "ocaml.")
	return name == "warning" || name == "warnerror"
}

// Obey applies a if it is such a setting. A bad payload is left for the compiler to report.
func (s *Settings) Obey(a *ast.Attribute) {
	spec, ok := ast.StringValue(ast.PayloadExpr(a.Payload))
	switch {
	case !ok || !IsSetting(a):
	case strings.HasSuffix(a.Name.Text, "warning"):
		_ = s.Enable(spec)
	default:
		_ = s.MakeFatal(spec)
	}
}
