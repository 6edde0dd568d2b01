package parse

import "github.com/graft/graft/ast"

// name returns the current lexeme as a name, and moves past it.
func (p *parser) name() ast.Name {
	name := ast.Name{Text: p.tok.text, Loc: p.tok.loc}
	p.next()
	return name
}

// nameIf is name for a lexeme that must be ok.
func (p *parser) nameIf(ok bool, what string) ast.Name {
	if !ok {
		p.expected(what)
	}
	return p.name()
}

func (p *parser) atUpper() bool { return p.at(kUpper) || p.atHole() }

func (p *parser) lowerName() ast.Name { return p.lowercase("a lowercase name") }

// lowercase is name for a lexeme that must be a LOWER.
func (p *parser) lowercase(what string) ast.Name {
	if p.at(kUpper) {
		p.suspectCapital(p.tok.text)
	}
	return p.nameIf(p.at(kLower), what)
}

// capitalized is nameIf for the name of a module or a constructor.
func (p *parser) capitalized(ok bool, what string) ast.Name {
	if !ok && p.at(kLower) {
		p.suspectLowercase(p.tok.text)
	}
	return p.nameIf(ok, what)
}

// ident = LOWER | UPPER
func (p *parser) anyName() ast.Name { return p.nameIf(p.at(kLower) || p.at(kUpper), "a name") }

// module-name = UPPER | _
func (p *parser) moduleName() ast.Name {
	return p.capitalized(p.atUpper() || p.at(kUnderscore), "a module's name")
}

// lower-names = LOWER { LOWER }
func (p *parser) lowerNames() []ast.Name {
	names := []ast.Name{p.lowerName()}
	for p.at(kLower) {
		names = append(names, p.name())
	}
	return names[:len(names):len(names)]
}

// marked parses a name after a quote or a backquote, which its location takes in.
//
//	type-variable = ' ident
//	tag           = ` ident
func (p *parser) marked(mark kind) ast.Name {
	start := p.start()
	p.want(mark)
	return ast.Name{Text: p.anyName().Text, Loc: p.span(start)}
}

// namesOperator reports whether the nth lexeme from here, which follows a
// parenthesis, is an operator used as a name.
func (p *parser) namesOperator(k kind, n int) bool {
	return k.isOperator() && (terminals[k].roles&startsExpr == 0 || p.peek(n+1) == kRParen)
}

// atOperator is namesOperator for the current lexeme.
func (p *parser) atOperator() bool { return p.namesOperator(p.tok.kind, 0) }

func (p *parser) atValueName() bool {
	return p.at(kLower) || p.at(kLParen) && p.namesOperator(p.peek(1), 1)
}

// value-name = LOWER | ( operator )
func (p *parser) valueName() ast.Name {
	if p.at(kLParen) {
		return p.operatorName(p.opener())
	}
	return p.lowercase("a value's name")
}

// operatorName parses what follows the parenthesis of a value-name.
//
//	operator = PREFIX-OP | INFIX-OP | HASH-OP | LET-OP | AND-OP | DOT-OP open [ ; .. ] close [ <- ]
func (p *parser) operatorName(paren opener) ast.Name {
	index := p.at(kDotOp)
	text := p.nameIf(p.tok.kind.isOperator(), "an operator").Text
	if index {
		bracket, closer := p.indexBracket()
		many := p.got(kSemi)
		if many {
			p.want(kDotDot)
		}
		p.close(bracket, closer)
		text = indexName(text, bracket.kind, closer, many, p.got(kLeftArrow))
	}
	p.close(paren, kRParen)
	return ast.Name{Text: text, Loc: p.span(paren.start())}
}

// indexBracket moves past the bracket that opens an index, and tells what closes it.
func (p *parser) indexBracket() (opener, kind) {
	closer := kRParen
	switch p.tok.kind {
	case kLParen:
	case kLBracket:
		closer = kRBracket
	case kLBrace:
		closer = kRBrace
	default:
		p.expected(`"(", "[" or "{"`)
	}
	return p.opener(), closer
}

func indexName(dot string, open, closer kind, many, assign bool) string {
	name := dot + terminals[open].text
	if many {
		name += ";.."
	}
	name += terminals[closer].text
	if assign {
		name += "<-"
	}
	return name
}

// constructor-name = UPPER | true | false | "[" "]" | ( ) | ( :: )
func (p *parser) constructorName() ast.Name {
	switch p.tok.kind {
	case kLBracket:
		bracket := p.opener()
		p.close(bracket, kRBracket)
		return ast.Name{Text: "[]", Loc: p.span(bracket.start())}
	case kLParen:
		return p.parenConstructor(p.opener())
	}
	return p.capitalized(p.atUpper() || p.at(kTrue) || p.at(kFalse), "a constructor")
}

// parenConstructor parses what follows the parenthesis of a constructor-name.
func (p *parser) parenConstructor(paren opener) ast.Name {
	text := "()"
	if p.got(kColonColon) {
		text = "::"
	}
	p.close(paren, kRParen)
	return ast.Name{Text: text, Loc: p.span(paren.start())}
}

func pathOf(name ast.Name) ast.Path { return ast.Path{Loc: name.Loc, Name: name.Text} }

// lastName returns the last part of path, at the location of the whole.
func lastName(path ast.Path) ast.Name { return ast.Name{Text: path.Name, Loc: path.Loc} }

// part returns path as a part of a longer one.
func (p *parser) part(path ast.Path) *ast.Path {
	if p.version < ast.OCaml504 {
		path.Loc = ast.Loc{}
	}
	return p.paths.Put(path)
}

// dotted returns prefix.name, where name is the last thing parsed.
func (p *parser) dotted(prefix ast.Path, name ast.Name) ast.Path {
	path := ast.Path{Loc: p.span(prefix.Loc.Start()), Prefix: p.part(prefix), Name: name.Text}
	if p.version >= ast.OCaml504 {
		path.NameLoc = p.locs.Put(name.Loc)
	}
	return path
}

// A pathMode says what a path may hold.
type pathMode uint8

const (
	plainPath    pathMode = 0
	withFunctors pathMode = 1 // as in F(X).t
	ofModule     pathMode = 2 // a hole at the end is a module's name
)

// atModule reports whether the current lexeme is a module's name in a path.
func (p *parser) atModule(mode pathMode) bool {
	return p.at(kUpper) || p.atHole() && (mode&ofModule != 0 || p.peek(1) == kDot)
}

// modules parses the modules that begin a path, and tells whether it also moved
// past a dot after them.
//
//	modules = UPPER | modules . UPPER | modules ( modules )
func (p *parser) modules(mode pathMode) (path ast.Path, dot bool) {
	depth := p.depth
	path = pathOf(p.capitalized(p.atUpper(), "a module's name"))
	for !dot {
		if mode&withFunctors != 0 && p.at(kLParen) {
			p.enterPart()
			paren := p.opener()
			arg := p.modulePath(mode)
			p.close(paren, kRParen)
			path = ast.Path{Loc: p.span(path.Loc.Start()), Prefix: p.part(path), Arg: p.part(arg)}
		} else if !p.got(kDot) {
			break
		} else {
			dot = !p.atModule(mode)
			if !dot {
				p.enterPart()
				path = p.dotted(path, p.name())
			}
		}
	}
	p.depth = depth
	return path, dot
}

// enterPart counts a part of a path as a level of nesting, which it is in the tree.
func (p *parser) enterPart() {
	p.depth++
	if p.depth > MaxNesting {
		fail(ast.Errorf(p.tok.loc,
			"This path has too many parts: with what it is nested in, more than %d, which is graft's limit.",
			MaxNesting))
	}
}

// module-path = modules
func (p *parser) modulePath(mode pathMode) ast.Path {
	path, dot := p.modules(mode | ofModule)
	if dot {
		p.expected("a module's name")
	}
	return path
}

// lowerPath parses the name of a field, a type or a class.
//
//	lower-path = [ modules . ] LOWER
func (p *parser) lowerPath(mode pathMode) ast.Path {
	if !p.atModule(mode) {
		return pathOf(p.lowerName())
	}
	return p.finishPath(p.modules(mode))
}

// finishPath parses the end of a lower-path, given the results of modules.
func (p *parser) finishPath(prefix ast.Path, dot bool) ast.Path {
	if !dot { // which modules would have taken
		if prefix.Arg == nil {
			p.suspectCapital(prefix.Name)
		}
		p.expected(quoted(kDot))
	}
	return p.dotted(prefix, p.lowerName())
}

// module-type-path = [ modules . ] ident
func (p *parser) moduleTypePath() ast.Path {
	if !p.atModule(withFunctors) {
		return pathOf(p.anyName())
	}
	path, dot := p.modules(withFunctors)
	if dot || path.Arg != nil {
		return p.finishPath(path, dot)
	}
	return path
}

// constructor-path = constructor-name | modules | modules . ( :: )
func (p *parser) constructorPath() ast.Path {
	if !p.atUpper() {
		return pathOf(p.constructorName())
	}
	path, dot := p.modules(ofModule)
	if !dot {
		return path
	}
	paren := p.wantOpener(kLParen)
	if !p.at(kColonColon) {
		p.expected(quoted(kColonColon))
	}
	return p.dotted(path, p.parenConstructor(paren))
}
