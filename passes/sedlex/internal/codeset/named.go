package codeset

import "encoding/binary"

// A packedClass is a class of Unicode, in the form that internal/tools/unicode describes.
type packedClass struct{ name, runs string }

func (p packedClass) unpack() (s Set) {
	runs := []byte(p.runs)
	var position rune
	skipRun := func() rune {
		length, size := binary.Uvarint(runs)
		runs = runs[size:]
		position += rune(length)
		return position
	}
	for len(runs) > 0 {
		low := skipRun()
		s = append(s, Range{low, skipRun() - 1})
	}
	return s
}

// otherClasses are those that are not Unicode's. Each is the union of its parts.
var otherClasses = [...]struct {
	name  string
	parts []Set
}{
	{"any", []Set{{{0, Max}}}},
	{"eof", []Set{{{EOF, EOF}}}},
	{"tr8876_ident_char", []Set{isoIdentifier}},
	{"xml_base_char", []Set{xmlBaseChar}},
	{"xml_blank", []Set{xmlBlank}},
	{"xml_combining_char", []Set{xmlCombiningChar}},
	{"xml_digit", []Set{xmlDigit}},
	{"xml_extender", []Set{xmlExtender}},
	{"xml_ideographic", []Set{xmlIdeographic}},
	{"xml_letter", []Set{xmlBaseChar, xmlIdeographic}},
}

// Named returns the set that sedlex calls name, if there is one.
func Named(name string) (Set, bool) {
	for _, class := range otherClasses {
		if class.name == name {
			return Union(class.parts...), true
		}
	}
	for _, class := range unicodeClasses {
		if class.name == name {
			return class.unpack(), true
		}
	}
	return nil, false
}

// Names lists the names that [Named] knows.
func Names() (names []string) {
	for _, class := range otherClasses {
		names = append(names, class.name)
	}
	for _, class := range unicodeClasses {
		names = append(names, class.name)
	}
	return names
}
