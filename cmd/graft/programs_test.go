package main

import (
	"encoding/binary"
	"encoding/hex"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes"
)

// TestMain puts three programs on the scripts' PATH: graft, a custom driver with
// the passes below, and one of those as an executable.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"graft": main,
		"custom": func() {
			driver.Main(append(passes.All(), appendPass, cookiePass, tastePass, malformedPass, panicPass)...)
		},
		"append-pass": func() { mapper.Main(appendPass) },
	})
}

// onStrings returns a rule that replaces each string literal.
func onStrings(replace func(c *mapper.Context, text string) ast.Expr) []mapper.Rule {
	return []mapper.Rule{mapper.Rewrite(func(c *mapper.Context, e ast.Expr) ast.Expr {
		if text, ok := ast.StringValue(e); ok {
			return replace(c.At(e), text)
		}
		return e
	})}
}

var appendPass = &mapper.Pass{
	Name:     "append",
	Doc:      "Appends the words to each string literal",
	Operands: "WORD…",
	Setup: func(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		return func(*mapper.Context) []mapper.Rule {
			return onStrings(func(c *mapper.Context, text string) ast.Expr {
				return ast.NewString(c.Loc, text+strings.Join(flags.Args(), "+"))
			})
		}
	},
}

var cookiePass = &mapper.Pass{
	Name: "cookie",
	Doc:  "Leaves the tree alone and sets a cookie",
	Setup: func(*pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
		return func(c *mapper.Context) []mapper.Rule {
			c.SetCookie("flavour", ast.NewString(c.Loc, "ginger"))
			return nil
		}
	},
}

var tastePass = &mapper.Pass{
	Name: "taste",
	Doc:  "[%flavour] is the cookie of that name",
	Rules: []mapper.Rule{mapper.ExprExtension("flavour", mapper.Empty, func(c *mapper.Context, _ struct{}) (ast.Expr, error) {
		return c.Cookie("flavour"), nil
	})},
}

var malformedPass = &mapper.Pass{
	Name:  "malformed",
	Doc:   "Replaces each string literal with a tuple of no parts",
	Rules: onStrings(func(c *mapper.Context, _ string) ast.Expr { return &ast.Tuple{Meta: ast.Meta{Loc: c.Loc}} }),
}

var panicPass = &mapper.Pass{
	Name:  "panic",
	Doc:   "Panics at the first string literal",
	Rules: onStrings(func(_ *mapper.Context, text string) ast.Expr { panic(text) }),
}

// marshal is the script command that writes binary trees which no encoder would.
func marshal(ts *testscript.TestScript, args []string) {
	objects, err := strconv.Atoi(args[1])
	ts.Check(err)
	structure, err := hex.DecodeString(strings.Join(args[2:], ""))
	ts.Check(err)
	file := []byte("Caml1999M035")
	value := func(data []byte, objects int) {
		for _, word := range []int{0x8495A6BE, len(data), objects, 2 * len(data), 2 * len(data)} {
			file = binary.BigEndian.AppendUint32(file, uint32(word))
		}
		file = append(file, data...)
	}
	value([]byte("\x24x.ml"), 1)
	value(structure, objects)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), file, 0o666))
}
