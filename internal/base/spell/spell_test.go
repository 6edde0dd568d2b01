package spell

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"show", "eq", "printer", "polyprinter", "getenv"}
	for word, want := range map[string]string{
		"prnter": "printer", "shwo": "show", "sho": "show", "getnev": "getenv", "qe": "eq",
		"show": "", "sexp": "", "x": "", "": "", "inline": "",
	} {
		if got := Nearest(word, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
