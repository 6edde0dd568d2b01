package codeset

import (
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestOperations(t *testing.T) {
	a, b := Of(Range{9, Max}, Range{EOF, 2}, Range{3, 4}, Range{10, 11}), Set{{0, 0}, {4, 9}}
	for _, test := range []struct{ got, want Set }{
		{a, Set{{EOF, 4}, {9, Max}}},
		{Union(a, b), Set{{EOF, Max}}},
		{a.Minus(b), Set{{EOF, EOF}, {1, 3}, {10, Max}}},
		{a.Intersect(b), Set{{0, 0}, {4, 4}, {9, 9}}},
		{a.Minus(a), nil},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
}

func union(t *testing.T, names string) (all Set) {
	for _, name := range strings.Fields(names) {
		set, ok := Named(name)
		if !ok {
			t.Fatalf("there is no class %s", name)
		}
		all = Union(all, set)
	}
	return all
}

func TestCategoriesPartTheCodePoints(t *testing.T) {
	var all Set
	for _, name := range Names() {
		if set, _ := Named(name); len(name) == 2 {
			if shared := all.Intersect(set); shared != nil {
				t.Errorf("%s shares %v", name, shared)
			}
			all = Union(all, set)
		}
	}
	if !slices.Equal(all, Any()) {
		t.Errorf("the categories cover %v", all)
	}
}

// Unicode defines these properties by others, which come from other files.
func TestDerivedProperties(t *testing.T) {
	for name, parts := range map[string]string{
		"lowercase":  "ll other_lowercase",
		"uppercase":  "lu other_uppercase",
		"math":       "sm other_math",
		"alphabetic": "lowercase uppercase lt lm lo nl other_alphabetic",
	} {
		if !slices.Equal(union(t, name), union(t, parts)) {
			t.Errorf("%s is not the union of %s", name, parts)
		}
	}
}

// Go's tables may be of another version, so only what no version changes is compared.
func TestAgainstGo(t *testing.T) {
	for name, table := range map[string]*unicode.RangeTable{
		"cc": unicode.Cc, "co": unicode.Co, "cs": unicode.Cs, "white_space": unicode.White_Space,
	} {
		var ranges []Range
		for code := range rune(Max + 1) {
			if unicode.Is(table, code) {
				ranges = append(ranges, Range{code, code})
			}
		}
		if got, want := union(t, name), Of(ranges...); !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}
