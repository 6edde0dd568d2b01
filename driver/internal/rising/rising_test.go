package rising

import "testing"

func TestLongest(t *testing.T) {
	for list, want := range map[string]string{"": "", "abc": "abc", "cba": "a", "aab": "ab", "dabec": "abc", "bcdae": "bcde"} {
		if got := string(Longest([]byte(list), func(b byte) int { return int(b) })); got != want {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}
