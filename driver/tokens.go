package driver

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

// writeTokens is -dtokens. It lists the tokens that precede an error too.
func writeTokens(w io.Writer, in Input, locations bool) error {
	if !in.isSource() {
		return ast.Errorf(wholeFile(in.Name), "A tree has no tokens for -dtokens to list.")
	}
	tokens, err := parse.Tokens(in.Name, string(in.Data), parse.Options{Version: in.Version})
	out := bufio.NewWriter(w) // keeps the first error for Flush
	for _, t := range tokens {
		if start, end := t.Loc.Start(), t.Loc.End(); locations {
			_, _ = fmt.Fprintf(out, "%d:%d-%d:%d\t", start.Line().Number, start.Column(), end.Line().Number, end.Column())
		}
		text := t.Text
		if strings.ContainsFunc(text, unicode.IsControl) { // one token, one line
			text = strconv.Quote(text)
			text = text[1 : len(text)-1]
		}
		_, _ = fmt.Fprintf(out, "%v\t%s\n", t.Kind, text)
	}
	return cmp.Or(out.Flush(), err)
}
