// Package token classifies OCaml's names: keywords, identifiers and operators.
// The lexer and the printer share it, so that they cannot disagree.
package token

import "unicode/utf8"

// IsKeyword reports whether name is reserved in a version of OCaml, given as
// 100 times its major number plus its minor number. The operators that are
// spelled as words, such as mod and or, are keywords. The wildcard _ is not.
func IsKeyword(name string, version int) bool {
	switch name {
	case "and", "as", "assert", "begin", "class", "constraint", "do", "done", "downto",
		"else", "end", "exception", "external", "false", "for", "fun", "function", "functor",
		"if", "in", "include", "inherit", "initializer", "lazy", "let", "match", "method",
		"module", "mutable", "new", "nonrec", "object", "of", "open", "private", "rec",
		"sig", "struct", "then", "to", "true", "try", "type", "val", "virtual", "when",
		"while", "with",
		"or", "mod", "land", "lor", "lxor", "lsl", "lsr", "asr":
		return true
	case "effect":
		return version >= 503
	}
	return false
}

// IsLower reports whether name has the shape of a variable's name. A keyword
// has that shape, and the wildcard _ does not.
func IsLower(name string) bool {
	first := firstLetter(name)
	return name != "_" && (first == '_' || IsLowerLetter(first)) && isWord(name)
}

// IsUpper reports whether name has the shape of a module's or a constructor's name.
func IsUpper(name string) bool { return IsUpperLetter(firstLetter(name)) && isWord(name) }

// IsLatin1 reports whether name is a word with letters of Latin-1, a byte each, as
// OCaml took them before 5.3. No such word is valid UTF-8.
func IsLatin1(name string) bool {
	for _, b := range []byte(name) {
		if !IsNameChar(rune(b)) {
			return false
		}
	}
	return !utf8.ValidString(name)
}

func firstLetter(name string) rune {
	first, size := utf8.DecodeRuneInString(name)
	if size == 1 {
		return rune(name[0])
	}
	return first
}

func isWord(name string) bool {
	for _, r := range name {
		if ('a' > r || r > 'z') && !IsNameChar(r) { // the first test settles most letters
			return IsLatin1(name)
		}
	}
	return true
}

// IsNameChar reports whether r may follow the first character of a name.
func IsNameChar(r rune) bool {
	return IsLowerLetter(r) || IsUpperLetter(r) || '0' <= r && r <= '9' || r == '_' || r == '\''
}

// IsLowerLetter reports whether r is a small letter of ASCII or Latin-9.
func IsLowerLetter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'ß' <= r && r <= 'ÿ' && r != '÷' || r == 'š' || r == 'ž' || r == 'œ'
}

// IsUpperLetter reports whether r is a capital letter of ASCII or Latin-9, or ẞ.
func IsUpperLetter(r rune) bool {
	return 'A' <= r && r <= 'Z' || 'À' <= r && r <= 'Þ' && r != '×' ||
		r == 'Š' || r == 'Ž' || r == 'Œ' || r == 'Ÿ' || r == 'ẞ'
}
