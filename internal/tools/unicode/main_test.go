package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

// database returns files in which each class is A to C and U+0100, out of order.
func database() fstest.MapFS {
	files := fstest.MapFS{}
	for _, source := range sources {
		text := "# File-1.2.3.txt\n"
		for _, name := range strings.Fields(strings.ToUpper(source.classes)) {
			text += "0100;" + name + "\r\n\n0043 ; " + name + " # C\n0041..0042 ; " + name + "\n"
		}
		files[source.file] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestGenerate(t *testing.T) {
	text, err := generate(database())
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"version 1.2.3", `"xid_start"`, `"\x41\x03\xbc\x01\x01"`} {
		if !strings.Contains(text, want) {
			t.Errorf("%s is not in\n%s", want, text)
		}
	}
}

func TestBadData(t *testing.T) {
	for text, want := range map[string]string{
		"# File-1.2.4.txt\n":               "one version",
		"# File-1.2.3.txt\n":               "lacks the class ascii_hex_digit",
		"# File-1.2.3.txt\n0042..0041 ; X": "PropList.txt:2: expected",
	} {
		files := database()
		files["PropList.txt"].Data = []byte(text)
		if _, err := generate(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("0041..005A ; Lu # letters\n0050 ; Lu")
	f.Fuzz(func(t *testing.T, text string) {
		classes, _ := parse(text)
		for name, spans := range classes {
			if len(pack(spans)) < 2 {
				t.Errorf("the class %q has no run", name)
			}
		}
	})
}
