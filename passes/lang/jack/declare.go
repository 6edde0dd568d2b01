package jack

import (
	"embed"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/base/spell"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/parse/grammar"
)

//go:embed os/*.jack
var system embed.FS

const systemClasses = "Array Keyboard Math Memory Output Screen String Sys"

// maxErrors is how many mistakes are reported at once.
const maxErrors = 100

// A program is the user's classes, and those of the operating system that they reach.
type program struct {
	c        *mapper.Context
	classes  []*classScope
	own      map[string]*classScope
	builtins map[string]*classScope // read on first use
	errors   ast.Diagnostics
}

// A classScope is a class with its members by name.
type classScope struct {
	*class
	src      *grammar.Source
	index    int // among the user's classes; -1 in the operating system
	vars     map[string]*variable
	statics  []*variable
	fields   int
	routines map[string]*routine
}

func (s *classScope) isBuiltin() bool { return s.index < 0 }

// global returns the OCaml name of a member. No name in Jack has a quote.
func (s *classScope) global(kind, name string) string {
	if s.isBuiltin() {
		kind = "os_" + kind
	}
	return kind + "'" + s.Name.Value + "'" + name
}

// publicNames yields the names of the subroutines that other classes can call.
func (s *classScope) publicNames(yield func(string) bool) {
	for name, r := range s.routines {
		if !r.isPrivate() && !yield(name) {
			return
		}
	}
}

type storage int

const (
	fixed  storage = iota // a parameter or a local that is never assigned
	local                 // a reference that only its subroutine can change
	static                // a global reference
	field                 // a word of the object
)

// A variable is what a name stands for.
type variable struct {
	name, typ grammar.Token
	storage   storage
	ocaml     string // its name there, unless it is a field
	offset    int    // of a field
}

// A routine is a constructor, a function or a method.
type routine struct {
	*subroutineDec
	class *classScope
	ocaml string

	binding *ast.Binding // once it is lowered
	callees []*routine
	open    bool // it is being linked, so a call of it closes a cycle
}

// isPrivate reports whether r is a helper of the operating system, which programs cannot see.
func (r *routine) isPrivate() bool { return r.class.isBuiltin() && r.Name.Value[0] == '_' }

func (r *routine) kind() string   { return r.First().Value }
func (r *routine) String() string { return r.class.Name.Value + "." + r.Name.Value }

// load parses and declares the user's classes. It fails only for syntax errors.
func load(c *mapper.Context, texts []ast.Constant) (*program, error) {
	p := &program{c: c, own: map[string]*classScope{}, builtins: map[string]*classScope{}}
	var errs []error
	for _, text := range texts {
		parsed, src, err := syntax.ParseLiteral(c.Literal(text))
		errs = append(errs, err)
		if err != nil {
			continue
		}
		s := &classScope{class: parsed, src: src, index: len(p.classes)}
		if first := p.own[s.Name.Value]; first != nil {
			p.errorf(src.Loc(s.Name), "The class %s is defined twice.", s.Name.Value).
				notef(first.src.Loc(first.Name), "It was first defined here.")
			continue
		}
		p.own[s.Name.Value], p.classes = s, append(p.classes, s)
	}
	for _, s := range p.classes {
		p.declareMembers(s)
	}
	return p, errors.Join(errs...)
}

// A mistake has been reported, and can still take notes.
type mistake struct{ notes *[]ast.Note }

func (m mistake) notef(loc ast.Loc, format string, args ...any) {
	*m.notes = append(*m.notes, ast.Note{Loc: loc, Message: fmt.Sprintf(format, args...)})
}

func (p *program) errorf(loc ast.Loc, format string, args ...any) mistake {
	d := ast.Errorf(loc, format, args...)
	if len(p.errors) < maxErrors {
		p.errors = append(p.errors, d)
	}
	return mistake{&d.Notes}
}

// unknown reports a name that is none of the candidates.
func (p *program) unknown(s *classScope, name grammar.Token, message string, candidates ...iter.Seq[string]) mistake {
	d := p.errorf(s.src.Loc(name), "%s", message)
	if len(p.errors) < maxErrors {
		var names []string
		for _, seq := range candidates {
			names = slices.AppendSeq(names, seq)
		}
		slices.Sort(names)
		if hint := spell.Hint(name.Value, names); hint != "" {
			d.notef(ast.Loc{}, "%s", hint)
		}
	}
	return d
}

func (p *program) declareMembers(s *classScope) {
	s.vars, s.routines = map[string]*variable{}, map[string]*routine{}
	for _, dec := range s.Vars {
		p.checkType(s, dec.Type)
		for name := range names(dec.Names) {
			v := &variable{name: name, typ: dec.Type, storage: field, offset: s.fields}
			if dec.First().Value == "static" {
				v.storage = static
				v.ocaml = s.global("static", name.Value)
				s.statics = append(s.statics, v)
			} else {
				s.fields++
			}
			p.declare(s, s.vars, v)
		}
	}
	for _, dec := range s.Subroutines {
		if first := s.routines[dec.Name.Value]; first != nil {
			p.twice(s, dec.Name, first.Name)
			continue
		}
		s.routines[dec.Name.Value] = &routine{subroutineDec: dec, class: s, ocaml: s.global("sub", dec.Name.Value)}
	}
}

// names skips the commas in a list of names.
func names(list []grammar.Token) iter.Seq[grammar.Token] {
	return func(yield func(grammar.Token) bool) {
		for i := 0; i < len(list) && yield(list[i]); i += 2 {
		}
	}
}

func (p *program) declare(s *classScope, scope map[string]*variable, v *variable) {
	if first := scope[v.name.Value]; first != nil {
		p.twice(s, v.name, first.name)
		return
	}
	scope[v.name.Value] = v
}

func (p *program) twice(s *classScope, name, first grammar.Token) {
	p.errorf(s.src.Loc(name), "The name %s is declared twice.", name.Value).
		notef(s.src.Loc(first), "It was first declared here.")
}

func (p *program) checkType(s *classScope, typ grammar.Token) {
	if typ.Type == grammar.Ident && p.own[typ.Value] == nil && !isSystemClass(typ.Value) {
		d := p.unknown(s, typ, fmt.Sprintf("There is no class %s.", typ.Value),
			p.classNames(), strings.FieldsSeq("int char boolean"))
		p.hintAtFolder(d)
	}
}

// hintAtFolder helps someone who has named one file of a program that has several.
func (p *program) hintAtFolder(d mistake) {
	if len(p.classes) == 1 && len(*d.notes) == 0 && strings.HasSuffix(strings.ToLower(p.c.FileName()), ".jack") {
		d.notef(ast.Loc{}, "If the program has other files, name its folder.")
	}
}

func (p *program) classNames() iter.Seq[string] {
	return slices.Values(slices.AppendSeq(strings.Fields(systemClasses), maps.Keys(p.own)))
}

func isSystemClass(name string) bool { return slices.Contains(strings.Fields(systemClasses), name) }

// class returns the class that name means, or nil.
func (p *program) class(name string) *classScope {
	if s := p.own[name]; s != nil {
		return s
	}
	return p.builtin(name)
}

// builtin returns a class of the operating system, replaced or not, or nil.
func (p *program) builtin(name string) *classScope {
	if s := p.builtins[name]; s != nil || !isSystemClass(name) {
		return s
	}
	path := "os/" + name + ".jack"
	text, _ := system.ReadFile(path) // an empty text would not parse
	parsed, src, err := syntax.Parse(grammar.Text(path, string(text)))
	if err != nil {
		panic(err)
	}
	s := &classScope{class: parsed, src: src, index: -1}
	p.builtins[name] = s
	p.declareMembers(s)
	return s
}

// service returns a routine of the operating system for a use that the user has not
// written: that of the user's class, if it has one of the same form. A built-in function
// can stand in for a missing one, but a method cannot know how the user's objects are laid out.
func (p *program) service(class, name string) *routine {
	standard, own := p.builtin(class).routines[name], p.own[class]
	if own == nil {
		return standard
	}
	isMethod := func(r *routine) bool { return r.kind() == "method" }
	if r := own.routines[name]; r != nil && isMethod(r) == isMethod(standard) &&
		len(r.Params.List) == len(standard.Params.List) {
		return r
	}
	if standard.kind() != "function" {
		p.errorf(own.src.Loc(own.Name),
			"This class replaces the built-in %s, so this program needs it to have the %s %s with %s.",
			class, standard.kind(), name, count(len(standard.Params.List), "parameter"))
	}
	return standard
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
