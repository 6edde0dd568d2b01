// Package grammar is a kit for the front ends of small languages, on top of
// [github.com/alecthomas/participle/v2]. A [Grammar] is a [Lexicon], structs with
// participle's tags, and a [Choice] for each interface type among their fields.
// It comes with locations that point into the user's file, errors in the terms of
// the language, a limit on nesting, and dumps of the tokens and the concrete tree.
//
// Tags name the kinds of token as Ident, Int, Float, String and Char. Capture a
// token into a field of type [Token] to keep its place.
//
// The parser never goes back: a struct or an alternative that has taken a token
// must match. To look further ahead, use (?= … ) in a tag or [Parser.Ahead].
//
// For speed, let a [Choice] pick a statement's struct by its first token, and parse
// expressions with [Operators]: a struct for each level of precedence is ten times
// slower. Nesting is limited by counting brackets and choices, so each cycle in a
// grammar must go through one or the other.
package grammar
