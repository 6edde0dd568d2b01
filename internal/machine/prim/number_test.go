package prim

import (
	"math"
	"strconv"
	"testing"
)

// FuzzNumbers checks that a number that was read is read again from its printed form.
func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{"-0x7f_ff", "0u18446744073709551615", " 1.5e-320", "0x1.8", "nan(1)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, size := range []int{32, 63, 64} {
			if n, ok := parseInteger(text, size); ok {
				if again, ok := parseInteger(strconv.FormatInt(n, 10), size); !ok || again != n {
					t.Errorf("%d does not fit in %d bits", n, size)
				}
			}
		}
		if x, ok := parseFloat(text); ok && x-x == 0 {
			printed := string(appendHexFloat(nil, math.Float64bits(math.Abs(x)), -1))
			if again, ok := parseFloat(printed); !ok || again != math.Abs(x) {
				t.Errorf("%v is printed as %s", x, printed)
			}
		}
	})
}
