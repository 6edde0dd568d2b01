package parse

import "github.com/graft/graft/ast/token"

// A kind is a terminal of the grammar.
type kind uint8

const (
	kEOF kind = iota
	kLower
	kUpper
	kInt
	kFloat
	kChar
	kString
	kQuotedExpr // {%name|…|}
	kQuotedItem // {%%name|…|}
	kLabel      // ~name:
	kOptLabel   // ?name:

	// Operators.
	kPrefixOp
	kHashOp
	kDotOp
	kLetOp
	kAndOp
	kCompareOp
	kConcatOp
	kAddOp
	kMultiplyOp
	kPowerOp
	kBang
	kPlus
	kPlusDot
	kPlusEqual
	kMinus
	kMinusDot
	kStar
	kPercent
	kEqual
	kLess
	kGreater
	kBarBar
	kAmpersand
	kAmperAmper
	kColonEqual

	// Punctuation.
	kArrow
	kLeftArrow
	kBackquote
	kBar
	kColon
	kColonColon
	kColonGreater
	kComma
	kDot
	kDotDot
	kHash
	kQuestion
	kQuote
	kSemi
	kSemiSemi
	kTilde
	kUnderscore
	kLParen
	kRParen
	kLBrace
	kRBrace
	kLBraceLess
	kGreaterRBrace
	kLBracket
	kRBracket
	kLBracketBar
	kBarRBracket
	kLBracketLess
	kLBracketGreater
	kGreaterRBracket
	kAttribute
	kItemAttribute
	kFloatingAttribute
	kExtension
	kItemExtension

	// Keywords.
	kAnd
	kAs
	kAssert
	kBegin
	kClass
	kConstraint
	kDo
	kDone
	kDownto
	kEffect
	kElse
	kEnd
	kException
	kExternal
	kFalse
	kFor
	kFun
	kFunction
	kFunctor
	kIf
	kIn
	kInclude
	kInherit
	kInitializer
	kLazy
	kLet
	kMatch
	kMethod
	kModule
	kMutable
	kNew
	kNonrec
	kObject
	kOf
	kOpen
	kOr
	kPrivate
	kRec
	kSig
	kStruct
	kThen
	kTo
	kTrue
	kTry
	kType
	kVal
	kVirtual
	kWhen
	kWhile
	kWith
)

func (k kind) isKeyword() bool  { return terminals[k].keyword }
func (k kind) isOperator() bool { return terminals[k].operator }

// A role is a set of constructs that a terminal can begin.
type role uint16

const (
	startsExpr role = 1 << iota
	startsSimpleExpr
	startsArg
	startsPattern
	startsParam
	startsItem
	startsClassField

	simpleExprRoles    = startsExpr | startsSimpleExpr | startsArg
	simplePatternRoles = startsPattern | startsParam
	atomRoles          = simpleExprRoles | simplePatternRoles
	labelRoles         = startsArg | startsExpr | simplePatternRoles // a tuple can begin with a label
)

// terminals describes each kind. It has room for any byte, so that indexing it
// needs no bounds check.
var terminals = [256]struct {
	text  string // empty if the kind has many spellings
	roles role
	prec  token.Precedence // if it can follow an expression's left operand

	keyword  bool
	operator bool // in parentheses, it names a value
}{
	kLower:      {roles: atomRoles},
	kUpper:      {roles: atomRoles},
	kInt:        {roles: atomRoles},
	kFloat:      {roles: atomRoles},
	kChar:       {roles: atomRoles},
	kString:     {roles: atomRoles},
	kQuotedExpr: {roles: atomRoles},
	kQuotedItem: {roles: startsItem | startsClassField},
	kLabel:      {roles: labelRoles},
	kOptLabel:   {roles: startsArg | startsParam},

	kPrefixOp:   {roles: simpleExprRoles, operator: true},
	kHashOp:     {operator: true},
	kDotOp:      {operator: true},
	kAndOp:      {operator: true},
	kLetOp:      {roles: startsExpr, operator: true},
	kCompareOp:  {prec: token.Compare, operator: true},
	kConcatOp:   {prec: token.Concat, operator: true},
	kAddOp:      {prec: token.Add, operator: true},
	kMultiplyOp: {prec: token.Multiply, operator: true},
	kPowerOp:    {prec: token.Power, operator: true},
	kBang:       {text: "!", roles: simpleExprRoles, operator: true},
	kPlus:       {text: "+", roles: startsExpr | simplePatternRoles, prec: token.Add, operator: true},
	kPlusDot:    {text: "+.", roles: startsExpr, prec: token.Add, operator: true},
	kPlusEqual:  {text: "+=", prec: token.Add, operator: true},
	kMinus:      {text: "-", roles: startsExpr | simplePatternRoles, prec: token.Add, operator: true},
	kMinusDot:   {text: "-.", roles: startsExpr, prec: token.Add, operator: true},
	kStar:       {text: "*", prec: token.Multiply, operator: true},
	kPercent:    {text: "%", prec: token.Multiply, operator: true},
	kEqual:      {text: "=", prec: token.Compare, operator: true},
	kLess:       {text: "<", prec: token.Compare, operator: true},
	kGreater:    {text: ">", prec: token.Compare, operator: true},
	kBarBar:     {text: "||", prec: token.Or, operator: true},
	kAmpersand:  {text: "&", prec: token.Conjunction, operator: true},
	kAmperAmper: {text: "&&", prec: token.Conjunction, operator: true},
	kColonEqual: {text: ":=", prec: token.Assign, operator: true},

	kArrow:             {text: "->"},
	kLeftArrow:         {text: "<-"},
	kBackquote:         {text: "`", roles: atomRoles},
	kBar:               {text: "|"},
	kColon:             {text: ":"},
	kColonColon:        {text: "::", prec: token.Cons},
	kColonGreater:      {text: ":>"},
	kComma:             {text: ",", prec: token.Comma},
	kDot:               {text: "."},
	kDotDot:            {text: ".."},
	kHash:              {text: "#", roles: simplePatternRoles},
	kQuestion:          {text: "?", roles: startsArg | startsParam},
	kQuote:             {text: "'"},
	kSemi:              {text: ";"},
	kSemiSemi:          {text: ";;", roles: startsItem},
	kTilde:             {text: "~", roles: labelRoles},
	kUnderscore:        {text: "_", roles: startsExpr | simplePatternRoles},
	kLParen:            {text: "(", roles: atomRoles},
	kRParen:            {text: ")"},
	kLBrace:            {text: "{", roles: atomRoles},
	kRBrace:            {text: "}"},
	kLBraceLess:        {text: "{<", roles: simpleExprRoles},
	kGreaterRBrace:     {text: ">}"},
	kLBracket:          {text: "[", roles: atomRoles},
	kRBracket:          {text: "]"},
	kLBracketBar:       {text: "[|", roles: atomRoles},
	kBarRBracket:       {text: "|]"},
	kLBracketLess:      {text: "[<"},
	kLBracketGreater:   {text: "[>"},
	kGreaterRBracket:   {text: ">]"},
	kAttribute:         {text: "[@", prec: token.Attribute},
	kItemAttribute:     {text: "[@@"},
	kFloatingAttribute: {text: "[@@@", roles: startsItem | startsClassField},
	kExtension:         {text: "[%", roles: atomRoles},
	kItemExtension:     {text: "[%%", roles: startsItem | startsClassField},

	kAnd:         {text: "and", keyword: true},
	kAs:          {text: "as", keyword: true},
	kAssert:      {text: "assert", roles: startsExpr, keyword: true},
	kBegin:       {text: "begin", roles: simpleExprRoles, keyword: true},
	kClass:       {text: "class", roles: startsItem, keyword: true},
	kConstraint:  {text: "constraint", roles: startsClassField, keyword: true},
	kDo:          {text: "do", keyword: true},
	kDone:        {text: "done", keyword: true},
	kDownto:      {text: "downto", keyword: true},
	kEffect:      {text: "effect", roles: startsPattern, keyword: true},
	kElse:        {text: "else", keyword: true},
	kEnd:         {text: "end", keyword: true},
	kException:   {text: "exception", roles: startsPattern | startsItem, keyword: true},
	kExternal:    {text: "external", roles: startsItem, keyword: true},
	kFalse:       {text: "false", roles: atomRoles, keyword: true},
	kFor:         {text: "for", roles: startsExpr, keyword: true},
	kFun:         {text: "fun", roles: startsExpr, keyword: true},
	kFunction:    {text: "function", roles: startsExpr, keyword: true},
	kFunctor:     {text: "functor", keyword: true},
	kIf:          {text: "if", roles: startsExpr, keyword: true},
	kIn:          {text: "in", keyword: true},
	kInclude:     {text: "include", roles: startsItem, keyword: true},
	kInherit:     {text: "inherit", roles: startsClassField, keyword: true},
	kInitializer: {text: "initializer", roles: startsClassField, keyword: true},
	kLazy:        {text: "lazy", roles: startsExpr | startsPattern, keyword: true},
	kLet:         {text: "let", roles: startsExpr, keyword: true},
	kMatch:       {text: "match", roles: startsExpr, keyword: true},
	kMethod:      {text: "method", roles: startsClassField, keyword: true},
	kModule:      {text: "module", roles: startsItem, keyword: true},
	kMutable:     {text: "mutable", keyword: true},
	kNew:         {text: "new", roles: simpleExprRoles, keyword: true},
	kNonrec:      {text: "nonrec", keyword: true},
	kObject:      {text: "object", roles: simpleExprRoles, keyword: true},
	kOf:          {text: "of", keyword: true},
	kOpen:        {text: "open", roles: startsItem, keyword: true},
	kOr:          {text: "or", prec: token.Or, operator: true, keyword: true},
	kPrivate:     {text: "private", keyword: true},
	kRec:         {text: "rec", keyword: true},
	kSig:         {text: "sig", keyword: true},
	kStruct:      {text: "struct", keyword: true},
	kThen:        {text: "then", keyword: true},
	kTo:          {text: "to", keyword: true},
	kTrue:        {text: "true", roles: atomRoles, keyword: true},
	kTry:         {text: "try", roles: startsExpr, keyword: true},
	kType:        {text: "type", roles: startsItem, keyword: true},
	kVal:         {text: "val", roles: startsItem | startsClassField, keyword: true},
	kVirtual:     {text: "virtual", keyword: true},
	kWhen:        {text: "when", keyword: true},
	kWhile:       {text: "while", roles: startsExpr, keyword: true},
	kWith:        {text: "with", keyword: true},
}

// A spelling is a word or a run of symbols that is a terminal of its own.
type spelling struct {
	text string
	kind kind
}

// A spellingTable is an open-addressed hash table. It is so sparse that most
// names cost one probe, which is several times faster than a map or a switch.
type spellingTable [1024]spelling

func (table *spellingTable) fill() {
	for k, t := range &terminals {
		if t.text != "" {
			*table.find(t.text) = spelling{t.text, kind(k)}
		}
	}
	for _, word := range [...]string{"mod", "land", "lor", "lxor", "lsl", "lsr", "asr", "!="} {
		*table.find(word) = spelling{word, infixKind(word)}
	}
}

// find returns the entry for text, which has the kind kEOF if there is none.
func (table *spellingTable) find(text string) *spelling {
	for h := uint(text[0])*37 + uint(text[len(text)-1])*11 + uint(len(text))*131; ; h++ {
		if s := &table[h%uint(len(table))]; s.kind == kEOF || s.text == text {
			return s
		}
	}
}

// infixKind returns the kind of an infix operator that is not a terminal of its own.
func infixKind(op string) kind {
	switch token.InfixPrecedence(op) {
	case token.Concat:
		return kConcatOp
	case token.Add:
		return kAddOp
	case token.Multiply:
		return kMultiplyOp
	case token.Power:
		return kPowerOp
	default:
		return kCompareOp
	}
}
