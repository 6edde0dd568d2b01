package parse

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// utf8Lead is the least byte that can begin a character outside ASCII.
const utf8Lead = 0xC0

// nameEnd returns the end of what may be a name at i, whichever characters outside
// ASCII it has, or i if nothing like one is there.
func (l *lexer) nameEnd(i int) int {
	if !l.is(i, cLetter) && l.byteAt(i) < utf8Lead {
		return i
	}
	for {
		i = l.skip(i, cName)
		if l.byteAt(i) < utf8Lead {
			return i
		}
		for i++; !utf8.RuneStart(l.byteAt(i)); {
			i++
		}
	}
}

// skipRaw returns the end of the \# at i, or i if there is none.
func (l *lexer) skipRaw(i int) int {
	if strings.HasPrefix(l.src[i:], `\#`) {
		return i + 2
	}
	return i
}

// unusualName reads a name that has accents or is escaped, as \#effect is.
func (l *lexer) unusualName(t *lexeme, i int) int {
	first := l.skipRaw(i)
	end := l.nameEnd(first)
	if end == first {
		if c := l.src[i]; c >= utf8.RuneSelf {
			l.failf(i, i+1, "Illegal byte 0x%02X: it is not UTF-8. If the file is in Latin-1, save it as UTF-8.", c)
		}
		l.failf(i, i+1, "Illegal character %q.", l.src[i])
	}
	if first > i {
		l.need(ast.OCaml502, l.loc(i, end), "A raw identifier")
	}
	t.kind, t.text = kLower, l.validName(first, end)
	if token.IsUpper(t.text) {
		if first > i {
			l.failf(i, end, "%s cannot be a raw identifier: it must start with a lowercase letter.", t.text)
		}
		t.kind = kUpper
	}
	return end
}

// label reads ~name: or ?name:, and returns i if neither is there.
func (l *lexer) label(t *lexeme, i int) int {
	first := l.skipRaw(i + 1)
	end, hole := l.nameEnd(first), l.isHole(first)
	if hole {
		end = l.skip(first+1, cDigit)
	}
	if end == first || l.byteAt(end) != ':' {
		return i
	}
	if first > i+1 {
		l.need(ast.OCaml502, l.loc(i+1, end), "A raw identifier")
	}
	t.kind, t.text = kLabel, l.src[first:end]
	if l.src[i] == '?' {
		t.kind = kOptLabel
	}
	if !hole {
		t.text = l.validName(first, end)
	}
	if token.IsUpper(t.text) {
		l.failf(i, end+1, "%s cannot be a label: it must start with a lowercase letter.", t.text)
	}
	if first == i+1 && token.IsKeyword(t.text, int(l.version)) {
		l.failf(i, end+1, "%s is a keyword, so it cannot be a label.", t.text)
	}
	return end + 1
}

// validName returns the normal form of the name from i to j, which may have dots.
func (l *lexer) validName(i, j int) string {
	if l.version < ast.OCaml503 && token.IsLatin1(l.src[i:j]) {
		return l.src[i:j]
	}
	name := l.normalName(i, j)
	for _, r := range name {
		if r >= utf8.RuneSelf && !token.IsNameChar(r) {
			l.failf(i, j,
				"Illegal character %#U. Outside strings and comments, OCaml takes only ASCII and the letters of Latin-9.", r)
		} else if r >= utf8.RuneSelf {
			l.need(ast.OCaml503, l.loc(i, j), "A name with a letter outside ASCII")
		}
	}
	return name
}

// normalName returns the text from i to j with its accents composed.
func (l *lexer) normalName(i, j int) string {
	name, ok := compose(l.src[i:j])
	if !ok {
		l.failf(i, j, "The name %+q is not valid UTF-8. If the file is in Latin-1, save it as UTF-8.", name)
	}
	return name
}

// ModuleName returns the module that a file defines, given the part of its name before
// the first dot. From OCaml 5.3 on, the first letter may be outside ASCII.
func ModuleName(stem string, version ast.Version) string {
	if version >= ast.OCaml503 {
		stem, _ = compose(stem)
	}
	first, size := utf8.DecodeRuneInString(stem)
	switch {
	case !token.IsLowerLetter(first), size > 1 && version < ast.OCaml503:
		return stem
	case first == 'ß':
		return "ẞ" + stem[size:]
	}
	return string(unicode.ToUpper(first)) + stem[size:]
}

// compose joins letters and combining accents into the letters of Latin-9, and
// reports whether name is UTF-8. It is not all of NFC, which would also turn
// characters that OCaml refuses, such as the Kelvin sign, into letters.
func compose(name string) (string, bool) {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return name, true
	}
	if strings.ContainsRune(name, utf8.RuneError) {
		return name, false
	}
	var out []rune
	for _, r := range name {
		plain, accented := accent(r)
		if last := len(out) - 1; last >= 0 && strings.ContainsRune(plain, out[last]) {
			out[last] = []rune(accented)[strings.IndexRune(plain, out[last])]
		} else {
			out = append(out, r)
		}
	}
	return string(out), true
}

// accent returns the letters that a combining mark applies to, and what they become.
func accent(mark rune) (plain, accented string) {
	switch mark {
	case 0x300:
		return "AEIOUaeiou", "ÀÈÌÒÙàèìòù"
	case 0x301:
		return "AEIOUYaeiouy", "ÁÉÍÓÚÝáéíóúý"
	case 0x302:
		return "AEIOUaeiou", "ÂÊÎÔÛâêîôû"
	case 0x303:
		return "ANOano", "ÃÑÕãñõ"
	case 0x308:
		return "AEIOUYaeiouy", "ÄËÏÖÜŸäëïöüÿ"
	case 0x30A:
		return "Aa", "Åå"
	case 0x30C:
		return "SZsz", "ŠŽšž"
	case 0x327:
		return "Cc", "Çç"
	}
	return "", ""
}
