package microc

import (
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse/grammar"
)

// The words in, range and until are names everywhere but in their statements.
var syntax = &grammar.Grammar[program]{
	Lexicon: grammar.Lexicon{
		Keywords: "break case char Char continue default do else false float Float for if int Int null print printfloat println " +
			"return switch true void while",
		Symbols:     "( ) [ ] { } , ; : ? = += -= *= /= %= || && == != < <= > >= + - * / % ! & ++ --",
		LineComment: "//", BlockComment: [2]string{"/*", "*/"},
		Floats: true, Chars: true, Escapes: true,
		Scan: scan,
	},
	Choices: choices,
}

// scan reads comments, and names the parts of C that micro-C has no token for.
func scan(rest string) (grammar.Kind, int, error) {
	switch rest[0] {
	case '#':
		return grammar.Symbol, 1, ast.Errorf(ast.Loc{}, "micro-C has no preprocessor, and needs no header.")
	case '"':
		return grammar.Symbol, 1, ast.Errorf(ast.Loc{}, "micro-C has no strings: print e writes a number.")
	}
	return scanComment(rest)
}

// scanComment reads (* … *), which nests. White space must follow the star, so that
// (*p) is an expression.
func scanComment(rest string) (grammar.Kind, int, error) {
	opens := func(s string) bool { return len(s) > 2 && s[:2] == "(*" && strings.IndexByte(" \t\r\n", s[2]) >= 0 }
	if !opens(rest) {
		return grammar.Comment, 0, nil
	}
	for i, depth := 2, 1; i < len(rest); i++ {
		if opens(rest[i:]) {
			depth++
		} else if strings.HasPrefix(rest[i:], "*)") {
			depth--
			if depth == 0 {
				return grammar.Comment, i + 2, nil
			}
		}
	}
	return grammar.Comment, 2, grammar.Unterminated("comment")
}

type (
	definition interface{ grammar.Spanned }
	item       interface{ grammar.Spanned } // a declaration or a statement
	statement  interface{ grammar.Spanned }
	expression interface{ grammar.Spanned }
	initial    interface{ grammar.Spanned } // an expression or an *initialList
)

// The unexported fields of the nodes are filled in by the resolver.
type (
	program struct {
		grammar.Node
		Definitions []definition `parser:"@@*"`
	}
	function struct {
		grammar.Node
		Void   bool          `parser:"(@'void' | ('int' | 'Int' | 'char' | 'Char') '*'*)"`
		Name   grammar.Token `parser:"@Ident '('"`
		Params []*parameter  `parser:"('void' | @@ (',' @@)*)? ')'"`
		Body   *block        `parser:"(@@ | ';')"` // nil in a prototype

		code      string
		frame     int  // the words that its variables take in the store
		calls     bool // its body has a call
		recursive bool // one of those is of itself
	}
	parameter struct {
		grammar.Node
		Declarator *declarator `parser:"('int' | 'Int' | 'char' | 'Char') @@"`

		variable *variable
	}
	declaration struct {
		grammar.Node
		Variables []*declared `parser:"('int' | 'Int' | 'char' | 'Char') @@ (',' @@)* ';'"`
	}
	declared struct {
		grammar.Node
		Declarator *declarator `parser:"@@"`
		Value      initial     `parser:"('=' @@)?"`

		variable *variable
	}
	declarator struct {
		grammar.Node
		Pointer bool          `parser:"@'*'*"`
		Name    grammar.Token `parser:"(@Ident"`
		Inner   *declarator   `parser:"| '(' @@ ')')"`
		Sizes   []*size       `parser:"@@*"`
	}
	size struct {
		grammar.Node
		Count grammar.Token `parser:"'[' @Int? ']'"`
	}
	initialList struct {
		grammar.Node
		Values []initial `parser:"'{' (@@ (',' @@?)*)? '}'"`
	}

	block struct {
		grammar.Node
		Items []item `parser:"'{' @@* '}'"`
	}
	exprStmt struct {
		grammar.Node
		Value expression // nil in the empty statement
	}
	jumpStmt struct {
		grammar.Node
		Break bool `parser:"(@'break' | 'continue') ';'"`
	}
	returnStmt struct {
		grammar.Node
		Value expression `parser:"'return' @@? ';'"`
	}
	ifStmt struct {
		grammar.Node
		Cond expression `parser:"'if' '(' @@ ')'"`
		Then statement  `parser:"@@"`
		Else statement  `parser:"('else' @@)?"`
	}
	whileStmt struct {
		grammar.Node
		Cond expression `parser:"'while' '(' @@ ')'"`
		Body statement  `parser:"@@"`
	}
	doStmt struct {
		grammar.Node
		Body  statement  `parser:"'do' @@"`
		Until bool       `parser:"('while' | @'until')"`
		Cond  expression `parser:"'(' @@ ')' ';'?"`
	}
	forStmt struct {
		grammar.Node
		Declaration *declaration `parser:"'for' '(' (@@"`
		Init        expression   `parser:"| @@? ';')"`
		Cond        expression   `parser:"@@? ';'"`
		Step        expression   `parser:"@@? ')'"`
		Body        statement    `parser:"@@"`
	}
	rangeStmt struct {
		grammar.Node
		Target expression   `parser:"'for' @@ 'in' 'range'"`
		Bounds []expression `parser:"'(' @@ (',' @@ (',' @@)?)? ')'"`
		Body   statement    `parser:"@@"`
	}
	switchStmt struct {
		grammar.Node
		Value expression    `parser:"'switch' '(' @@ ')'"`
		Cases []*switchCase `parser:"'{' @@* '}'"`
	}
	switchCase struct {
		grammar.Node
		Labels []*label `parser:"@@+"`
		Items  []item   `parser:"@@*"`
	}
	label struct {
		grammar.Node
		Value expression `parser:"('case' @@ | 'default') ':'"` // nil for default
	}

	name struct {
		grammar.Node
		variable *variable
	}
	literal struct {
		grammar.Node
		value int
	}
	newline  struct{ grammar.Node }
	grouping struct {
		grammar.Node
		Value expression
	}
	unary struct {
		grammar.Node
		Operand expression
	}
	increment struct {
		grammar.Node
		Op     grammar.Token
		Target expression
	}
	binary struct {
		grammar.Node
		Op          grammar.Token
		Left, Right expression
	}
	assignment  binary
	conditional struct {
		grammar.Node
		Cond, Then, Else expression
	}
	index struct {
		grammar.Node
		Array, Index expression
		matrix       *variable // the array of several dimensions that it is a cell of, or nil
	}
	call struct {
		grammar.Node
		Args []expression

		function *function
	}
)

// ungrouped returns e without the parentheses around it.
func ungrouped(e expression) expression {
	for {
		g, ok := e.(*grouping)
		if !ok {
			return e
		}
		e = g.Value
	}
}
