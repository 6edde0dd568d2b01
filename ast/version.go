package ast

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Version is a release of OCaml, as 100 times its major number plus its minor
// number, so that versions compare with <. Where an option takes a Version,
// zero stands for [DefaultVersion].
type Version int

// The releases whose syntax and trees graft knows.
const (
	OCaml413 Version = 413
	OCaml414 Version = 414
	OCaml500 Version = 500
	OCaml501 Version = 501
	OCaml502 Version = 502
	OCaml503 Version = 503
	OCaml504 Version = 504
	OCaml505 Version = 505

	DefaultVersion = OCaml503
)

// Versions lists the known releases, oldest first.
func Versions() []Version {
	return []Version{OCaml413, OCaml414, OCaml500, OCaml501, OCaml502, OCaml503, OCaml504, OCaml505}
}

// ParseVersion reads a version as OCaml's tools print it, such as "5.3",
// "4.14.2" or "5.4.0~beta1".
func ParseVersion(s string) (Version, error) {
	major, rest, _ := strings.Cut(s, ".")
	minor := rest[:strings.IndexAny(rest+".", ".~+")]
	x, errX := strconv.ParseUint(major, 10, 6)
	y, errY := strconv.ParseUint(minor, 10, 6)
	v, known := Version(100*x+y), Versions()
	if errX != nil || errY != nil || !slices.Contains(known, v) {
		return 0, fmt.Errorf("unknown OCaml version %q: expected one from %s to %s", s, known[0], known[len(known)-1])
	}
	return v, nil
}

// OrDefault returns v, or [DefaultVersion] if v is zero.
func (v Version) OrDefault() Version {
	if v == 0 {
		return DefaultVersion
	}
	return v
}

// String returns the major and minor numbers, as in "5.3".
func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }

// KeepsCRLF reports whether a CRLF line end inside a string or a doc comment is part of
// its text. From OCaml 5.2, it is read as LF.
func (v Version) KeepsCRLF() bool { return v.OrDefault() < OCaml502 }
