// Package jane is the pass that stands for ppx_jane. Each of its members is a pass too,
// in a package of this folder.
package jane

import (
	"github.com/spf13/pflag"

	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/interpolate"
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
	"github.com/graft/graft/passes/let"
)

// Pass has the rules and the flags of all the members.
var Pass = &mapper.Pass{
	Name:     "jane",
	Doc:      "all of Jane Street's ppx_jane in one pass, but for the tests, which the pass test serves",
	Setup:    setup,
	Validate: validate,
}

// Members returns the passes that [Pass] is made of, but for module_timer.
//
// Their rules share one traversal, in which extensions nest either way and derivers run in
// the order written. A [mapper.Traverse] would cut it in two, so the members that have one
// come first. Each of those skips a file that does not mention it.
func Members() []*mapper.Pass {
	return []*mapper.Pass{
		cold.Pass,
		disableunusedwarnings.Pass,
		bench.Pass,

		assert.Pass,
		binprot.Pass,
		compare.Pass,
		customprintf.Pass,
		enumerate.Pass,
		fieldsconv.Pass,
		fixedliteral.Pass,
		globalize.Pass,
		hash.Pass,
		here.Pass,
		ignoreinstrumentation.Pass,
		interpolate.Pass,
		let.Pass,
		log.Pass,
		optional.Pass,
		pipebang.Pass,
		quickcheck.Pass,
		sexpconv.Pass,
		sexpmessage.Pass,
		sexpvalue.Pass,
		stable.Pass,
		stablewitness.Pass,
		stringconv.Pass,
		tydi.Pass,
		typerepconv.Pass,
		variantsconv.Pass,
	}
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	members := Members()
	perFile := make([]func(*mapper.Context) []mapper.Rule, len(members))
	for i, member := range members {
		if member.Setup != nil {
			perFile[i] = member.Setup(flags)
		}
	}
	return func(c *mapper.Context) (rules []mapper.Rule) {
		for i, member := range members {
			rules = append(rules, member.Rules...)
			if perFile[i] != nil {
				rules = append(rules, perFile[i](c)...)
			}
		}
		// The timer makes every file need its library, so it waits to be told that there is one.
		if c.Cookie("graft.version.ppx_module_timer") != nil {
			rules = append(rules, moduletimer.Pass.Rules...)
		}
		return rules
	}
}

func validate(flags *pflag.FlagSet) error {
	for _, member := range Members() {
		if member.Validate == nil {
			continue
		}
		if err := member.Validate(flags); err != nil {
			return err
		}
	}
	return nil
}
