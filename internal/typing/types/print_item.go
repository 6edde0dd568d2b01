package types

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/ast/token"
)

// lineWidth is the length past which a declaration is given several lines.
const lineWidth = 78

// ValueName returns a value's name as it is written on its own.
func ValueName(name string) string {
	if token.IsLower(name) && token.InfixPrecedence(name) == 0 {
		return name
	}
	return "( " + name + " )"
}

// ConstructorName returns a constructor's name as it is written on its own.
func ConstructorName(name string) string {
	if name == "::" {
		return "(::)"
	}
	return name
}

// Items returns the text of a signature's items, which are indented by depth.
func (p *Printer) Items(items []*Symbol, depth int) (lines []string) {
	inScope := 0 // how many of the items are bound
	// An item's name is in scope after it, or from the start of its group if that is recursive. The
	// printer needs to know, to mark a path whose root is shadowed.
	bindUpTo := func(end int) {
		for ; inScope < end; inScope++ {
			if item := items[inScope]; item.Kind != ValueSymbol {
				p.bound[item.Key()] = append(p.bound[item.Key()], item)
			}
		}
	}
	for i, item := range items {
		end := i
		if item.startsGroup() {
			for end++; end < len(items) && items[end].follows(); end++ {
			}
		}
		if !item.follows() {
			bindUpTo(end)
		}
		if !item.Hidden() && !item.implied() {
			lines = append(lines, p.Item(item, depth))
		}
	}
	for _, item := range items[:inScope] {
		if stack := p.bound[item.Key()]; item.Kind != ValueSymbol {
			p.bound[item.Key()] = stack[:len(stack)-1]
		}
	}
	return lines
}

// startsGroup reports whether s is the first of some items that may mention one another.
func (s *Symbol) startsGroup() bool {
	isClass := s.Kind == ClassSymbol || s.Kind == ClassTypeSymbol
	return s.Recursion == FirstRecursive || (isClass || s.Kind == TypeSymbol && !s.Type().NonRec) && !s.follows()
}

// follows reports whether s is joined to the item before it by "and", or comes with it.
func (s *Symbol) follows() bool {
	if s.implied() || (s.Kind == ClassSymbol || s.Kind == ClassTypeSymbol) && s.Class().Follows {
		return true
	}
	return s.Recursion == NextRecursive || s.Kind == TypeSymbol && s.Type().Follows
}

// Item returns the declaration of s. Its later lines are indented by depth.
func (p *Printer) Item(s *Symbol, depth int) string {
	switch s.Kind {
	case ValueSymbol:
		v := s.Value()
		p.reset(v.Type)
		text := ValueName(s.Name) + " : " + p.Scheme(v.Type)
		if v.Primitive != "" {
			return "external " + text + " = " + primitiveNames(s)
		}
		return "val " + text
	case TypeSymbol:
		return p.typeDecl(s.Name, s.Type(), depth)
	case ClassSymbol, ClassTypeSymbol:
		return p.classDecl(s, depth)
	case ExtensionSymbol:
		return p.extension(s.Extension())
	case ModuleTypeSymbol:
		if s.ModuleType() == nil {
			return "module type " + s.Name
		}
		return joinIndented("module type "+s.Name+" =", p.ModuleType(s.ModuleType(), depth+1), depth)
	}
	if alias, ok := s.Decl().(*Alias); ok {
		if !alias.Module.unnamable() {
			return "module " + s.Name + " = " + p.path(alias.Module)
		}
		return joinIndented("module "+s.Name+" :", p.ModuleType(Scrape(alias), depth+1), depth)
	}
	keyword := [...]string{NotRecursive: "module ", FirstRecursive: "module rec ", NextRecursive: "and "}[s.Recursion]
	return joinIndented(keyword+s.Name+" :", p.ModuleType(s.ModuleType(), depth+1), depth)
}

func primitiveNames(s *Symbol) string {
	text := strconv.Quote(s.Value().Primitive)
	if native := s.Value().Native; native != "" {
		text += " " + strconv.Quote(native)
	}
	for _, name := range []string{"unboxed", "untagged", "noalloc"} {
		hasName := func(a *ast.Attribute) bool { return strings.TrimPrefix(a.Name.Text, "ocaml.") == name }
		if slices.ContainsFunc(s.Attrs, hasName) {
			text += " [@@" + name + "]"
		}
	}
	return text
}

func newline(depth int) string { return "\n" + strings.Repeat("  ", depth) }

func fits(text string, depth int) bool {
	return 2*depth+len(text) <= lineWidth && !strings.Contains(text, "\n")
}

func joinIndented(head, body string, depth int) string {
	if line := head + " " + body; fits(line, depth) {
		return line
	}
	return head + newline(depth+1) + body
}

// ModuleType returns the text of mt. Its later lines are indented by depth.
func (p *Printer) ModuleType(mt ModuleType, depth int) string {
	switch mt := mt.(type) {
	case *NamedModuleType:
		return p.path(mt.Sym)
	case *Alias:
		return "(module " + mt.Module.String() + ")"
	case *Functor:
		head := "()"
		if mt.Param != nil {
			head = p.ModuleType(mt.Param.ModuleType(), depth+1)
			if _, nested := mt.Param.ModuleType().(*Functor); mt.Param.Name != "_" {
				head = "(" + mt.Param.Name + " : " + head + ")"
			} else if nested {
				head = "(" + head + ")"
			}
		}
		if next, ok := mt.Result.(*Functor); ok && !isAnonymous(mt) && !isAnonymous(next) {
			return head + " " + p.ModuleType(next, depth)
		}
		return joinIndented(head+" ->", p.ModuleType(mt.Result, depth+1), depth)
	}
	items := p.Items(mt.(*Signature).Items, depth+1)
	if line := strings.Join(slices.Concat([]string{"sig"}, items, []string{"end"}), " "); fits(line, depth) {
		return line
	}
	return "sig" + newline(depth+1) + strings.Join(items, newline(depth+1)) + newline(depth) + "end"
}

func isAnonymous(f *Functor) bool { return f.Param != nil && f.Param.Name == "_" }

func (p *Printer) typeDecl(name string, d *TypeDecl, depth int) string {
	p.reset(d.Params...)
	body := d.Body()
	p.findAliases(append(body, d.Params...)...)
	params := p.distinctParams(d.Params)
	var constraints []string
	used := p.w.Variables(body...)
	head := p.capture(func() {
		switch {
		case d.Follows:
			p.write("and ")
		case d.NonRec:
			p.write("type nonrec ")
		default:
			p.write("type ")
		}
		p.arguments(d.Params, func(i, _ int) {
			param := params[i]
			p.write(d.varianceSign(i))
			if param.Name == "_" && !slices.Contains(used, param) {
				p.write("_")
			} else {
				p.write(p.nameOf(param))
			}
		})
		p.write(name)
	})
	for _, param := range params {
		if param.Kind != Var {
			p.named[param.Identity()] = true
			constraints = append(constraints, p.capture(func() {
				p.write(" constraint ", p.nameOf(param), " = ")
				p.node(param)
			}))
		}
	}
	private := ""
	if d.Private {
		private = "private "
	}
	if d.Manifest != nil {
		head += " = "
		if d.Kind == ast.AbstractKind {
			head += private
		}
		head += p.capture(func() { p.typ(d.Manifest, aliasLevel) })
	}
	tail := strings.Join(constraints, "")
	if d.Unboxed {
		tail += " [@@unboxed]"
	}
	if d.Immediate {
		tail += " [@@immediate]"
	}
	if d.Kind == ast.AbstractKind {
		return head + tail
	}
	return p.representation(head+" = "+private, d, depth) + tail
}

// distinctParams returns the nodes that name some parameters. One that equals an earlier one gets a node of
// its own, which is written as a constraint.
func (p *Printer) distinctParams(params []*Type) (list []*Type) {
	for _, param := range params {
		param = param.Repr()
		if slices.Contains(list, param) {
			param = p.w.Tuple(nil, param)
		}
		list = append(list, param)
	}
	return list
}

func (v Variance) sign() string {
	switch {
	case v&Negative == 0:
		return "+"
	case v&Positive == 0:
		return "-"
	}
	return ""
}

// varianceSign returns the annotation on a parameter, where it cannot be inferred.
func (d *TypeDecl) varianceSign(i int) (sign string) {
	hidden := d.Kind == ast.AbstractKind && (d.Manifest == nil || d.Private)
	if !hidden && d.Kind != ast.OpenKind && !d.Private &&
		!slices.ContainsFunc(d.Constructors, func(c *Constructor) bool { return c.GADT }) {
		return ""
	}
	sign = d.Variance[i].sign()
	if hidden && (d.Manifest == nil || d.isPrivateRow()) && d.Variance[i]&Injective != 0 {
		sign += "!"
	}
	return sign
}

func (p *Printer) representation(head string, d *TypeDecl, depth int) string {
	switch {
	case d.Kind == ast.OpenKind:
		return head + ".."
	case d.Kind == ast.RecordKind:
		fields := p.fields(d)
		if line := head + "{ " + strings.Join(fields, " ") + " }"; fits(line, depth) {
			return line
		}
		return head + "{" + newline(depth+1) + strings.Join(fields, newline(depth+1)) + newline(depth) + "}"
	case len(d.Constructors) == 0:
		return head + "|"
	}
	var list []string
	for _, c := range d.Constructors {
		list = append(list, p.constructor(c))
	}
	if line := head + strings.Join(list, " | "); fits(line, depth) {
		return line
	}
	return strings.TrimSpace(head) + newline(depth+2) + strings.Join(list, newline(depth+1)+"| ")
}

func (p *Printer) fields(d *TypeDecl) (list []string) {
	for _, f := range d.Fields {
		list = append(list, p.capture(func() {
			if f.Mutable {
				p.write("mutable ")
			}
			p.write(f.Name, " :")
			for _, v := range f.Vars {
				p.aliased[v.Repr()] = true
				p.write(" ", p.nameOf(v.Repr()))
			}
			if len(f.Vars) > 0 {
				p.write(".")
			}
			p.write(" ")
			p.typ(f.Type, aliasLevel)
			p.write(";")
		}))
		for _, v := range f.Vars {
			p.taken[strings.TrimPrefix(p.nameOf(v.Repr()), "'")] = false
		}
	}
	return list
}

func (p *Printer) constructor(c *Constructor) string {
	if c.GADT {
		all := append(slices.Clip(c.Args), c.Result)
		bound := p.bound
		p = p.w.Printer(all...)
		p.bound = bound
		p.findAliases(all...)
	}
	var args string
	if c.Inline != nil {
		args = "{ " + strings.Join(p.fields(c.Inline.Type()), " ") + " }"
	} else {
		args = p.capture(func() { p.product(nil, c.Args) })
	}
	switch name := ConstructorName(c.Name); {
	case c.GADT && args != "":
		return name + " : " + args + " -> " + p.capture(func() { p.typ(c.Result, atomLevel) })
	case c.GADT:
		return name + " : " + p.Type(c.Result)
	case args != "":
		return name + " of " + args
	default:
		return name
	}
}

func (p *Printer) extension(c *Constructor) string {
	result := c.Result.Repr()
	p.reset(result)
	p.findAliases(c.Args...)
	if result.Sym == p.w.Exn && c.Tag == 0 {
		return "exception " + p.constructor(c)
	}
	if c.Tag > 1 {
		return "  | " + p.constructor(c)
	}
	head := p.capture(func() {
		p.arguments(result.Args, func(i, level int) {
			if c.GADT && i < len(c.Params) {
				p.write(c.Params[i])
			} else {
				p.typ(result.Args[i], level)
			}
		})
		root := result.Sym.Root()
		if root != p.w.Stdlib && root.Kind == ModuleSymbol && p.w.Library(root.Name) == root {
			p.write("Stdlib.")
		}
		p.write(result.Sym.String(), " += ")
		if c.Private {
			p.write("private ")
		}
	})
	return "type " + head + p.constructor(c)
}
