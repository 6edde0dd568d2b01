// Package passes lists the passes that come with graft.
package passes

import (
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/blob"
	"github.com/graft/graft/passes/coverage"
	"github.com/graft/graft/passes/deriving"
	"github.com/graft/graft/passes/getenv"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/inlinetest"
	"github.com/graft/graft/passes/interpolate"
	"github.com/graft/graft/passes/lang/jack"
	"github.com/graft/graft/passes/lang/lox"
	"github.com/graft/graft/passes/lang/microc"
	"github.com/graft/graft/passes/lang/plus"
	"github.com/graft/graft/passes/let"
	"github.com/graft/graft/passes/optcomp"
	"github.com/graft/graft/passes/rewrite"
)

// All returns the built-in passes, in order of name.
func All() []*mapper.Pass {
	return []*mapper.Pass{
		blob.Pass,
		coverage.Pass,
		deriving.Pass,
		getenv.Pass,
		here.Pass,
		jack.Pass,
		let.Pass,
		lox.Pass,
		microc.Pass,
		optcomp.Pass,
		plus.Pass,
		rewrite.Pass,
		interpolate.Pass,
		inlinetest.Pass,
	}
}
