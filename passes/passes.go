// Package passes lists the passes that come with graft.
package passes

import (
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/deriving"
	"github.com/graft/graft/passes/getenv"
)

// All returns the built-in passes, in order of name.
func All() []*mapper.Pass {
	return []*mapper.Pass{
		deriving.Pass,
		getenv.Pass,
	}
}
