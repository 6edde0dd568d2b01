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

	// The terminals from kPrefixOp to kColonEqual can name a value.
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

	// The rest are keywords.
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

func (k kind) isKeyword() bool  { return k >= kAnd }
func (k kind) isOperator() bool { return kPrefixOp <= k && k <= kColonEqual || k == kOr }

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

	kPrefixOp:   {roles: simpleExprRoles},
	kLetOp:      {roles: startsExpr},
	kCompareOp:  {prec: token.Compare},
	kConcatOp:   {prec: token.Concat},
	kAddOp:      {prec: token.Add},
	kMultiplyOp: {prec: token.Multiply},
	kPowerOp:    {prec: token.Power},
	kBang:       {text: "!", roles: simpleExprRoles},
	kPlus:       {text: "+", roles: startsExpr | simplePatternRoles, prec: token.Add},
	kPlusDot:    {text: "+.", roles: startsExpr, prec: token.Add},
	kPlusEqual:  {text: "+=", prec: token.Add},
	kMinus:      {text: "-", roles: startsExpr | simplePatternRoles, prec: token.Add},
	kMinusDot:   {text: "-.", roles: startsExpr, prec: token.Add},
	kStar:       {text: "*", prec: token.Multiply},
	kPercent:    {text: "%", prec: token.Multiply},
	kEqual:      {text: "=", prec: token.Compare},
	kLess:       {text: "<", prec: token.Compare},
	kGreater:    {text: ">", prec: token.Compare},
	kBarBar:     {text: "||", prec: token.Or},
	kAmpersand:  {text: "&", prec: token.Conjunction},
	kAmperAmper: {text: "&&", prec: token.Conjunction},
	kColonEqual: {text: ":=", prec: token.Assign},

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

	kAnd:         {text: "and"},
	kAs:          {text: "as"},
	kAssert:      {text: "assert", roles: startsExpr},
	kBegin:       {text: "begin", roles: simpleExprRoles},
	kClass:       {text: "class", roles: startsItem},
	kConstraint:  {text: "constraint", roles: startsClassField},
	kDo:          {text: "do"},
	kDone:        {text: "done"},
	kDownto:      {text: "downto"},
	kEffect:      {text: "effect", roles: startsPattern},
	kElse:        {text: "else"},
	kEnd:         {text: "end"},
	kException:   {text: "exception", roles: startsPattern | startsItem},
	kExternal:    {text: "external", roles: startsItem},
	kFalse:       {text: "false", roles: atomRoles},
	kFor:         {text: "for", roles: startsExpr},
	kFun:         {text: "fun", roles: startsExpr},
	kFunction:    {text: "function", roles: startsExpr},
	kFunctor:     {text: "functor"},
	kIf:          {text: "if", roles: startsExpr},
	kIn:          {text: "in"},
	kInclude:     {text: "include", roles: startsItem},
	kInherit:     {text: "inherit", roles: startsClassField},
	kInitializer: {text: "initializer", roles: startsClassField},
	kLazy:        {text: "lazy", roles: startsExpr | startsPattern},
	kLet:         {text: "let", roles: startsExpr},
	kMatch:       {text: "match", roles: startsExpr},
	kMethod:      {text: "method", roles: startsClassField},
	kModule:      {text: "module", roles: startsItem},
	kMutable:     {text: "mutable"},
	kNew:         {text: "new", roles: simpleExprRoles},
	kNonrec:      {text: "nonrec"},
	kObject:      {text: "object", roles: simpleExprRoles},
	kOf:          {text: "of"},
	kOpen:        {text: "open", roles: startsItem},
	kOr:          {text: "or", prec: token.Or},
	kPrivate:     {text: "private"},
	kRec:         {text: "rec"},
	kSig:         {text: "sig"},
	kStruct:      {text: "struct"},
	kThen:        {text: "then"},
	kTo:          {text: "to"},
	kTrue:        {text: "true", roles: atomRoles},
	kTry:         {text: "try", roles: startsExpr},
	kType:        {text: "type", roles: startsItem},
	kVal:         {text: "val", roles: startsItem | startsClassField},
	kVirtual:     {text: "virtual"},
	kWhen:        {text: "when"},
	kWhile:       {text: "while", roles: startsExpr},
	kWith:        {text: "with"},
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
	for k, t := range terminals[:kWith+1] {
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
