package typecheck

import "testing"

// BenchmarkStartUp checks what a program that uses Printf and Map needs of the library.
func BenchmarkStartUp(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		p := testProgram(nil)
		for _, name := range []string{"Stdlib", "Printf", "CamlinternalFormat", "Map"} {
			p.LibraryCode(p.Library(name))
		}
	}
}
