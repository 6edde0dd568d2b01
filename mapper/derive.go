package mapper

import (
	"slices"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/internal/host"
)

// A served request is one that a deriver of this pass answers to.
type served struct {
	request
	deriver *Deriver
	needed  bool // the request names another deriver, which needs this one
	place   int  // where its code belongs among that of ppxlib's derivers, or 0; see [host.PlaceDeriver]
	block   int  // requests have the same number if no other pass's can have stood between them
}

// serve adds s to the list, after the derivers that it needs. Each deriver is listed
// once, unless it repeats; one that is both needed and named has the options of both requests.
func serve(list []served, s served) []served {
	i := indexOf(list, s.deriver)
	switch {
	case i < 0:
	case list[i].needed && !s.needed:
		list[i].needed, list[i].stray = false, s.stray
		list[i].options = slices.Concat(s.options, list[i].options)
		return list
	case !s.deriver.Repeats, slices.ContainsFunc(list, s.isSame):
		return list
	}
	for _, needed := range s.deriver.Needs {
		r := request{whole: s.whole, name: s.name}
		for _, f := range s.options {
			if slices.ContainsFunc(needed.allOptions(), func(o AnyOption) bool { return f.Path.Is(o.name()) }) {
				r.options = append(r.options, f)
			}
		}
		if isAlias := s.deriver.Items == nil; !isAlias && len(r.options) == 0 && indexOf(list, needed) >= 0 {
			continue // any run of it will do
		}
		list = serve(list, served{r, needed, true, s.place, s.block})
	}
	return append(list, s)
}

func indexOf(list []served, d *Deriver) int {
	return slices.IndexFunc(list, func(s served) bool { return s.deriver == d })
}

// isSame reports whether both ask for one deriver with the same options.
func (s served) isSame(other served) bool {
	sameOption := func(a, b *ast.FieldValue) bool { return ast.Same(a, b) }
	return s.deriver == other.deriver && slices.EqualFunc(s.options, other.options, sameOption)
}

// derive runs the derivers that item asks for. It returns the item without their
// names, and then what they generate; or nil if none is asked for.
func derive[N ast.Node](x *expander, item N, generator func(*Deriver) func(*Context, *Derivation) ([]N, error),
	wrap func(ast.Meta, *ast.Attribute, []N) N) []N {
	subject, ok := derivationFor(item)
	if !ok {
		return nil
	}
	rest, asked, others := takeRequests(x, item)
	if len(asked) == 0 {
		return nil
	}
	if !others { // with another pass's deriver present, an unknown attribute may be meant for it
		x.checkAttributes(item, asked)
	}
	if _, inSignature := any(item).(ast.SigItem); inSignature && x.c.session.mode.Check {
		x.useAttributes(item, asked)
	}
	result := []N{rest}
	loc := item.Location().Ghost()
	var generated []N
	for i, s := range asked {
		c, d := x.c.At(item), subject
		d.options = s.options
		items, err := guard(c, func() ([]N, error) {
			generate := generator(s.deriver)
			if d.Extension != nil && !s.deriver.Extensions && s.needed {
				return nil, nil // as of_sexp does under [@@deriving sexp] on an exception
			}
			if d.Extension != nil && !s.deriver.Extensions {
				return nil, ast.Errorf(s.name.Loc, "The deriver '%s' applies to type definitions only.", s.name.Text)
			}
			if err := s.deriver.checkOptions(s.request); err != nil && !s.needed { // else the named one reports it
				return nil, err
			}
			if generate == nil {
				return nil, nil
			}
			return generate(c, &d)
		})
		c.Report(err)
		generated = append(generated, items...)
		if len(generated) > 0 && (i+1 == len(asked) || asked[i+1].block != s.block) {
			for _, part := range splitBlock(generated) {
				code := wrap(hidden(loc, s.name.Loc.Ghost()), silence(loc, asked), part)
				result = append(result, markPlace(code, s.place))
			}
			generated = nil
		}
	}
	return result
}

// markPlace marks derived code for the driver to move, unless place is 0.
func markPlace[N ast.Node](code N, place int) N {
	if place == 0 {
		return code
	}
	return keepAttributes([]N{code}, []*ast.Attribute{host.PlaceMark(code.Location(), place)})[0]
}

// derivationFor returns what derivers would work on in item, if anything.
func derivationFor(item ast.Node) (Derivation, bool) {
	exception := func(d *ast.ExceptionDecl) (Derivation, bool) {
		exn := ast.NewPath(d.Loc.Ghost(), "exn")
		constructors := []*ast.ExtensionConstructor{d.Constructor}
		return Derivation{Extension: &ast.TypeExtension{Meta: d.Meta, Path: exn, Constructors: constructors}}, true
	}
	switch item := item.(type) {
	case *ast.TypeItem:
		return Derivation{Decls: item.Decls, NonRec: item.NonRec}, true
	case *ast.TypeSigItem:
		return Derivation{Decls: item.Decls, NonRec: item.NonRec}, true
	case *ast.TypeExtensionItem:
		return Derivation{Extension: item.Decl}, true
	case *ast.TypeExtensionSigItem:
		return Derivation{Extension: item.Decl}, true
	case *ast.ExceptionItem:
		return exception(item.Decl)
	case *ast.ExceptionSigItem:
		return exception(item.Decl)
	}
	return Derivation{}, false
}

// takeRequests returns item without the requests that this pass serves, those
// requests with each deriver once, and whether any others are left.
func takeRequests[N ast.Node](x *expander, item N) (rest N, asked []served, others bool) {
	rest = item
	place, block := 0, 0
	for _, decl := range bearers(item) {
		var attrs []*ast.Attribute
		changed := false
		for _, attr := range decl.Attributes() {
			if !host.IsDeriving(attr) {
				attrs = append(attrs, attr)
				continue
			}
			var left []ast.Expr
			all := requests(attr)
			block++
			for _, r := range all {
				if ast.PayloadExpr(attr.Payload).Location().IsGhost() { // an earlier pass has taken some
					block++
				}
				i := slices.IndexFunc(x.derivers, func(d *Deriver) bool {
					return r.name.Text != "" && answers(d.Name, r.name.Text)
				})
				if r.name.Text == host.PlaceDeriver && len(r.options) == 1 {
					place, _ = ast.IntValue(r.options[0].Value)
				}
				if i < 0 || x.c.session.isTheirs(r) {
					left, others = append(left, r.whole), true
					block++
				} else {
					asked = serve(asked, served{request: r, deriver: x.derivers[i], place: place, block: block})
				}
			}
			if len(left) < len(all) {
				changed, attr = true, ast.Clone(attr)
				attr.Payload = ast.NewPayload(ast.NewTuple(attr.Loc.Ghost(), left...))
			}
			if len(left) > 0 || len(all) == 0 {
				attrs = append(attrs, attr)
			}
		}
		if changed {
			rest = withAttrs(rest, decl, attrs)
		}
	}
	return rest, asked, others
}

// checkAttributes reports near misses, in item, of the attributes that its derivers read.
func (x *expander) checkAttributes(item ast.Node, asked []served) {
	var names []string // listed on first use: most types have no attributes
	ast.Inspect(item, func(n ast.Node) bool {
		attr, ok := n.(*ast.Attribute)
		if !ok || isReserved(attr.Name.Text) {
			return !ok
		}
		if names == nil {
			names = attributeNames(asked)
		}
		x.c.reportNearMiss(attr, names)
		return false
	})
}

// useAttributes counts the attributes of derivers as used. A signature repeats those
// of its implementation, although they seldom change what it declares.
func (x *expander) useAttributes(item ast.Node, asked []served) {
	names := attributeNames(asked)
	for attr := range ast.All[*ast.Attribute](item) {
		for _, name := range names {
			x.c.findAttribute(name, []*ast.Attribute{attr})
		}
	}
}

// attributeNames lists the attributes that derivers read.
func attributeNames(asked []served) (names []string) {
	for _, s := range asked {
		for _, t := range s.deriver.triggers()[1:] {
			names = append(names, t.Name)
		}
	}
	return names
}

// hidden returns the attributes that keep generated items out of the way of
// Merlin, and that make odoc show them in line. See [host.RequestOffset] for the second location.
func hidden(loc, request ast.Loc) ast.Meta {
	return ast.Meta{Loc: loc, Attrs: []*ast.Attribute{
		ast.NewAttribute(loc, "ocaml.doc", ast.NewString(loc, "@inline")),
		ast.NewAttribute(request, host.HideFromMerlin, nil),
	}}
}

// silence returns the attribute that turns off the warnings that derivers name.
func silence(loc ast.Loc, asked []served) *ast.Attribute {
	specs := []string{"-32"}
	for _, s := range asked {
		if !slices.Contains(specs, s.deriver.Warnings) {
			specs = append(specs, s.deriver.Warnings)
		}
	}
	return ast.NewAttribute(loc, "ocaml.warning", ast.NewString(loc, strings.Join(specs, "")))
}

func wrapItems(meta ast.Meta, warnings *ast.Attribute, items []ast.Item) ast.Item {
	loc := meta.Loc
	items = slices.Insert(items, 0, ast.Item(&ast.AttributeItem{Loc: loc, Attr: warnings}))
	body := &ast.StructModule{Meta: ast.Meta{Loc: loc}, Items: items}
	return &ast.IncludeItem{Loc: loc, Decl: &ast.IncludeDecl{Meta: meta, Module: body}}
}

func wrapSigItems(meta ast.Meta, warnings *ast.Attribute, items []ast.SigItem) ast.SigItem {
	loc := meta.Loc
	items = slices.Insert(items, 0, ast.SigItem(&ast.AttributeSigItem{Loc: loc, Attr: warnings}))
	body := &ast.SigModuleType{Meta: ast.Meta{Loc: loc}, SigItems: items}
	return &ast.IncludeSigItem{Loc: loc, Decl: &ast.IncludeSigDecl{Meta: meta, Type: body}}
}
