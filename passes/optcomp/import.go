package optcomp

import (
	"path/filepath"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/userpath"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse"
)

// maxImports limits the imports of one file, since a few files that each import
// the next twice can double them many times over.
const maxImports = 10_000

// include follows the directives of another file, whose path is relative to the file
// at c.Loc. It is read as C if it ends in .h, and so is whatever a header includes.
func (p *processor) include(c *mapper.Context, path string, fromHeader bool) error {
	path = c.Resolve(path)
	identity := userpath.Real(path)
	isHeader := fromHeader || strings.EqualFold(filepath.Ext(path), ".h")
	switch reading := p.importing[identity]; {
	case p.env.variables[onceMark(identity)].isDefined():
		return nil
	case reading > 1, reading == 1 && !isHeader: // a header's guard ends a cycle on the second round
		return c.Errorf("%s imports itself.", path)
	case p.imports == maxImports:
		return c.Errorf("There are more than %d imports, which is the limit.", maxImports)
	}
	data, err := c.ReadFile(path)
	if err != nil {
		return c.Errorf("Cannot import the file: %v.", err)
	}
	p.imports++
	p.importing[identity]++
	defer func() { p.importing[identity]-- }()
	if isHeader {
		return p.followHeader(path, identity, data)
	}
	return p.followOCaml(c, path, data)
}

// followOCaml follows the directives of an imported file, which holds nothing else.
func (p *processor) followOCaml(c *mapper.Context, path string, data []byte) error {
	file, err := parse.Implementation(path, data, parse.Options{Version: c.Version()})
	if err != nil {
		return err
	}
	var open conditionals
	for i, item := range file.Items {
		directive := directiveOf(item)
		_, isComment := item.(*ast.AttributeItem)
		switch ext := mapper.ExtensionOf(item); {
		case directive != nil:
			p.obey(&open, directive, first(file.Items[i+1:]))
		case isComment:
		case ext == nil || ext.Name.Text != "error":
			c.Report(c.At(item).Errorf("An imported file can hold only directives, such as [%%%%define]."))
		case open.active():
			c.Report(mapper.Errors(item).Err())
		}
	}
	p.finish(open)
	return nil
}
