package types

// A Usage tells what a program does with a definition. The copies that signatures
// make of the definition share it. It is nil if no warning depends on it.
type Usage uint8

// The uses.
const (
	Mentioned Usage = 1 << iota
	Built           // a constructor makes values, or is exported so that it can
	Sealed          // a constructor is exported as part of a private type
)

// Note records a use.
func (u *Usage) Note(use Usage) {
	if u != nil {
		*u |= use
	}
}

// Use records that the program needs s, which may be nil.
func (s *Symbol) Use() {
	if s != nil {
		s.Used = true
		s.Usage.Note(Mentioned)
	}
}

// Export records that d's constructors are visible elsewhere, privately or not.
func (d *TypeDecl) Export(private bool) {
	use := Built
	if private {
		use = Sealed
	}
	for _, c := range d.Constructors {
		c.Usage.Note(use)
	}
}
