package rewrite

// To see that a replacement keeps each name's binder, the matched code and a trial
// of the replacement are both resolved at the place of the match, and compared.
//
// A binder is the same on both sides if it comes from the same hole, if the rule
// spells it out on both sides, or if it is the same one outside the match. The
// large expressions in holes, the pieces, are not resolved again: it is enough to
// compare what is in scope at their old and new places, and to ask of each name
// that differs whether the piece uses it. So nested matches take linear time.

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/scope"
)

// An identity tells a binder apart in a way that holds on both sides of a rule.
type identity struct {
	origin int // a hole, from 0, or else fromRule or fromOutside
	name   name
	outer  *scope.Binder // if from outside; nil if the file does not show it
}

const (
	fromRule    = -1
	fromOutside = -2
)

// A side is the matched code or its replacement, with its names resolved.
type side struct {
	*scope.Table
	identities map[*scope.Binder]identity // of its own binders
	pieces     []placedPiece
}

type placedPiece struct {
	expr ast.Expr
	env  scope.Env
}

func (s *side) identity(n name, b *scope.Binder) identity {
	if id, ok := s.identities[b]; ok {
		return id
	}
	return identity{fromOutside, n, b}
}

func (s *side) lookup(env scope.Env, n name) identity {
	return s.identity(n, env.LookupName(n.space, n.text).Head)
}

// A place is a match with what is in scope around it. A match has several only if
// an earlier pass has put one node in several places.
type place struct {
	*match
	env      scope.Env
	before   *side
	meanings map[nameInHole][]identity // what the names in the holes mean, outside pieces
	oldUses  map[*ast.Path]identity    // what each of those uses means
	spelt    map[*scope.Binder]bool    // the binders that the names of the pattern mean
	oldEnvs  map[ast.Expr]scope.Env    // of each piece
}

type nameInHole struct {
	hole int
	name name
}

func newPlace(m *match, env scope.Env) *place {
	p := &place{
		match: m, env: env,
		meanings: map[nameInHole][]identity{},
		oldUses:  map[*ast.Path]identity{},
		spelt:    map[*scope.Binder]bool{},
		oldEnvs:  map[ast.Expr]scope.Env{},
	}
	p.before = p.resolve(m.node)
	for _, b := range p.before.Binders {
		p.before.identities[b] = identity{origin: p.oldOrigin(b.Node, b.Name), name: nameOf(b)}
	}
	return p
}

func (p *place) resolve(root ast.Node) *side {
	s := &side{identities: map[*scope.Binder]identity{}}
	s.Table = scope.ResolveWith(root, scope.Options{Outer: p.env, Visit: func(e ast.Expr, env scope.Env) bool {
		piece := p.pieces[e]
		if piece != nil {
			s.pieces = append(s.pieces, placedPiece{piece, env})
		}
		return piece == nil
	}})
	return s
}

// oldOrigin returns the origin of a name that a node of the matched code holds.
func (p *place) oldOrigin(n ast.Node, text string) int {
	if hole, ok := p.holeOf[n]; ok {
		return hole
	}
	if hole, ok := p.nameHoles[heldName{n, text}]; ok {
		return hole
	}
	return fromRule
}

// newOrigin returns the origin of a name that a node of a trial holds.
func (p *place) newOrigin(n ast.Node, loc ast.Loc) int {
	if hole, ok := p.holeOf[n]; ok {
		return hole
	}
	if hole, ok := taggedHole(loc); ok {
		return hole
	}
	return fromRule
}

func (p *place) addMeaning(key nameInHole, id identity) {
	if !slices.Contains(p.meanings[key], id) {
		p.meanings[key] = append(p.meanings[key], id)
	}
}

// matches reports whether the names of the matched code mean what the pattern says:
// none that it spells out is a local variable, and a hole that occurs twice means
// the same each time.
func (p *place) matches() bool {
	for _, id := range p.before.identities {
		p.addMeaning(nameInHole{id.origin, id.name}, id)
	}
	for _, use := range p.before.Uses {
		head := headOf(use)
		id, origin := p.before.identity(head, use.Head), p.oldOrigin(use.Node, head.text)
		_, inAttribute := use.Env.Within().(*ast.Attribute)
		switch {
		case origin != fromRule:
			if !p.agrees(nameInHole{origin, head}, id) {
				return false
			}
			p.addMeaning(nameInHole{origin, head}, id)
			p.oldUses[use.Path] = id
		case inAttribute || id.origin == fromRule || isIncidental(head):
		case id.origin != fromOutside || use.Head != nil && use.Head.Kind != scope.Member:
			return false
		default:
			p.spelt[use.Head] = true
		}
	}
	for _, piece := range p.before.pieces {
		if _, twice := p.oldEnvs[piece.expr]; !twice {
			p.oldEnvs[piece.expr] = piece.env
		}
	}
	return p.checkPieces(p.before) == nil
}

// agrees reports whether a name in a hole can mean id, given what it means in the
// hole's other occurrences. Beside the hole's own binder, it may have one meaning.
func (p *place) agrees(key nameInHole, id identity) bool {
	if id.origin == key.hole {
		return true
	}
	for _, other := range p.meanings[key] {
		if other.origin != key.hole && other != id {
			return false
		}
		if _, isName := p.found.Value(key.hole).(*ast.VarPattern); isName && id.origin != fromOutside {
			return false // as in fun $1 -> fun $2 -> $1, where $2 hides $1
		}
	}
	return true
}

// isIncidental reports whether a rule means a name whatever binds it. Types tell
// fields apart, and a type variable is always local.
func isIncidental(n name) bool { return n.space == scope.Field || n.space == scope.TypeVariable }

// check returns what keeps a trial from replacing the matched code, or nil.
func (p *place) check(trial ast.Node, renaming *renaming) *obstacle {
	after := p.resolve(trial)
	for _, b := range after.Binders {
		id := identity{origin: p.newOrigin(b.Node, b.Loc), name: nameOf(b)}
		if id.origin == fromRule {
			id.name = renaming.written(id.name)
		}
		after.identities[b] = id
	}
	if found := p.checkRepeated(after); found != nil {
		return found
	}
	if found := p.checkPieces(after); found != nil {
		return found
	}
	for _, use := range after.Uses {
		if found := p.checkUse(after, use, renaming); found != nil {
			return found
		}
	}
	if _, isPattern := trial.(ast.Pattern); isPattern {
		return p.checkVariables(after)
	}
	return nil
}

// checkRepeated looks for a variable that one pattern of the replacement binds twice.
func (p *place) checkRepeated(after *side) *obstacle {
	if len(after.Repeated) <= len(p.before.Repeated) {
		return nil
	}
	twice := after.Repeated[0]
	found := &obstacle{reason: twice.Name + " would be bound twice in one pattern"}
	for b, id := range after.identities {
		if nameOf(b) == nameOf(twice) && id.origin != fromRule { // else renaming cannot help
			found.clash = nameOf(twice)
		}
	}
	return found
}

// rebound returns the obstacle that n would come to mean now.
func (p *place) rebound(n name, now identity) *obstacle {
	if now.origin == fromOutside && now.outer == p.env.LookupName(n.space, n.text).Head {
		return &obstacle{reason: n.text + " would lose its binder"}
	}
	found := &obstacle{reason: fmt.Sprintf("%s would be captured by another %[1]s", n.text)}
	if now.origin == fromRule {
		found.clash = n
	}
	return found
}

// checkPieces compares the free names of each piece of s with their old meanings.
func (p *place) checkPieces(s *side) *obstacle {
	suspects, known := suspectNames(p.before, s)
	for _, piece := range s.pieces {
		old := p.oldEnvs[piece.expr]
		changes := func(n name) bool { return p.before.lookup(old, n) != s.lookup(piece.env, n) }
		if old == piece.env || known && !slices.ContainsFunc(suspects, changes) {
			continue
		}
		free := p.file.freeNames(piece.expr, inExtension(old) || inExtension(piece.env))
		candidates := maps.Keys(free)
		if known {
			candidates = slices.Values(suspects)
		}
		if n, ok := firstName(candidates, func(n name) bool { return free[n] != unused && changes(n) }); ok {
			found := p.rebound(n, s.lookup(piece.env, n))
			if free[n] == mentioned {
				found.reason = n.text + " may be used inside an extension, and " + found.reason
			}
			return found
		}
	}
	return nil
}

// suspectNames returns the names that may mean something else at a new place, if
// they are known and few. They are not known if a module may have been opened.
func suspectNames(sides ...*side) (names []name, known bool) {
	const few = 32
	for _, s := range sides {
		opens := slices.ContainsFunc(s.Uses, func(use *scope.Use) bool {
			return use.Space == scope.Module || use.Space == scope.Class
		})
		if opens || len(s.Binders) > few {
			return nil, false
		}
		for _, b := range s.Binders {
			names = append(names, nameOf(b))
		}
	}
	return names, true
}

// firstName returns the first in the alphabet of the names that satisfy f.
func firstName(names iter.Seq[name], f func(name) bool) (first name, found bool) {
	for n := range names {
		if (!found || n.text < first.text || n.text == first.text && n.space < first.space) && f(n) {
			first, found = n, true
		}
	}
	return first, found
}

// checkUse checks a use in a trial that is not in a piece.
func (p *place) checkUse(after *side, use *scope.Use, renaming *renaming) *obstacle {
	head := headOf(use)
	now, written := after.identity(head, use.Head), renaming.written(head)
	if was, moved := p.oldUses[use.Path]; moved && was != now {
		return p.rebound(head, now)
	}
	origin := p.newOrigin(use.Node, use.Path.Loc)
	isOwn := origin == fromRule && (p.rule.own.free[head] || p.rule.own.bound[written])
	if origin == fromRule && !isOwn { // the filler gives a hole in a path the location of the path
		origin = slices.IndexFunc(p.values, func(v any) bool { return startsWith(v, head.text) })
	}
	if meanings := p.meanings[nameInHole{origin, head}]; origin != fromRule && len(meanings) > 0 {
		if slices.Contains(meanings, now) || now.origin == origin && p.isNameHole(origin) {
			return nil
		}
		return p.rebound(head, now)
	}
	switch {
	case now.origin == origin:
		return nil
	case now.origin == fromRule:
		return p.rebound(head, now)
	case now.origin != fromOutside:
		return &obstacle{reason: shadowed(head), clash: head}
	case p.rule.own.opened[head] && use.Head != p.env.LookupName(head.space, head.text).Head:
		return nil // the replacement opens the module that has it
	case p.file.shadows(use, p.spelt[use.Head]):
		return &obstacle{reason: shadowed(head) + describePlace(use.Head)}
	}
	return nil
}

// isNameHole reports whether a hole stands for a name in the replacement, which
// may then bind that name itself.
func (p *place) isNameHole(hole int) bool {
	_, ok := p.values[hole].(ast.Name)
	return ok
}

// startsWith reports whether what a hole stands for is a name or a path that starts with text.
func startsWith(value any, text string) bool {
	switch v := value.(type) {
	case ast.Name:
		return v.Text == text
	case ast.Path:
		return v.Root() == text
	case *ast.Ident:
		return v.Path.Root() == text
	case *ast.Construct:
		return v.Path.Root() == text
	}
	return false
}

func shadowed(n name) string { return "the replacement's " + n.text + " is shadowed here" }

func describePlace(b *scope.Binder) string {
	if b.Loc.IsNone() {
		return ""
	}
	return fmt.Sprintf(", by the one on line %d", b.Loc.Start().Line().Number)
}

// checkVariables compares what a pattern binds with what its replacement does, for
// the sake of the code around it.
func (p *place) checkVariables(after *side) *obstacle {
	had, has := map[name]bool{}, map[name]bool{}
	for _, b := range p.before.Binders {
		had[nameOf(b)] = true
	}
	for _, b := range after.Binders {
		has[nameOf(b)] = true
		if !had[nameOf(b)] && p.file.mentions(nameOf(b)) {
			return p.rebound(nameOf(b), after.identities[b])
		}
	}
	for part := range ast.All[ast.Pattern](p.original) {
		for _, b := range p.file.table().BindersAt(part) {
			if had[nameOf(b)] && !has[nameOf(b)] && p.file.isNeeded(b) {
				return &obstacle{reason: b.Name + " would lose its binder"}
			}
		}
	}
	return nil
}
