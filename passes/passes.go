// Package passes lists the passes that come with graft.
package passes

import (
	"slices"
	"strings"

	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/blob"
	"github.com/graft/graft/passes/coverage"
	"github.com/graft/graft/passes/cstruct"
	"github.com/graft/graft/passes/deriving"
	"github.com/graft/graft/passes/getenv"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/inlinetest"
	"github.com/graft/graft/passes/interpolate"
	"github.com/graft/graft/passes/jane"
	"github.com/graft/graft/passes/jane/assert"
	"github.com/graft/graft/passes/jane/bench"
	"github.com/graft/graft/passes/jane/binprot"
	"github.com/graft/graft/passes/jane/cold"
	"github.com/graft/graft/passes/jane/compare"
	"github.com/graft/graft/passes/jane/customprintf"
	"github.com/graft/graft/passes/jane/disableunusedwarnings"
	"github.com/graft/graft/passes/jane/enumerate"
	"github.com/graft/graft/passes/jane/fieldsconv"
	"github.com/graft/graft/passes/jane/fixedliteral"
	"github.com/graft/graft/passes/jane/globalize"
	"github.com/graft/graft/passes/jane/hash"
	"github.com/graft/graft/passes/jane/ignoreinstrumentation"
	"github.com/graft/graft/passes/jane/log"
	"github.com/graft/graft/passes/jane/moduletimer"
	"github.com/graft/graft/passes/jane/optional"
	"github.com/graft/graft/passes/jane/pipebang"
	"github.com/graft/graft/passes/jane/quickcheck"
	"github.com/graft/graft/passes/jane/sexpconv"
	"github.com/graft/graft/passes/jane/sexpmessage"
	"github.com/graft/graft/passes/jane/sexpvalue"
	"github.com/graft/graft/passes/jane/stable"
	"github.com/graft/graft/passes/jane/stablewitness"
	"github.com/graft/graft/passes/jane/stringconv"
	"github.com/graft/graft/passes/jane/tydi"
	"github.com/graft/graft/passes/jane/typerepconv"
	"github.com/graft/graft/passes/jane/variantsconv"
	"github.com/graft/graft/passes/jsofocaml"
	"github.com/graft/graft/passes/lang/jack"
	"github.com/graft/graft/passes/lang/lox"
	"github.com/graft/graft/passes/lang/microc"
	"github.com/graft/graft/passes/lang/plus"
	"github.com/graft/graft/passes/let"
	"github.com/graft/graft/passes/lwt"
	"github.com/graft/graft/passes/optcomp"
	"github.com/graft/graft/passes/rewrite"
	"github.com/graft/graft/passes/sedlex"
	"github.com/graft/graft/passes/yojsonconv"
)

//go:generate go run ../internal/tools/libraries ../opam

// A Library is one library of the OCaml package ppx_graft, for dune's (pps …).
type Library struct {
	// Pass is what the library adds to the chain. The library is called ppx_graft.NAME after it.
	Pass *mapper.Pass
	// Args are the arguments that the pass gets there.
	Args string
	// Early makes the pass run before the user's own and before ppxlib's rewriters, and not after them.
	Early bool

	// Members, if set, names other libraries that this one brings along. If it has no pass of its
	// own, Name stands in for Pass.
	Members string
	Name    string

	// Runtime names the findlib libraries that users' code gets along with the pass. One that
	// is not installed is left out. The cookie graft.version.PACKAGE has the version of one that is.
	Runtime string
	// Fits names a package whose version decides what code the pass writes. Its cookie is set
	// even if it was installed after ppx_graft.
	Fits string
	// Cookies are what dune is to tell the pass, in dune's syntax.
	Cookies string
	// Fields are more fields for the library's stanza, in dune's syntax.
	Fields string
}

// testBackend makes a library the back end of (inline_tests). It names no partitions, which need dune 3.8.
const testBackend = `(inline_tests.backend
  (runner_libraries ppx_graft.test.runner)
  (generate_runner (echo "let () = Ppx_graft_test_runner.exit ()"))
  (flags inline-test-runner %{library-name} -source-tree-root %{workspace_root} -diff-cmd -))`

// janeRuntime is what ppx_jane gives to the code that uses it, which may name any of it by hand.
const janeRuntime = `base base_quickcheck base_quickcheck.ppx_quickcheck.runtime bin_prot fieldslib
	ppx_assert.runtime-lib ppx_bench.runtime-lib ppx_compare.runtime-lib ppx_enumerate.runtime-lib
	ppx_expect.config ppx_expect.config_types ppx_expect.runtime
	ppx_graft.test.jane ppx_hash.runtime-lib ppx_here.runtime-lib ppx_inline_test.config
	ppx_inline_test.runtime-lib ppx_log.syntax ppx_log.types ppx_module_timer.runtime
	ppx_sexp_conv.runtime-lib ppx_stable_witness.runtime ppx_string.runtime sexplib0 typerep variantslib`

// Libraries returns the libraries of ppx_graft, in the order in which their passes run.
// Lists of names are parted by spaces. After a change, run "go generate ./passes".
func Libraries() []Library {
	return []Library{
		{Pass: optcomp.Pass, Early: true},     // no other pass may see the code that it drops
		{Pass: interpolate.Pass, Early: true}, // the code in its strings is hidden from others until then
		{
			Pass: inlinetest.Pass, Args: "-library", Runtime: "ppx_graft.test.runtime",
			Cookies: "(inline_tests %{inline_tests})", Fields: testBackend,
		},
		{Pass: jack.Pass},
		{Pass: lox.Pass},
		{Pass: microc.Pass},
		{Pass: plus.Pass},
		{Pass: jane.Pass, Members: "test", Runtime: janeRuntime},
		{Pass: bench.Pass, Runtime: "ppx_bench.runtime-lib"},
		// These come before the others, since they show the text of their payloads.
		{Pass: log.Pass, Runtime: "sexplib0 ppx_log.syntax ppx_log.types"},
		{Pass: sexpmessage.Pass, Runtime: "sexplib0"},
		{Pass: sexpvalue.Pass, Runtime: "sexplib0"},
		{Pass: assert.Pass, Runtime: "base sexplib0 ppx_assert.runtime-lib"},
		{Pass: customprintf.Pass, Runtime: "sexplib0"},
		{Pass: let.Pass},
		{Pass: optional.Pass},
		{Pass: tydi.Pass},
		{Pass: ignoreinstrumentation.Pass},
		// It comes before deriving, so it gets the derivers whose names both have.
		{Pass: yojsonconv.Pass, Runtime: "ppx_yojson_conv_lib"},
		{Pass: deriving.Pass, Runtime: "yojson ppx_deriving.runtime ppx_deriving_yojson.runtime", Fits: "yojson"},
		{Pass: compare.Pass, Runtime: "base ppx_compare.runtime-lib"},
		{Pass: sexpconv.Pass, Runtime: "sexplib0 ppx_sexp_conv.runtime-lib"},
		{Pass: hash.Pass, Runtime: "base ppx_hash.runtime-lib"},
		{Pass: enumerate.Pass, Runtime: "base ppx_enumerate.runtime-lib"},
		{Pass: globalize.Pass, Runtime: "base"},
		{Pass: binprot.Pass, Runtime: "bin_prot"},
		{Pass: typerepconv.Pass, Runtime: "typerep"},
		{Pass: fieldsconv.Pass, Runtime: "fieldslib"},
		{Pass: variantsconv.Pass, Runtime: "variantslib"},
		{Pass: quickcheck.Pass, Runtime: "base_quickcheck base_quickcheck.ppx_quickcheck.runtime"},
		{Pass: stringconv.Pass, Runtime: "base"},
		{Pass: stable.Pass},
		{Pass: stablewitness.Pass, Runtime: "ppx_stable_witness.runtime"},
		{Pass: fixedliteral.Pass},
		{Pass: pipebang.Pass},
		{Pass: cold.Pass},
		{Pass: disableunusedwarnings.Pass},
		{Pass: moduletimer.Pass, Runtime: "ppx_module_timer.runtime"},
		{Pass: lwt.Pass, Runtime: "lwt"},
		{Pass: cstruct.Pass, Runtime: "cstruct"},
		{Pass: sedlex.Pass, Runtime: "sedlex"},
		{Pass: blob.Pass},
		{Pass: getenv.Pass},
		{Pass: here.Pass},
		{Pass: jsofocaml.Pass, Runtime: "js_of_ocaml"}, // it counts the parameters of methods that others expand
		// It is last, since it does not look inside extensions.
		{Pass: coverage.Pass, Fields: "(instrumentation.backend (ppx ppx_graft.coverage))"},
	}
}

// All returns the built-in passes, in order of name.
func All() []*mapper.Pass {
	all := []*mapper.Pass{rewrite.Pass} // it is nothing without its operands, so it has no library
	for _, library := range Libraries() {
		if library.Pass != nil {
			all = append(all, library.Pass)
		}
	}
	slices.SortFunc(all, func(a, b *mapper.Pass) int { return strings.Compare(a.Name, b.Name) })
	return all
}
