package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"", "a\n", "@@ -0,0 +1 @@\n+a\n"},
		{"a\nb\n", "", "@@ -1,2 +0,0 @@\n-a\n-b\n"},
		{"a\r\nb", "a\r\nb\n", "@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline at end of file\n+b\n"},
		{"x\n1\n2\n3\n4\n5\n6\ny\n", "1\n2\n3\n4\n5\n6\n", "@@ -1,8 +1,6 @@\n-x\n 1\n 2\n 3\n 4\n 5\n 6\n-y\n"},
		{
			"x\n1\n2\n3\n4\n5\n6\n7\n",
			"1\n2\n3\n4\n5\n6\n7\ny\n",
			"@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,3 +5,4 @@\n 5\n 6\n 7\n+y\n",
		},
	} {
		if got := Plain.Diff("a", "b", c.before, c.after); got != "--- a\n+++ b\n"+c.want {
			t.Errorf("from %q to %q, the diff is\n%s", c.before, c.after, got)
		}
	}
	if got := Plain.Diff("a", "b", "same", "same"); got != "" {
		t.Errorf("equal texts differ by\n%s", got)
	}
	want := "\x1b[1m--- a\x1b[0m\n\x1b[1m+++ b\x1b[0m\n\x1b[36m@@ -1 +1 @@\x1b[0m\n\x1b[31m-x\x1b[0m\n\x1b[32m+\uFFFD[2J\x1b[0m\n"
	if got := Coloured.Diff("a", "b", "x\r\n", "\x1b[2J\n"); got != want {
		t.Errorf("the coloured diff is %q", got)
	}
}

func TestChangesTurnOneTextIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var before, after, got []string
		words := 1 + random.IntN(400)
		for range random.IntN(400) {
			line := fmt.Sprint(random.IntN(words))
			if random.IntN(5) > 0 {
				before = append(before, line)
			}
			if random.IntN(5) > 0 {
				after = append(after, line)
			}
		}
		at := 0
		for _, c := range Changes(before, after) {
			got = append(got, before[at:c.Start]...)
			if len(got) != c.ReplStart {
				t.Fatalf("%+v comes after %d lines", c, len(got))
			}
			got, at = append(got, after[c.ReplStart:c.ReplEnd]...), c.End
		}
		got = append(got, before[at:]...)
		if !slices.Equal(got, after) {
			t.Fatalf("the changes turn %v into %v, want %v", before, got, after)
		}
	}
}

func TestManyChangesStaySmall(t *testing.T) {
	for _, distinct := range []int{1, 5000} {
		var before strings.Builder
		for i := range 5000 {
			fmt.Fprintf(&before, "let f%d =\n  old\n\n", i%distinct)
		}
		diff := Plain.Diff("a", "b", before.String(), strings.ReplaceAll(before.String(), "old", "new"))
		if n := strings.Count(diff, "\n-"); n != 5000 {
			t.Errorf("with %d names, %d lines are deleted, want 5000", distinct, n)
		}
	}
}
