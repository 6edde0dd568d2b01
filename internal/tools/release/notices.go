package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// notices returns the licences of all that is linked into graft, which must go with a binary.
func notices() ([]byte, error) {
	// Each line is a name and a folder, parted by a tab.
	const modules = `{{with .Module}}{{if not .Main}}{{.Path}}{{"\t"}}{{.Dir}}{{end}}{{end}}`
	const standardLibrary = `{{if eq .ImportPath "runtime"}}Go{{"\t"}}{{.Root}}{{end}}`
	out, err := exec.Command("go", "list", "-deps", "-f", modules+standardLibrary, "./cmd/graft").Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	works := slices.Collect(strings.Lines(string(out) + "Unicode's data\tpasses/sedlex/internal/codeset\n"))
	slices.Sort(works)
	var text []byte
	for _, line := range slices.Compact(works) {
		name, folder, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		licence, err := licenceIn(folder)
		if err != nil {
			return nil, fmt.Errorf("the licence of %s: %w", name, err)
		}
		text = fmt.Appendf(text, "==== %s ====\n\n%s\n", name, licence)
	}
	return text, nil
}

func licenceIn(folder string) ([]byte, error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		name := strings.ToUpper(file.Name())
		if !file.IsDir() && (strings.Contains(name, "LICENSE") || name == "COPYING") {
			return os.ReadFile(filepath.Join(folder, file.Name()))
		}
	}
	return nil, fmt.Errorf("there is none in %s", folder)
}
