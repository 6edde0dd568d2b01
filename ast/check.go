package ast

// A checker is the state of one call of Check.
type checker struct {
	errors  Diagnostics
	near    *Loc             // of the last node that had a place
	watcher extensionWatcher // may be nil
}

// An extensionWatcher is a root that is told when Check meets an extension. No node is one:
// graft's drivers wrap a tree in it, to learn in the same traversal whether it may hold errors.
type extensionWatcher interface{ FoundExtension() }

// maxErrors is how many broken invariants are worth reporting for one tree.
const maxErrors = 20

// Check returns the invariants that n breaks: those that OCaml checks after
// running a rewriter, those that the declarations of the nodes state, and
// [MaxDepth]. A tree that passes is safe to print, encode and traverse.
func Check(n Node) Diagnostics {
	c := checker{near: &Loc{}}
	c.watcher, _ = n.(extensionWatcher)
	var w walker
	deep := false
	w.enter = func(n Node) bool {
		before := len(c.errors)
		if deep || before >= maxErrors {
			return false
		}
		n.shape(&c)
		if len(c.errors) > before {
			return false // the children may be nil
		}
		deep = w.depth > MaxDepth
		if deep {
			c.errors = append(c.errors, tooDeep(*c.near))
		}
		c.node(n)
		return !deep
	}
	n.walk(&w)
	return c.errors
}

func (c *checker) at(loc *Loc) {
	if !loc.IsNone() {
		c.near = loc
	}
}

// require reports an error with the message unless ok holds.
func (c *checker) require(ok bool, message string) {
	if !ok {
		c.errors = append(c.errors, &Diagnostic{Loc: *c.near, Message: message})
	}
}

func (c *checker) missing(what string) { c.require(false, what+" is nil.") }

func (c *checker) short(what string, length, least int) {
	c.errors = append(c.errors, Errorf(*c.near, "%s has %d elements, but needs at least %d.", what, length, least))
}

func (c *checker) path(p *Path) {
	for ; p != nil; p = p.Prefix {
		if p.Arg != nil {
			c.require(p.Prefix != nil, "A Path has an Arg, but no Prefix to apply to it.")
			c.path(p.Arg)
		}
	}
}

// simplePath checks a path that names a value, a constructor, a field or a module.
func (c *checker) simplePath(p *Path) {
	for ; p != nil; p = p.Prefix {
		c.require(p.Arg == nil, "A functor application is not allowed in this path.")
	}
}

func (c *checker) constant(k *Constant) {
	c.require(k.Kind <= FloatConstant, "A Constant has an unknown Kind.")
	c.require(k.Kind != CharConstant || len(k.Text) == 1, "A character must be one byte long.")
}

func (c *checker) label(l Label) { c.require(l.Kind <= Optional, "A Label has an unknown Kind.") }

// node checks what the declaration of n cannot say in its tags. The children
// of n are not checked yet.
func (c *checker) node(n Node) {
	switch n := n.(type) {
	case *File:
		c.require(n.Interface && len(n.Items) == 0 || !n.Interface && len(n.SigItems) == 0,
			"An implementation holds only Items, and an interface only SigItems.")
	case *Extension:
		if c.watcher != nil {
			c.watcher.FoundExtension()
		}
	case *Ident:
		c.simplePath(&n.Path)
	case *Construct:
		c.simplePath(&n.Path)
	case *Field:
		c.simplePath(&n.Path)
	case *SetField:
		c.simplePath(&n.Path)
	case *New:
		c.simplePath(&n.Path)
	case *FieldValue:
		c.simplePath(&n.Path)
	case *FieldPattern:
		c.simplePath(&n.Path)
	case *NamedClass:
		c.simplePath(&n.Path)
	case *IdentModule:
		c.simplePath(&n.Path)
	case *AliasModuleType:
		c.simplePath(&n.Path)
	case *TypeWith:
		c.simplePath(&n.Path)
	case *ModuleWith:
		c.simplePath(&n.Path)
	case *ConstructPattern:
		c.simplePath(&n.Path)
		c.require(len(n.Vars) == 0 || n.Arg != nil, "A constructor pattern that binds types needs an argument.")
	case *TuplePattern:
		if len(n.Parts) < 2 && !n.Open {
			c.short("TuplePattern.Parts", len(n.Parts), 2)
		}
	case *Function:
		c.function(n)
	case *Param:
		c.require((n.Pattern == nil) != (n.TypeName == nil), "A Param needs either a Pattern or a TypeName.")
	case *Annotation:
		c.require(n.Coerce && len(n.Vars) == 0 || !n.Coerce && n.From == nil,
			"An Annotation is either a constraint or a coercion.")
	case *PolyType:
		c.require(len(n.Vars) > 0, "An explicitly polymorphic type needs at least one variable.")
	case *VariantType:
		c.require(n.AtMost || len(n.Present) == 0, "A VariantType has Present tags, but is not AtMost.")
	case *InheritRow:
		c.require(len(n.Attrs) == 0, "An inherited row cannot have attributes.")
	case *InheritObjectField:
		c.require(len(n.Attrs) == 0, "An inherited object field cannot have attributes.")
	case *TypeParam:
		c.require(n.Variance <= Bivariant, "A TypeParam has an unknown Variance.")
	case *TypeDecl:
		c.require(n.Kind <= ExternalKind, "A TypeDecl has an unknown Kind.")
		c.require((n.Kind == RecordKind) == (len(n.Fields) > 0),
			"A record type needs at least one field, and no other type has any.")
		c.require(n.Kind == VariantKind || len(n.Constructors) == 0, "Only a variant type has constructors.")
	case *ConstructorDecl:
		c.require(len(n.Args) == 0 || len(n.Fields) == 0, "A constructor cannot have both Args and Fields.")
	case *ExtensionConstructor:
		c.require(len(n.Args) == 0 || len(n.Fields) == 0, "A constructor cannot have both Args and Fields.")
		c.simplePath(n.Rebind)
	case *ModuleTypeSubstSigItem:
		c.require(n.Decl.Type != nil, "A module type substitution needs a right-hand side.")
	case *ValField:
		c.require((n.Type == nil) != (n.Value == nil), "An instance variable needs either a Type or a Value.")
	case *MethodField:
		c.require((n.Type == nil) != (n.Value == nil), "A method needs either a Type or a Value.")
	}
}

func (c *checker) function(n *Function) {
	c.require((n.Body == nil) != (n.Cases == nil), "A Function needs either a Body or Cases.")
	c.require(n.Result == nil || len(n.Result.Vars) == 0, "The Result of a Function cannot bind types.")
	hasValue := n.Body == nil
	for _, p := range n.Params {
		hasValue = hasValue || p != nil && p.Pattern != nil
	}
	c.require(hasValue, "A function with a body needs at least one value parameter.")
}
