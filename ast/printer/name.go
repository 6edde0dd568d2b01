package printer

import (
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// A nameKind tells which spellings a name may have.
type nameKind uint8

const (
	lowerName       nameKind = iota // a type, field, label, method or class
	valueName                       // that, or an operator
	upperName                       // a module
	binderName                      // that, or _
	constructorName                 // that of a module, or one of () [] :: true false
	eitherName                      // a module type, tag or type variable
)

func (k nameKind) String() string {
	return [...]string{
		lowerName:       "a type, field, label or class",
		valueName:       "a value",
		upperName:       "a module",
		binderName:      "a module",
		constructorName: "a constructor",
		eitherName:      "a module type, tag or type variable",
	}[k]
}

// takesLower reports whether such a name may start with a lowercase letter.
func (k nameKind) takesLower() bool { return k == lowerName || k == valueName || k == eitherName }

// takesUpper reports whether such a name may start with a capital.
func (k nameKind) takesUpper() bool { return k != lowerName && k != valueName }

func (p *printer) name(n *ast.Name, kind nameKind) { p.spell(n.Text, kind, &n.Loc) }

// spell writes a name, with the parentheses or the \# that it needs.
func (p *printer) spell(s string, kind nameKind, loc *ast.Loc) {
	switch {
	case kind.takesLower() && token.IsLower(s):
		if token.IsKeyword(s, int(p.version)) {
			p.keywordAsName(s, kind, loc)
			return
		}
	case kind.takesLower() && s == "_":
		p.keywordAsName(s, kind, loc)
		return
	case kind.takesUpper() && token.IsUpper(s):
	case kind == binderName && s == "_":
	case kind == constructorName && isBuiltinConstructor(s):
	case kind == constructorName && s == "::", kind == valueName && token.Classify(s) != token.NotOperator:
		p.operatorAsName(s)
		return
	default:
		p.fail(*loc, "%q is not a valid name for %s.", s, kind)
	}
	switch {
	case isASCII(s):
	case !token.IsLatin1(s):
		p.need(ast.OCaml503, *loc, "The name "+s)
	case p.version >= ast.OCaml503 && !p.anyVersion:
		p.fail(*loc, "The name %+q is in Latin-1, which needs -ocaml-version 5.2 or earlier.", s)
	}
	p.word(s)
}

func (p *printer) keywordAsName(s string, kind nameKind, loc *ast.Loc) {
	if kind == valueName && token.Classify(s) == token.Infix {
		p.operatorAsName(s)
		return
	}
	if p.version < ast.OCaml502 {
		p.need(ast.OCaml502, *loc, "The keyword "+s+" as a name")
	}
	p.word(`\#`)
	p.word(s)
}

func (p *printer) operatorAsName(s string) {
	p.word("( ")
	p.word(s)
	p.word(" )")
}

func isBuiltinConstructor(s string) bool {
	return s == "()" || s == "[]" || s == "true" || s == "false"
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// path writes a path that has no functor application.
func (p *printer) path(path *ast.Path, kind nameKind) {
	if path.Prefix != nil {
		for q := path; q != nil; q = q.Prefix {
			p.require(q.Arg == nil, path.Loc, "a functor application in this path")
		}
		p.require(kind != constructorName || !isBuiltinConstructor(path.Name),
			path.Loc, "a built-in constructor inside a module")
	}
	p.pathParts(path, kind, &path.Loc)
}

// longPath writes a path that may apply functors.
func (p *printer) longPath(path *ast.Path, kind nameKind) { p.pathParts(path, kind, &path.Loc) }

func (p *printer) pathParts(path *ast.Path, kind nameKind, loc *ast.Loc) {
	if path.Prefix != nil {
		p.pathParts(path.Prefix, upperName, loc)
		if path.Arg != nil {
			p.require(kind == upperName, *loc, "a functor application at the end of this path")
			p.char('(')
			p.pathParts(path.Arg, upperName, loc)
			p.char(')')
			return
		}
		p.char('.')
	}
	p.spell(path.Name, kind, loc)
}

// pun writes ~name or ?name.
func (p *printer) pun(l ast.Label, loc ast.Loc) {
	p.char(" ~?"[l.Kind])
	p.spell(l.Name, lowerName, &loc)
}

// label writes ~name: or ?name:, and nothing if there is no label.
func (p *printer) label(l ast.Label, loc ast.Loc) {
	switch {
	case l.Kind == ast.NoLabel:
		return
	case l.Name == "_": // a name in this token, in every version
		p.char(" ~?"[l.Kind])
		p.char('_')
	default:
		p.pun(l, loc)
	}
	p.char(':')
}

func (p *printer) tag(s string, loc *ast.Loc) {
	p.char('`')
	p.spell(s, eitherName, loc)
}

func (p *printer) typeVar(s string, loc *ast.Loc) {
	p.char('\'')
	p.wordIf(len(s) > 1 && s[1] == '\'', " ") // 'a' would be a character
	p.spell(s, eitherName, loc)
}

// abstractTypes writes "type a b".
func (p *printer) abstractTypes(names []ast.Name) {
	p.word("type")
	for i := range names {
		p.char(' ')
		p.name(&names[i], lowerName)
	}
}

// attributeName writes the name of an attribute or an extension, in which most
// keywords stand for themselves. In a quoted extension, {%name|…|}, all do.
func (p *printer) attributeName(n *ast.Name, quoted bool) {
	for rest, more := n.Text, true; more; p.wordIf(more, ".") {
		var part string
		part, rest, more = strings.Cut(rest, ".")
		switch {
		case quoted && (part == "_" || token.IsKeyword(part, int(p.version))):
			p.word(part)
		case part == "_":
			p.keywordAsName(part, lowerName, &n.Loc)
		case !token.IsLower(part) && !token.IsUpper(part):
			p.fail(n.Loc, "%q is not a valid name for an attribute or an extension.", n.Text)
		case part == "or" || part != "effect" && token.Classify(part) != token.Infix:
			p.word(part)
		default:
			p.spell(part, lowerName, &n.Loc)
		}
	}
}
