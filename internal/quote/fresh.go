package quote

import (
	"strconv"
	"strings"

	"github.com/graft/graft/ast/token"
)

// A fresh name is a stem, a separator and a number. A binding operator can have neither
// underscores nor digits, so it has symbols for both.
const (
	wordSeparator   = "__"
	symbolSeparator = "^^"
	symbolDigits    = "!%&+-/:=?@"
)

// FreshName returns the name with a stem and a number.
func FreshName(stem string, number int) string {
	if isBindingOperator(stem) {
		return stem + spellInSymbols(number)
	}
	return stem + wordSeparator + strconv.Itoa(number)
}

// FreshNumber returns the number of a name that [FreshName] could have made, or zero.
func FreshNumber(name string) int {
	separator := wordSeparator
	switch {
	case name == "" || token.IsLowerLetter(rune(name[len(name)-1])): // as most names end
		return 0
	case isBindingOperator(name):
		separator = symbolSeparator
	}
	i := strings.LastIndex(name, separator)
	if i < 0 {
		return 0
	}
	digits := name[i+len(separator):]
	if separator == symbolSeparator {
		digits = strings.Map(func(r rune) rune { return '0' + rune(strings.IndexRune(symbolDigits, r)) }, digits)
	}
	number, err := strconv.ParseUint(digits, 10, 61)
	if err != nil { // counting will never reach a larger one
		return 0
	}
	return int(number)
}

func spellInSymbols(number int) string {
	return symbolSeparator + strings.Map(func(r rune) rune { return rune(symbolDigits[r-'0']) }, strconv.Itoa(number))
}

func isBindingOperator(name string) bool {
	if !strings.HasPrefix(name, "let") && !strings.HasPrefix(name, "and") {
		return false
	}
	class := token.Classify(name)
	return class == token.Let || class == token.And
}
