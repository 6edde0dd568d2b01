package parse

import "sync"

// A charClass is a set of the classes that a byte belongs to.
type charClass uint16

const (
	cBlank        charClass = 1 << iota
	cLetter                 // begins an ASCII name
	cName                   // continues one
	cDigit                  // 0-9
	cOctal                  // 0-7
	cBinary                 // 0-1
	cHex                    // 0-9 a-f A-F
	cUnderscore             // separates digits
	cSymbol                 // continues an operator
	cHash                   // continues a prefix or a hash operator
	cDotSymbol              // follows the dot of an index operator
	cBinderSymbol           // follows let or and in a binding operator
	cInComment              // may mean something in a comment
	cInString               // may mean something in a string
)

// The lexer's tables are filled in when the first source is opened.
var (
	tablesOnce  sync.Once
	charClasses [256]charClass
	spellings   spellingTable
)

func fillTables() {
	fillCharClasses(&charClasses)
	spellings.fill()
}

func fillCharClasses(table *[256]charClass) {
	const letters = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	set := func(class charClass, chars string) {
		for i := range len(chars) {
			table[chars[i]] |= class
		}
	}
	set(cBlank, " \t\f")
	set(cLetter|cName, letters)
	set(cName, "'")
	set(cDigit|cHex|cName, "0123456789")
	set(cOctal, "01234567")
	set(cBinary, "01")
	set(cHex, "abcdefABCDEF")
	set(cUnderscore, "_")
	set(cSymbol, "!$%&*+-./:<=>?@^|~")
	set(cHash, "#")
	set(cDotSymbol, "!$%&*+-/:=>?@^|")
	set(cBinderSymbol, "$&*+-/<=>@^|")
	set(cInComment, "(*\"{'\n")
	set(cInString, "\"\\\r\n")
}

// byteAt returns the byte at i, or zero past the end of the source.
func (l *lexer) byteAt(i int) byte {
	if uint(i) < uint(len(l.src)) {
		return l.src[i]
	}
	return 0
}

// is reports whether there is a byte of the class at i.
func (l *lexer) is(i int, class charClass) bool { return charClasses[l.byteAt(i)]&class != 0 }

// skip returns the end of the run of bytes of the class that starts at i.
func (l *lexer) skip(i int, class charClass) int {
	src := l.src
	for uint(i) < uint(len(src)) && charClasses[src[i]]&class != 0 {
		i++
	}
	return i
}

// seek returns the place of the first byte of the class from i on, or the end of
// the source.
func (l *lexer) seek(i int, class charClass) int {
	src := l.src
	for uint(i) < uint(len(src)) && charClasses[src[i]]&class == 0 {
		i++
	}
	return i
}

// lineEnd returns the end of the line break that starts at i, or i if none does.
// A line break is any number of carriage returns and a line feed.
func (l *lexer) lineEnd(i int) int {
	j := i
	for l.byteAt(j) == '\r' {
		j++
	}
	if l.byteAt(j) == '\n' {
		return j + 1
	}
	return i
}
