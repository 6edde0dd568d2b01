package explore

import (
	"strings"
	"unicode/utf16"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/parse"
)

// A listing is a text with its colours.
type listing struct {
	Text   string `json:"text"`
	Tokens []int  `json:"tokens,omitempty"` // the start, end and colour of each token that has one
}

// A colour is an index in the script's list of token classes.
type colour int

const (
	keywordColour colour = iota
	stringColour
	numberColour
	commentColour
	capitalColour
)

func (l *listing) colour(start, end int, c colour) {
	if start >= 0 {
		l.Tokens = append(l.Tokens, start, end, int(c))
	}
}

func (l *listing) colourOCaml(text string, at offsets, version ast.Version) {
	colours := map[parse.Kind]colour{
		parse.Keyword: keywordColour, parse.Uppercase: capitalColour,
		parse.Int: numberColour, parse.Float: numberColour,
		parse.Char: stringColour, parse.String: stringColour, parse.QuotedExtension: stringColour,
		parse.Comment: commentColour, parse.DocComment: commentColour,
	}
	tokens, _ := parse.Tokens("", text, parse.Options{Version: version}) // what follows an error stays plain
	for _, t := range tokens {
		if c, ok := colours[t.Kind]; ok {
			start, end := at.span(t.Loc)
			l.colour(start, end, c)
		}
	}
}

// offsets holds, for each byte offset in a text, the offset in the script's string.
type offsets []int32

// utf16Offsets counts from base. As in JSON, each byte that is not UTF-8 is one character.
func utf16Offsets(text string, base int32) offsets {
	list := make(offsets, 0, len(text)+1)
	last := base
	for i, r := range text + "\n" {
		for len(list) < i {
			list = append(list, last)
		}
		list, last = append(list, base), base
		base += int32(utf16.RuneLen(r))
	}
	return list
}

// span returns -1 twice for a location that does not fit the text.
func (o offsets) span(loc ast.Loc) (start, end int) {
	start, end = loc.Start().Offset(), loc.End().Offset()
	if start < 0 || start > end || end >= len(o) {
		return -1, -1
	}
	return int(o[start]), int(o[end])
}

// A file is a part of the sources' listing.
type file struct {
	Name  string `json:"name"`
	Start int32  `json:"start"`
}

// sources joins the files of a run into one listing.
type sources struct {
	listing
	files   []file
	offsets map[string]offsets // by the name that locations have
}

func newSources(run Run) *sources {
	s := &sources{offsets: map[string]offsets{}}
	var all strings.Builder
	var base int32
	for _, source := range run.Sources {
		text := source.Text
		if !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		all.WriteString(text)
		at := utf16Offsets(text, base)
		if !run.IsGuest {
			s.colourOCaml(text, at, run.Version)
			// A line directive changes the name in locations, but not their offsets.
			for n := range ast.All[ast.Node](run.Tree) {
				s.offsets[n.Location().Start().Line().File] = at
			}
		}
		s.files = append(s.files, file{source.Name, base})
		s.offsets[source.Name] = at
		base = at[len(at)-1]
	}
	s.Text = all.String()
	return s
}

func (s *sources) span(loc ast.Loc) (start, end int) {
	return s.offsets[loc.Start().Line().File].span(loc)
}

func (s *sources) problem(d *ast.Diagnostic) problem {
	p := problem{Message: d.Message}
	for _, note := range d.Notes {
		p.Message += "\n" + note.Message
	}
	p.Start, p.End = s.span(d.Loc)
	return p
}
