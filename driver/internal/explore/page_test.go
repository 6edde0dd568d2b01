package explore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// TestPage drives pages with the mouse and the keys, all in one browser.
func TestPage(t *testing.T) {
	ctx := startBrowser(t)
	for name, test := range map[string]func(browser){
		"mouse": mouse, "keys": keys, "passes": stepsThroughPasses, "errors": showsErrors, "themes": themes,
		"markup": keepsMarkupAsText, "guest": guest, "folder": guestFolder, "long": longFile, "deep": deepTree,
		"changes": stopsAtEachChange, "deletions": stopsAtDeletions, "expansion": followsSelectionToExpansion,
		"first error": opensAtFirstError, "coverage": coveragePage,
	} {
		t.Run(name, func(t *testing.T) { test(browser{t, ctx}) })
	}
}

func greeting() map[string]string {
	return map[string]string{"a.ml": "let twice n = List.map ~f:succ [n; 2]\n\nlet who = [%getenv \"WHO\"]\n\nlet again = [%getenv \"WHO\"]\n"}
}

func mouse(b browser) {
	b.open(greeting(), 0, "a.ml")
	b.click("#source .row", "map")
	b.selected("*ast.Ident", "List.map")
	b.has("#tree .chosen", "Fn Ident List.map")
	b.has("#node", `At line 1, characters 14-22Path ast.Pathast.Path{Name: "map", Prefix: &ast.Path{Name: "List"}}`)

	b.click("#tree .row", "Body")
	b.selected("*ast.Apply", "List.map ~f:succ [n; 2]")
	b.has("#drawing .root", "Apply")
	b.click("#drawing text", "Arg ~f")
	b.has("#node", `ast.Label{Kind: ast.Labelled, Name: "f"}`)
	b.click("#node dd button", "succ")
	b.selected("*ast.Ident", "succ")

	b.click("#tree .twist", "▾") // of the root
	b.is("#tree .row", "▸File ")
}

func keys(b browser) {
	b.open(greeting(), 0, "a.ml")
	b.press(kb.ArrowDown, kb.ArrowDown)
	b.selected("*ast.ValueItem", `let who = [%getenv "WHO"]`)
	b.press(kb.ArrowRight, kb.ArrowRight, "*", kb.ArrowDown)
	b.selected("*ast.VarPattern", "who")
	b.has("#tree", `Literal "WHO"`)
	b.press(kb.ArrowLeft, kb.ArrowLeft, kb.ArrowDown)
	b.selected("*ast.ValueItem", `let again = [%getenv "WHO"]`)
	b.press(kb.Home, kb.ArrowDown)
	b.check(chromedp.Do(b.ctx, chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift))))
	b.press(kb.ArrowRight, kb.ArrowRight, kb.ArrowRight)
	b.selected("*ast.Ident", "List.map")
	b.press(kb.ArrowDown, "u")
	b.selected("*ast.Binding", `let who = [%getenv "WHO"]`)
	b.press("?")
	b.has("#help:popover-open", "Next pane")
}

func stepsThroughPasses(b browser) {
	for _, getenv := range [][]string{{"-pass", "getenv"}, {"-ppx", `"$GRAFT" -as-ppx -pass getenv`}} {
		b.open(greeting(), 0, append(getenv, "-pass", "let", "a.ml")...)
		b.is("#steps .plus, #steps .minus, #steps .faint", "+2−2no change")
		b.press("]")
		b.is("#diff .deleted .code", `let who = [%getenv "WHO"]let again = [%getenv "WHO"]`)
		b.is("#diff .added .code", `let who = "world"let again = "world"`)
		b.selected("*ast.Literal", `[%getenv "WHO"]`)
		b.is("#diff .chosen", `"world"`)
		b.has("#node", "Made or changed by")
		b.press("n")
		b.has("#node", "Ghost of line 5")
		b.press("p")
		b.has("#node", "Ghost of line 3")
		b.click("#diff .added", "again")
		b.selected("*ast.VarPattern", "again")
		b.is("#node .plus", "")
		b.click("#diff .added", "world")
		b.press("[")
		b.selected("*ast.ExtensionExpr", `[%getenv "WHO"]`)
		b.click("#steps button", "no change")
		b.is("#diff-title", "let changed nothing")
	}
}

func showsErrors(b browser) {
	b.open(map[string]string{"a.ml": "let x = [%getenv 1]\n"}, 2, "-pass", "getenv", "-ppx", "false", "a.ml")
	b.has("#steps [aria-selected=true]", "getenv")
	b.has("#errors", "Error at line 1")
	b.press("]")
	b.is("#diff-title", "false failed")
	b.has("#errors", "Pass false")
}

func themes(b browser) {
	b.open(greeting(), 0, "a.ml")
	background := func(system string) string {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{
			Name:  "prefers-color-scheme",
			Value: system,
		}}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media)
		b.check(err)
		return evaluate[string](b, `getComputedStyle(document.body).backgroundColor`)
	}
	light, dark := background("light"), background("dark")
	b.press("t")
	if switched := background("dark"); light == dark || switched != light {
		b.Errorf("the background is %s, %s in the dark, and then %s after t", light, dark, switched)
	}
}

func keepsMarkupAsText(b browser) {
	const markup = `</script><script>document.title='x'</script><!--<img src=x>&amp;/*DATA*/`
	const name = "<i>a&amp; b.ml"
	lines := []string{
		"(* " + markup + " *)",
		`let s = ("é😀` + "\xff\u2028" + `", last)`,
		`let t = "` + markup + `", [%getenv "<img src=x>"]`,
	}
	b.open(map[string]string{name: "\uFEFF" + strings.Join(lines, "\r\n")}, 2, "-pass", "getenv", name)
	b.is("#source .code", strings.ToValidUTF8(strings.Join(lines, ""), "\uFFFD"))
	b.is("head title", name+" · graft explore")
	b.has("#errors", "<img src=x>")
	b.click("#source .row", "last")
	b.selected("*ast.Ident", "last")
	b.click("#source .row", `"</script>`)
	b.has("#node", markup)
	b.has("#diff", markup)
	b.has("#tree", markup)
	if n := evaluate[int](b, `document.querySelectorAll("script, img, i").length`); n != 2 {
		b.Errorf("the page has %d scripts, images and italics, want its own 2 scripts", n)
	}
}

func guest(b browser) {
	b.open(map[string]string{"a.lox": "\uFEFF// é\r\nvar a = 1;\r\nprint a + 42;"}, 0, "a.lox")
	b.is("#source .comment", "// é")
	b.click("#source .row", "+")
	b.selected("grammar.Token +", "+")
	b.press("u")
	b.is("#source .chosen", "a + 42")
	b.has("#drawing", "42")
	b.press("]")
	b.has("#node h3", "*ast.")
	b.has("#diff .chosen", "42")
}

func guestFolder(b browser) {
	class := func(name, result string) string {
		return "class " + name + " {\n  function int main() { return " + result + "; }\n}"
	}
	b.open(map[string]string{"Main.jack": class("Main", "1"), "Other.jack": class("Other", "77")}, 0, ".")
	b.is("#source .note", "Main.jackOther.jack")
	b.click("#source .row", "77")
	b.selected("grammar.Token 77", "77")
	b.has("#node", "Other.jack, line 2, characters 31-33")
}

// isSmall checks what keeps the page quick: it holds only what is in sight.
func (b browser) isSmall() {
	b.Helper()
	if n := evaluate[int](b, `document.querySelectorAll("*").length`); n > 5000 {
		b.Errorf("the page has %d elements", n)
	}
}

func longFile(b browser) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, "let f%d x = x + %[1]d, [%%getenv \"WHO\"]\n", i)
	}
	b.open(map[string]string{"a.ml": text.String()}, 0, "-pass", "getenv", "a.ml")
	b.is("#steps .plus", "+5000")
	b.press("*", kb.End)
	b.selected("*ast.Literal", `"WHO"`)
	b.has("#node", "line 5000,")
	b.press("]")
	b.is("#diff .chosen", `"world"`)
	b.has("#diff .added", `let f4999 x = `)
	b.click("#source .row", "f4995")
	b.selected("*ast.VarPattern", "f4995")
	b.has("#tree .chosen", "f4995")
	b.isSmall()
}

func deepTree(b browser) {
	b.open(map[string]string{"a.ml": "let l = [" + strings.Repeat("0; ", 10_000) + "last]"}, 0, "a.ml")
	b.press("*", kb.End, kb.ArrowUp, kb.ArrowUp)
	b.selected("*ast.Ident", "last")
	b.isSmall()
}
