package codec

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/ast"
)

// DecodeJSON reads the JSON form of a tree, which docs/json.md describes. A node
// without a location gets a ghost copy of the nearest one around it.
//
// As for [Decode], the data need not be trusted, the tree may break the
// invariants of [ast.Check], and an error's text can follow "the pass wrote". It
// names the place as jq would, such as .items[0].value.
func DecodeJSON(data []byte) (*ast.File, error) {
	answer, err := decodeJSON(data, nil)
	if err != nil {
		return nil, err
	}
	return answer.Tree, nil
}

func decodeJSON(data []byte, q Quoter) (_ *Answer, err error) {
	r := &jsonReader{quoter: q, freshNames: map[freshName]string{}}
	r.src = strings.TrimPrefix(string(data), "\uFEFF")
	if r.blank(0) == len(r.src) {
		return nil, errors.New("nothing")
	}
	defer catch(&err)
	r.scan()
	r.budget = baseBudget/16 + budgetPerByte*len(r.cells)
	return r.readFile(), nil
}

// A jsonReader builds a tree from a tape. Its methods for nodes are generated,
// and each takes the index of a cell.
type jsonReader struct {
	tape
	file             string
	deep             []int   // the cells of the subtrees that were moved
	near             ast.Loc // of the node around the one being read
	depth, pathDepth int
	budget           int // how many more cells references may stand for
	lines            lineCache

	quoter     Quoter // nil unless the text is the answer of a pass
	freshNames map[freshName]string
}

func (r *jsonReader) readFile() *Answer {
	r.part(0, "File")
	if at := r.need(0, "version"); r.integer(at) != jsonVersion {
		r.expected(at, fmt.Sprintf("version %d of the format", jsonVersion))
	}
	f := &ast.File{}
	answer := &Answer{Tree: f}
	if at := r.find(0, "name"); at > 0 {
		f.Name = r.text(at)
		r.file = f.Name
	}
	if at := r.find(0, "deep"); at > 0 {
		r.deep = readList(r, at, func(_ *jsonReader, at int) int { return at })
	}
	for k := r.first(0); k > 0; k = r.next(0, k) {
		switch r.key(k) {
		case "node", "version", "name", "deep", "cookies":
		case "setCookies":
			answer.Cookies = r.cookies(k + 1)
		case "reads":
			answer.Reads = readList(r, k+1, (*jsonReader).text)
		case "persistent":
			answer.Persistent = r.flag(k + 1)
		case "interface":
			f.Interface = r.flag(k + 1)
		case "items":
			f.Items = readList(r, k+1, (*jsonReader).readItem)
		case "sigItems":
			f.SigItems = readList(r, k+1, (*jsonReader).readSigItem)
		default:
			r.unknownKey(k, "node version name interface items sigItems deep cookies setCookies reads persistent")
		}
	}
	return answer
}

func (r *jsonReader) fail(at int, format string, args ...any) {
	panic(failure{fmt.Errorf("JSON that is not a tree: at %s, %s", r.pathTo(at), fmt.Sprintf(format, args...))})
}

func (r *jsonReader) expected(at int, what string) {
	switch r.kind(at) {
	case '{':
		r.fail(at, "expected %s, found an object", what)
	case '[':
		r.fail(at, "expected %s, found an array", what)
	}
	r.fail(at, "expected %s, found %.40s", what, r.source(at))
}

func (r *jsonReader) unknownKey(k int, known string) {
	r.fail(k, "the key is unknown: this object takes %s", strings.ReplaceAll(known, " ", ", "))
}

func (r *jsonReader) unknownNode(at int, category, known string) {
	r.expected(r.find(at, "node"), fmt.Sprintf("a kind of %s (%s)", category, strings.ReplaceAll(known, " ", ", ")))
}

func (r *jsonReader) descend(at int, depth *int) {
	*depth++
	if *depth > ast.MaxDepth {
		r.fail(at, "the tree is more than %d levels deep, which is graft's limit", ast.MaxDepth)
	}
}

// first and next step through the keys of an object, and end with zero. A key
// whose value is null counts as left out.
func (r *jsonReader) first(object int) int {
	if r.kind(object) != '{' {
		r.expected(object, "an object")
	}
	return r.keyFrom(object, object+1)
}

func (r *jsonReader) next(object, k int) int { return r.keyFrom(object, r.after(k+1)) }

func (r *jsonReader) keyFrom(object, k int) int {
	for end := int(r.cells[object].end); k < end; k += 2 {
		if r.kind(k+1) != 'n' {
			return k
		}
	}
	return 0
}

// key returns the contents of a string.
func (r *jsonReader) key(at int) string {
	s := r.source(at)
	if strings.IndexByte(s, '\\') < 0 {
		return s[1 : len(s)-1]
	}
	var text string
	if err := json.Unmarshal([]byte(s), &text); err != nil {
		r.fail(at, "%v", err)
	}
	return text
}

// find returns the value of a key, or zero.
func (r *jsonReader) find(object int, key string) int {
	for k := r.first(object); k > 0; k = r.next(object, k) {
		if r.key(k) == key {
			return k + 1
		}
	}
	return 0
}

func (r *jsonReader) need(object int, key string) int {
	at := r.find(object, key)
	if at == 0 {
		r.fail(object, "the key %q is missing", key)
	}
	return at
}

func (r *jsonReader) atLeast(object int, key string, length, least int) {
	if length < least {
		r.fail(r.need(object, key), "expected at least %d elements, found %d", least, length)
	}
}

// part checks the name of a node that may leave its name out.
func (r *jsonReader) part(object int, name string) {
	if at := r.find(object, "node"); at > 0 && r.text(at) != name {
		r.expected(at, strconv.Quote(name))
	}
}

// resolve returns the object that at is or refers to, and the name of its node.
func (r *jsonReader) resolve(at int) (int, string) {
	for {
		name := r.text(r.need(at, "node"))
		if name != "Deep" {
			return at, name
		}
		index := r.need(at, "index")
		i := r.integer(index)
		if i < 0 || i >= len(r.deep) {
			r.expected(index, "an index into .deep")
		}
		at = r.deep[i]
		r.budget -= r.after(at) - at
		if r.budget < 0 {
			r.fail(index, "the references to .deep form a cycle, or expand to more than %d times the size of the text",
				budgetPerByte)
		}
	}
}

// enter reads the location of a node, and returns what r.near is to be after it.
func (r *jsonReader) enter(object int, loc *ast.Loc) ast.Loc {
	outer := r.near
	*loc = r.place(object, "loc")
	if !loc.IsNone() {
		r.near = *loc
	}
	return outer
}

// place returns the location under a key, or else a ghost of the nearest one.
func (r *jsonReader) place(object int, key string) ast.Loc {
	if at := r.find(object, key); at > 0 {
		return r.loc(at)
	}
	return r.near.Ghost()
}

func readList[T any](r *jsonReader, at int, read func(*jsonReader, int) T) (list []T) {
	if r.kind(at) != '[' {
		r.expected(at, "an array")
	}
	kind := kindInList[T]()
	for i, end := at+1, r.after(at); i < end; i = r.after(i) {
		if kind == "" || !r.isTemplate(i) {
			list = append(list, read(r, i))
			continue
		}
		for _, n := range r.template(i, kind) {
			list = append(list, n.(T))
		}
	}
	return slices.Clip(list)
}

func (r *jsonReader) flag(at int) bool {
	if k := r.kind(at); k != 't' && k != 'f' {
		r.expected(at, "true or false")
	}
	return r.kind(at) == 't'
}

func (r *jsonReader) integer(at int) int {
	if r.kind(at) <= '9' {
		if n, err := strconv.Atoi(r.source(at)); err == nil {
			return n
		}
	}
	r.expected(at, "an integer")
	return 0
}

func (r *jsonReader) text(at int) string {
	if r.kind(at) == '"' {
		return r.key(at)
	}
	if r.isFresh(at) {
		return r.fresh(at)
	}
	if r.kind(at) != '{' || r.after(at) != at+3 || r.key(at+1) != "hex" || r.kind(at+2) != '"' {
		r.expected(at, "a string")
	}
	data, err := hex.DecodeString(r.key(at + 2))
	if err != nil {
		r.expected(at+2, "pairs of hexadecimal digits")
	}
	return string(data)
}

func (r *jsonReader) choice(at int, names []string) uint8 {
	i := slices.Index(names, r.text(at))
	if i < 0 {
		r.expected(at, fmt.Sprintf("one of %q", names))
	}
	return uint8(i)
}

func (r *jsonReader) typeKind(at int) ast.TypeKind {
	return ast.TypeKind(r.choice(at, typeKindNames[:]))
}

func (r *jsonReader) variance(at int) ast.Variance {
	return ast.Variance(r.choice(at, varianceNames[:]))
}

func (r *jsonReader) label(at int) ast.Label {
	s := r.text(at)
	kind := slices.Index(labelSigns[:], s[:min(1, len(s))])
	if kind < 0 {
		r.expected(at, `"", "~name" or "?name"`)
	}
	return ast.Label{Kind: ast.LabelKind(kind), Name: s[len(labelSigns[kind]):]}
}

func (r *jsonReader) loc(at int) ast.Loc {
	const numbers = 6
	end := r.after(at)
	if r.kind(at) != '[' || end > at+1 && end <= at+numbers {
		r.expected(at, "a location: [line, column, offset, end line, end column, end offset]")
	}
	if end == at+1 {
		return ast.Loc{}
	}
	files, i := [2]string{r.file, r.file}, at+1+numbers
	ghost := i < end && r.flag(i)
	for n, i := 0, i+1; i < end; n, i = n+1, r.after(i) {
		if n == len(files) {
			r.expected(i, "the end of a location")
		}
		files[n] = r.text(i)
		files[1] = files[n]
	}
	loc := ast.Span(r.position(at+1, files[0]), r.position(at+4, files[1]))
	if ghost {
		return loc.Ghost()
	}
	return loc
}

func (r *jsonReader) position(at int, file string) ast.Pos {
	line := r.integer(at)
	column := r.integer(at + 1)
	offset := r.integer(at + 2)
	if offset < ast.MinOffset || offset > ast.MaxOffset {
		r.expected(at+2, fmt.Sprintf("an offset from %d to %d", ast.MinOffset, ast.MaxOffset))
	}
	return r.lines.position(file, line, offset-column, offset)
}

func (r *jsonReader) stack(at int) (stack *ast.LocStack) {
	for _, loc := range slices.Backward(readList(r, at, (*jsonReader).loc)) {
		stack = &ast.LocStack{Loc: loc, Next: stack}
	}
	return stack
}

// only checks that an object has no keys but the known ones.
func (r *jsonReader) only(object int, known ...string) {
	for k := r.first(object); k > 0; k = r.next(object, k) {
		if !slices.Contains(known, r.key(k)) {
			r.unknownKey(k, strings.Join(known, " "))
		}
	}
}

func (r *jsonReader) name(at int) ast.Name {
	if r.kind(at) == '"' || r.isFresh(at) {
		return ast.Name{Text: r.text(at), Loc: r.near.Ghost()}
	}
	r.only(at, "text", "loc")
	return ast.Name{Text: r.text(r.need(at, "text")), Loc: r.place(at, "loc")}
}

func (r *jsonReader) path(at int) ast.Path {
	p := r.pathPart(at)
	if r.kind(at) == '"' || r.find(at, "loc") == 0 {
		p.Loc = r.near.Ghost()
	}
	return p
}

func (r *jsonReader) pathPart(at int) (p ast.Path) {
	if r.kind(at) == '"' {
		return r.dottedPath(at)
	}
	if r.isFresh(at) {
		return ast.Path{Name: r.fresh(at)}
	}
	r.descend(at, &r.pathDepth)
	for k := r.first(at); k > 0; k = r.next(at, k) {
		switch r.key(k) {
		case "name":
			p.Name = r.text(k + 1)
		case "loc":
			p.Loc = r.loc(k + 1)
		case "nameLoc":
			p.NameLoc = new(r.loc(k + 1))
		case "prefix":
			p.Prefix = new(r.pathPart(k + 1))
		case "arg":
			p.Arg = new(r.pathPart(k + 1))
		default:
			r.unknownKey(k, "name loc nameLoc prefix arg")
		}
	}
	if p.Arg == nil {
		r.need(at, "name")
	}
	r.pathDepth--
	return p
}

// dottedPath reads "List.map" or "Stdlib.+.": only a module's name ends at a dot.
func (r *jsonReader) dottedPath(at int) ast.Path {
	var names []string
	rest, depth := r.key(at), r.pathDepth
	for {
		r.descend(at, &depth)
		module, after, ok := strings.Cut(rest, ".")
		if !ok || !startsUpper(module) {
			names = append(names, rest)
			return ast.NewPath(ast.Loc{}, names[0], names[1:]...)
		}
		names, rest = append(names, module), after
	}
}

func startsUpper(s string) bool { return strings.IndexFunc(s, unicode.IsUpper) == 0 }

func (r *jsonReader) constant(at int) ast.Constant {
	r.only(at, "kind", "text", "suffix", "delim", "loc", "textLoc")
	c := ast.Constant{
		Kind: ast.ConstantKind(r.choice(r.need(at, "kind"), constantKindNames[:])),
		Loc:  r.place(at, "loc"),
	}
	if c.Kind != ast.StringConstant || r.find(at, "text") > 0 {
		text := r.need(at, "text")
		c.Text = r.text(text)
		if c.Kind == ast.CharConstant && len(c.Text) != 1 {
			r.expected(text, "one byte")
		}
	}
	if c.Kind == ast.StringConstant || r.find(at, "textLoc") > 0 {
		c.TextLoc = r.place(at, "textLoc")
	}
	if delim := r.find(at, "delim"); delim > 0 {
		c.Quoted, c.Delim = true, r.text(delim)
	}
	if suffix := r.find(at, "suffix"); suffix > 0 {
		if s := r.text(suffix); len(s) > 1 {
			r.expected(suffix, "one letter")
		} else if s != "" {
			c.Suffix = s[0]
		}
	}
	return c
}
