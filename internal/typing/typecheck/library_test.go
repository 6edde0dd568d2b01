package typecheck

import (
	"testing"

	"github.com/graft/graft/internal/stdlib"
)

// A compilation trusts that the library's modules fit their interfaces.
func TestLibraryFitsItsInterfaces(t *testing.T) {
	for _, name := range stdlib.Modules() {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if r := recover(); r != nil {
					t.Error(r)
				}
			}()
			p := NewProgram(Options{distrust: true, HasPrimitive: func(string, int) bool { return true }})
			module := p.Library(name)
			code := p.LibraryCode(module)
			p.World.IgnoreLabels = true
			if bad := p.World.Include(code.Sig, module.ModuleType()); bad != nil {
				t.Error(bad.Message)
			}
		})
	}
}
