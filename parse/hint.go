package parse

// This file adds hints to syntax errors, for the slips that people bring from other
// languages. A hint never decides whether or where a source fails.
//
// Some slips are plain from the lexemes around the error. The parser keeps none of
// those, so after an error the source is scanned again, and valid input pays nothing.
// Others need the grammar: there the parser leaves a suspicion about one lexeme, which
// becomes a hint only if the error is at that lexeme.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/ast"
)

// A suspicion is the hint for an error at one lexeme.
type suspicion struct {
	lexeme ast.Loc
	hint   ast.Note
}

// suspect leaves a hint about loc, in case the current lexeme turns out not to fit.
// The first hint for a lexeme stands.
func (p *parser) suspect(loc ast.Loc, format string, args ...any) {
	if p.suspicion.lexeme != p.tok.loc {
		p.suspicion = suspicion{p.tok.loc, ast.Note{Loc: loc, Message: fmt.Sprintf(format, args...)}}
	}
}

// suspectCapital is for a capitalized name where a lowercase one may be meant.
func (p *parser) suspectCapital(name string) {
	p.suspect(ast.Loc{}, "Only modules and constructors start with a capital letter. Did you mean %s?",
		withInitial(name, unicode.ToLower))
}

// suspectLowercase is for a lowercase name where a capitalized one may be meant.
func (p *parser) suspectLowercase(name string) {
	if initial, _ := utf8.DecodeRuneInString(name); unicode.IsLower(initial) {
		p.suspect(ast.Loc{}, "Modules and constructors start with a capital letter. Did you mean %s?",
			withInitial(name, unicode.ToUpper))
	}
}

func withInitial(name string, change func(rune) rune) string {
	initial, size := utf8.DecodeRuneInString(name)
	return abridge(string(change(initial)) + name[size:])
}

// suspectCutIf is for an else after a sequence, whose first step may be the if that
// it was meant for.
func (p *parser) suspectCutIf(first ast.Expr) {
	conditional, ok := first.(*ast.If)
	for ok && conditional.Else != nil {
		conditional, ok = conditional.Else.(*ast.If)
	}
	if ok && conditional.Stack == nil {
		p.suspect(conditional.Loc, `The ";" after this ends the "if". `+
			`To put several steps in a branch, write: if … then begin …; … end else …`)
	}
}

// fieldType parses the type of a field in a record or its pattern. If the field does
// not parse, its writer probably meant a value.
func fieldType[T any](p *parser, field ast.Path, parse func() T) T {
	outer := p.typedField
	p.typedField = field.Name
	typ := parse()
	if p.at(kEqual) || p.at(kSemi) || p.at(kRBrace) {
		p.typedField = outer
	}
	return typ
}

// addHint adds to d, the error that stopped p, the hint that fits best, if any does.
func (p *parser) addHint(d *ast.Diagnostic, before *history) {
	hint := cmp.Or(
		p.commentHint(d, before), p.quoteHint(d), p.fieldHint(), p.suspicionHint(d), p.branchHint(d, before),
	)
	if hint.Message != "" {
		d.Notes = append(d.Notes, hint)
	}
}

// commentHint is for an error at or soon after what opens a comment in another language.
// Most of those are operators in OCaml, so that some words of the comment may parse.
func (p *parser) commentHint(d *ast.Diagnostic, before *history) ast.Note {
	const message = "%s does not start a comment. In OCaml, a comment is written (* like this *)."
	opener := before.comment
	text := commentOpener(opener)
	switch {
	case text == "":
		return ast.Note{}
	case text == "#" && (p.byteAt(opener.loc.End().Offset()-p.base) != ' ' || !sameLine(opener.loc, d.Loc)):
		return ast.Note{} // a directive, or a call of a method
	case sameLine(opener.loc, d.Loc), sameLine(opener.loc, before.last.loc):
	case text != "/*" || strings.Contains(p.source(ast.Span(opener.loc.Start(), d.Loc.Start())), "*/"):
		return ast.Note{}
	}
	hint := ast.Note{Loc: opener.loc, Message: fmt.Sprintf(message, text)}
	if sameStart(opener.loc, d.Loc) {
		hint.Loc = ast.Loc{}
	}
	return hint
}

// quoteHint is for an error at a single quote that has a partner on its line.
func (p *parser) quoteHint(d *ast.Diagnostic) ast.Note {
	line, _, _ := strings.Cut(p.src[d.Loc.Start().Offset()-p.base:], "\n")
	rest, quoted := strings.CutPrefix(line, "'")
	for i := 0; quoted && i < len(rest); i++ {
		inWord := i+1 < len(rest) && charClasses[rest[i+1]]&cName != 0 // an apostrophe, or a type variable
		switch text := rest[:i]; {
		case rest[i] == '\\':
			i++
		case rest[i] != '\'' || inWord:
		case len(text) < 2 || text[0] == '\\' && !strings.Contains(text, " "): // a character with a bad escape
			return ast.Note{}
		default:
			const message = `Single quotes hold one byte. A string is written in double quotes: "%s".`
			escaped := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`).Replace(text)
			return ast.Note{Message: fmt.Sprintf(message, abridge(escaped))}
		}
	}
	return ast.Note{}
}

func (p *parser) suspicionHint(d *ast.Diagnostic) ast.Note {
	if p.suspicion.lexeme != d.Loc {
		return ast.Note{}
	}
	return p.suspicion.hint
}

// branchHint is for the slips in an if.
func (p *parser) branchHint(d *ast.Diagnostic, before *history) ast.Note {
	empty := func(keyword lexeme) ast.Note {
		if keyword.kind == kThen {
			return ast.Note{Loc: keyword.loc, Message: `This "then" has no expression. To do nothing, write: then ()`}
		}
		return ast.Note{Loc: keyword.loc, Message: `This "else" has no expression. Give it one, or leave it out.`}
	}
	blamesLet := slices.ContainsFunc(d.Notes, func(n ast.Note) bool { return sameStart(n.Loc, before.let) })
	switch last := before.last; {
	case d.Loc != p.tok.loc: // the lexer's error
	case opensBranch(last.kind) && !p.starts(startsExpr):
		return empty(last)
	case opensBranch(before.beforeLet.kind) && blamesLet && p.endsDefinition():
		return empty(before.beforeLet)
	case p.at(kElse) && (last.kind == kSemi || last.kind == kSemiSemi):
		return ast.Note{Loc: last.loc, Message: fmt.Sprintf(`This %s ends the "if". Remove it.`, quoted(last.kind))}
	case p.at(kThen) && before.elseIf.kind == kLower:
		word := before.elseIf
		return ast.Note{Loc: word.loc, Message: fmt.Sprintf(`OCaml has no %q. Write "else if".`, word.text)}
	}
	return ast.Note{}
}

// endsDefinition reports whether the current lexeme could end a definition.
func (p *parser) endsDefinition() bool {
	return p.at(kEOF) || p.at(kLet) || p.at(kSemiSemi) || p.at(kEnd) || p.starts(startsItem)
}

func (p *parser) fieldHint() ast.Note {
	if p.typedField == "" {
		return ast.Note{}
	}
	const message = `A ":" gives a field's type. Its value follows "=", as in { %s = …; … }.`
	return ast.Note{Message: fmt.Sprintf(message, abridge(p.typedField))}
}
