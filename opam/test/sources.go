// Package test holds the OCaml library that runs inline tests. The pass test copies a part of it into the
// programs that run their own tests, and need no library.
package test

import "embed"

// Sources has the modules that both uses share, as runtime/NAME.ml. They are also read as
// templates, so they must hold no dollar sign.
//
//go:embed runtime/defaults.ml runtime/site.ml runtime/text.ml runtime/exn_text.ml
//go:embed runtime/seed.ml runtime/capture.ml runtime/expect.ml
var Sources embed.FS
