package charset_test

import (
	"testing"

	"github.com/graft/graft/internal/base/charset"
)

func TestIsWide(t *testing.T) {
	for text, want := range map[string]bool{
		"\xFF\xFEa\x00": true, "\xFE\xFF\x00a": true, "a\x00b\x00": true, "\x00a\x00b": true, "\xFF\xFE": true,
		"\xFF\xFE\x00\x00": true, "\x00\x00\xFE\xFF": true, "a\x00\x00\x00": true, "\x00\x00\x00a": true,
		"": false, "ab": false, "\xFF\xFE = 1": false, "\uFEFFa": false, "\x00\x00\x00\x00": false,
	} {
		if got := charset.IsWide(text); got != want {
			t.Errorf("IsWide(%q) = %t", text, got)
		}
	}
}

func TestReplaceLoneReturns(t *testing.T) {
	for text, want := range map[string]string{
		"a\nb": "a\nb", "a\r\rb\r": "a\n\nb\n", "a\r\nb\r\r\n": "a\r\nb\r\r\n", "a\rb\r\n\rc\n": "a\nb\r\n\nc\n",
	} {
		if got := charset.ReplaceLoneReturns(text); got != want {
			t.Errorf("ReplaceLoneReturns(%q) = %q, want %q", text, got, want)
		}
	}
}
