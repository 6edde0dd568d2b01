package pipeline

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/chain"
	"github.com/graft/graft/parse"
)

// writeTokens is -dtokens for OCaml. It lists the tokens that precede an error too.
func writeTokens(w io.Writer, in chain.Input, form string, locations bool) error {
	if in.Guest != nil {
		return ast.Errorf(chain.WholeFile(in.Name),
			"The language %s has no grammar for -dtokens to ask.", in.Guest.Name)
	}
	if !chain.IsSource(in) {
		return ast.Errorf(chain.WholeFile(in.Name), "A tree has no tokens for -dtokens to list.")
	}
	tokens, err := parse.Tokens(in.Name, string(in.Data), parse.Options{Version: in.Version})
	out := bufio.NewWriter(w) // keeps the first error for Flush
	if form == FormXML {
		_, _ = out.WriteString("<tokens>\n")
		for _, t := range tokens {
			_, _ = fmt.Fprintf(out, "<%v> ", t.Kind)
			_ = xml.EscapeText(out, []byte(t.Text))
			_, _ = fmt.Fprintf(out, " </%v>\n", t.Kind)
		}
		_, _ = out.WriteString("</tokens>\n")
		return cmp.Or(out.Flush(), err)
	}
	for _, t := range tokens {
		if locations {
			start, end := t.Loc.Start(), t.Loc.End()
			_, _ = fmt.Fprintf(out, "%d:%d-%d:%d\t",
				start.Line().Number, start.Column(), end.Line().Number, end.Column())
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
