package stringconv

// This file has the styles of ~capitalize. Only ASCII letters have a case.

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
)

// A style is a way to write a name whose words are parted by underscores.
type style struct {
	name      string
	separator string
	capitals  capitals
}

// capitals tells which letters are in upper case.
type capitals uint8

const (
	none capitals = iota
	firstWord
	laterWords
	everyWord
	everyLetter
	everyOtherLetter
)

var styles = [...]style{
	{"PascalCase", "", everyWord},
	{"camelCase", "", laterWords},
	{"snake_case", "_", none},
	{"Capitalized_snake_case", "_", firstWord},
	{"Pascal_Snake_Case", "_", everyWord},
	{"SCREAMING_SNAKE_CASE", "_", everyLetter},
	{"aLtErNaTiNg_sNaKe_cAsE", "_", everyOtherLetter},
	{"kebab-case", "-", none},
	{"Capitalized-kebab-case", "-", firstWord},
	{"Pascal-Kebab-Case", "-", everyWord},
	{"SCREAMING-KEBAB-CASE", "-", everyLetter},
	{"aLtErNaTiNg-kEbAb-cAsE", "-", everyOtherLetter},
	{"Sentence case", " ", firstWord},
	{"Title Case", " ", everyWord},
	{"lower sentence case", " ", none},
	{"UPPER SENTENCE CASE", " ", everyLetter},
	{"aLtErNaTiNg sEnTeNcE CaSe", " ", everyOtherLetter},
}

// styleShape is the shape of a style's name.
func styleShape() mapper.Shape[*style] {
	names := make([]string, len(styles))
	for i, s := range styles {
		names[i] = strconv.Quote(s.name)
	}
	return mapper.NewShape("one of "+strings.Join(names, ", "), func(e ast.Expr) (*style, bool) {
		name, _ := ast.StringValue(e)
		for i := range styles {
			if styles[i].name == name {
				return &styles[i], true
			}
		}
		return nil, false
	})
}

func (s *style) apply(name string) string {
	text := []byte(lowerASCII(name))
	for i, c := range text {
		if 'a' <= c && c <= 'z' && s.capitals.include(name, i) {
			text[i] = c - 'a' + 'A'
		}
	}
	return strings.ReplaceAll(string(text), "_", s.separator)
}

// include reports whether the letter at index i of name is a capital.
func (c capitals) include(name string, i int) bool {
	switch c {
	case firstWord:
		return i == 0
	case laterWords:
		return i > 0 && name[i-1] == '_'
	case everyWord:
		return i == 0 || name[i-1] == '_'
	case everyOtherLetter:
		return i%2 == 1
	}
	return c == everyLetter
}

// lowerASCII is OCaml's String.lowercase_ascii.
func lowerASCII(s string) string {
	text := []byte(s)
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] = c - 'A' + 'a'
		}
	}
	return string(text)
}
