package explore

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/driver/internal/history"
)

// A nodeType describes the rows that have its index.
type nodeType struct {
	Name   string      `json:"name"` // as Go spells it
	Fields [][2]string `json:"fields"`
}

// A table lists the nodes of all the trees. Equal subtrees get one index, so a pass
// adds only what it has changed, even if it ran in another process. A row is
//
//	[type, start, end, ghost, label, field…]
//
// where a field is a node's index, a list of those, or a value in Go's syntax.
type table struct {
	sources *sources
	types   []nodeType
	rows    []json.RawMessage

	typeIndex map[string]int
	rowIndex  map[string]int
	known     map[ast.Node]int
}

func newTable(s *sources) *table {
	return &table{sources: s, typeIndex: map[string]int{}, rowIndex: map[string]int{}, known: map[ast.Node]int{}}
}

// row returns the index of a node, whose fields are given as JSON after a comma each.
func (t *table) row(typ nodeType, loc ast.Loc, label string, fields []byte) int {
	index, ok := t.typeIndex[typ.Name]
	if !ok {
		index = len(t.types)
		t.types, t.typeIndex[typ.Name] = append(t.types, typ), index
	}
	start, end := t.sources.span(loc)
	ghost := 0
	if loc.IsGhost() && !loc.IsNone() {
		ghost = 1
	}
	row := fmt.Appendf(nil, "[%d,%d,%d,%d,%s%s]", index, start, end, ghost, quote(label), fields)
	index, ok = t.rowIndex[string(row)]
	if !ok {
		index = len(t.rows)
		t.rows, t.rowIndex[string(row)] = append(t.rows, row), index
	}
	return index
}

func quote(text string) []byte {
	data, _ := json.Marshal(text) // a string cannot fail
	return data
}

func appendIndexes(data []byte, list []int) []byte {
	text, _ := json.Marshal(append([]int{}, list...)) // nor can numbers
	return append(append(data, ','), text...)
}

// add returns the index of n.
func (t *table) add(n ast.Node) int {
	if index, ok := t.known[n]; ok {
		return index
	}
	typ := nodeType{Name: reflect.TypeOf(n).String(), Fields: [][2]string{}}
	var values []byte
	for _, f := range fieldsOf(n) {
		typ.Fields = append(typ.Fields, [2]string{f.name, f.value.Type().String()})
		var indexes []int
		for _, child := range f.nodes() {
			indexes = append(indexes, t.add(child))
		}
		switch {
		case len(indexes) == 0:
			values = append(append(values, ','), quote(goSyntax(f.value))...)
		case f.value.Kind() == reflect.Slice:
			values = appendIndexes(values, indexes)
		default:
			values = strconv.AppendInt(append(values, ','), int64(indexes[0]), 10)
		}
	}
	t.known[n] = t.row(typ, n.Location(), label(n), values)
	return t.known[n]
}

type field struct {
	name  string
	value reflect.Value
}

// fieldsOf lists the fields of n other than locations, with its attributes last.
func fieldsOf(n ast.Node) (list []field) {
	v := reflect.ValueOf(n).Elem()
	for i := range v.NumField() {
		if f := v.Field(i); f.Type() != reflect.TypeFor[ast.Meta]() && !isLocation(f.Type()) {
			list = append(list, field{v.Type().Field(i).Name, f})
		}
	}
	if meta := ast.MetaOf(n); meta != nil {
		list = append(list, field{"Attrs", reflect.ValueOf(meta.Attrs)})
	}
	return list
}

func isLocation(t reflect.Type) bool {
	return t == reflect.TypeFor[ast.Loc]() || t == reflect.TypeFor[*ast.Loc]() || t == reflect.TypeFor[*ast.LocStack]()
}

// nodes returns the children that f holds.
func (f field) nodes() (list []ast.Node) {
	add := func(v reflect.Value) {
		if (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && !v.IsNil() {
			if n, ok := v.Interface().(ast.Node); ok {
				list = append(list, n)
			}
		}
	}
	add(f.value)
	if f.value.Kind() == reflect.Slice {
		for i := range f.value.Len() {
			add(f.value.Index(i))
		}
	}
	return list
}

// children returns those of n, which may be nil, in the order of its row.
func children(n ast.Node) (list []ast.Node) {
	if n != nil {
		for _, f := range fieldsOf(n) {
			list = append(list, f.nodes()...)
		}
	}
	return list
}

// maxText is how many bytes of a string the page shows outside the listings.
const maxText = 200

func shorten(text string) string {
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}

// label returns the word by which a reader knows n, if it has one.
func label(n ast.Node) string {
	var constant ast.Constant
	switch n := n.(type) {
	case *ast.Literal:
		constant = n.Value
	case *ast.LiteralPattern:
		constant = n.Value
	case *ast.Arg:
		return [...]string{ast.Labelled: "~", ast.Optional: "?"}[n.Label.Kind] + n.Label.Name
	default:
		return shorten(history.NameOf(n).Text)
	}
	switch text := strconv.Quote(shorten(constant.Text)); constant.Kind {
	case ast.StringConstant:
		return text
	case ast.CharConstant:
		return "'" + text[1:len(text)-1] + "'"
	}
	return constant.Text
}

// goSyntax writes a value that holds no node as a pass would, without locations.
func goSyntax(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(shorten(v.String()))
	case reflect.Uint8:
		return constantName(v)
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		}
		return "&" + goSyntax(v.Elem())
	case reflect.Slice:
		if v.Len() == 0 {
			return "nil"
		}
		for i := range v.Len() {
			parts = append(parts, goSyntax(v.Index(i)))
		}
	case reflect.Struct:
		for f, value := range v.Fields() {
			if !isLocation(f.Type) && (!value.IsZero() || f.Name == "Kind") {
				parts = append(parts, f.Name+": "+goSyntax(value))
			}
		}
	default:
		return fmt.Sprint(v)
	}
	return v.Type().String() + "{" + strings.Join(parts, ", ") + "}"
}

// constantNames lists the constants of each of the tree's enumerations, in order.
func constantNames(typeName string) []string {
	switch typeName {
	case "LabelKind":
		return []string{"NoLabel", "Labelled", "Optional"}
	case "ConstantKind":
		return []string{"IntConstant", "CharConstant", "StringConstant", "FloatConstant"}
	case "TypeKind":
		return []string{"AbstractKind", "VariantKind", "RecordKind", "OpenKind", "ExternalKind"}
	case "Variance":
		return []string{"NoVariance", "Covariant", "Contravariant", "Bivariant"}
	}
	return nil
}

func constantName(v reflect.Value) string {
	for i, name := range constantNames(v.Type().Name()) {
		if uint64(i) == v.Uint() {
			return "ast." + name
		}
	}
	return strconv.QuoteRune(rune(v.Uint()))
}
