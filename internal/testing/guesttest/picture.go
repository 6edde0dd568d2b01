package guesttest

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Pixels draws the part "FILE X Y W H" of a PNG in dir, with # for black, under the
// picture's size.
func Pixels(t *testing.T, dir, part string) string {
	t.Helper()
	var name string
	var corner, size image.Point
	_, err := fmt.Sscan(part, &name, &corner.X, &corner.Y, &size.X, &size.Y)
	check(t, err)
	data, err := os.ReadFile(filepath.Join(dir, name))
	check(t, err)
	picture, err := png.Decode(strings.NewReader(string(data)))
	check(t, err)
	rows := fmt.Appendln(nil, picture.Bounds().Size())
	for y := range size.Y {
		for x := range size.X {
			red, _, _, _ := picture.At(corner.X+x, corner.Y+y).RGBA()
			rows = append(rows, "#."[min(red, 1)])
		}
		rows = append(rows, '\n')
	}
	return string(rows)
}
