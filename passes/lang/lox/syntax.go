package lox

import "github.com/graft/graft/parse/grammar"

var syntax = &grammar.Grammar[program]{
	Lexicon: grammar.Lexicon{
		Keywords:    "and class else false for fun if nil or print return super this true var while",
		Symbols:     "( ) { } , . - + ; / * ! != = == > >= < <=",
		LineComment: "//",
		Floats:      true, Strings: true, MultilineStrings: true,
	},
	Choices: choices,
}

type (
	declaration interface{ grammar.Spanned }
	statement   interface{ grammar.Spanned }
	expression  interface{ grammar.Spanned }
)

// The unexported fields of the nodes are filled in by the resolver.
type (
	program struct {
		grammar.Node
		Declarations []declaration `parser:"@@*"`
	}

	classDecl struct {
		grammar.Node
		Name    *name       `parser:"'class' @@"`
		Super   *name       `parser:"('<' @@)?"`
		Methods []*function `parser:"'{' @@* '}'"`

		superVar *variable // what super means in the methods
	}
	funDecl struct {
		grammar.Node
		Function *function `parser:"'fun' @@"`
	}
	function struct {
		grammar.Node
		Name   *name   `parser:"@@ '('"`
		Params []*name `parser:"(@@ (',' @@)*)? ')'"`
		Body   *block  `parser:"@@"`

		code  string     // the OCaml function
		class *classDecl // nil unless it is a method
		this  *variable
		calls bool     // its body has a call
		sets  []string // the fields that it assigns through this
	}
	varDecl struct {
		grammar.Node
		Name  *name      `parser:"'var' @@"`
		Value expression `parser:"('=' @@)? ';'"`
	}

	block struct {
		grammar.Node
		Declarations []declaration `parser:"'{' @@* '}'"`
	}
	exprStmt struct {
		grammar.Node
		Value expression
	}
	printStmt struct {
		grammar.Node
		Value expression `parser:"'print' @@ ';'"`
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
	forStmt struct {
		grammar.Node
		Var  *varDecl   `parser:"'for' '(' (@@"`
		Init expression `parser:"| @@? ';')"`
		Cond expression `parser:"@@? ';'"`
		Step expression `parser:"@@? ')'"`
		Body statement  `parser:"@@"`
	}

	// A name declares or uses a variable. As an expression it may also be this.
	name struct {
		grammar.Node
		Token grammar.Token `parser:"@Ident"`

		variable *variable
		unsure   bool // the variable may be undefined when this is evaluated
	}
	literal  struct{ grammar.Node }
	grouping struct {
		grammar.Node
		Value expression
	}
	unary struct {
		grammar.Node
		Operand expression
	}
	binary struct {
		grammar.Node
		Op          grammar.Token
		Left, Right expression
	}
	assignment struct {
		grammar.Node
		Target, Value expression // Target is a *name or a *property
	}
	call struct {
		grammar.Node
		Callee expression
		Args   []expression
	}
	property struct {
		grammar.Node
		Object expression
	}
	super struct {
		grammar.Node

		class *classDecl
		this  *variable
	}
)

func (n *name) text() string { return n.Token.Value }
