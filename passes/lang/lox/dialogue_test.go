package lox_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestREPL(t *testing.T) {
	const session = `var a = 1;
a + 2
fun times(x) {
  return x * later; }
print "before"; times(1); print "skipped";
var later = 4;
times(3)
class A { init() { this.text = "two
lines"; } }
print 1 +;
{ var b; var b; }
class B < A {}
B().text == "two" + "
lines"
fun times(x) { return "again"; }
times(1)
{
`
	var stderr strings.Builder
	cmd := exec.Command("graft", "repl", "-lang", "lox")
	cmd.Stdin, cmd.Stderr = strings.NewReader(session), &stderr
	out, _ := cmd.Output()
	if want := "3\nbefore\n12\ntrue\nagain\n"; string(out) != want {
		t.Errorf("got %q, want %q", out, want)
	}
	rest := stderr.String()
	for _, want := range []string{
		"Undefined variable 'later'.\n[line 4] in times()",
		"line 10",
		"expected an expression",
		"line 11",
		"already declared",
		"expected '}'",
	} {
		var found bool
		_, rest, found = strings.Cut(rest, want)
		if !found {
			t.Fatalf("no %q at its place in:\n%s", want, &stderr)
		}
	}
}
