package userpath

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestDotDotAfterALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cancels .. without looking at links")
	}
	root := Real(t.TempDir())
	if err := os.MkdirAll(root+"/far/inner", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("far/inner", root+"/link"); err != nil {
		t.Fatal(err)
	}
	t.Chdir(root + "/link") // which $PWD then names
	for _, c := range [][2]string{
		{Join("link", "../x"), "link/../x"},
		{Join("./a/", "./b"), "a/b"},
		{Join("", "b"), "b"},
		{Dir("link/../x"), "link/../"},
		{Dir("x"), "."},
		{Real("../x"), root + "/far/x"},
		{Real(root + "/link/../x"), root + "/far/x"},
		{Real("none/x"), root + "/far/inner/none/x"},
		{Real("."), root + "/far/inner"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	if got, err := Abs("./x"); err != nil || got != filepath.Join(root, "link", "x") {
		t.Errorf("Abs followed a link that no .. comes after: %s, %v", got, err)
	}
}
