package mapper

import (
	"maps"
	"slices"

	"github.com/graft/graft/ast"
)

// This file carries a session from process to process, as OCaml's ppx context.

// contextName is the attribute that carries a session from process to process.
const contextName = "ocaml.ppx.context"

// usedCookie carries Session.used, if Mode.Check is set.
const usedCookie = "graft.used"

// triggersCookie is how a stand-alone pass tells its driver what it answers to,
// for the hints about misspelt names.
const triggersCookie = "graft.triggers"

// readCookie carries Session.read, unless that is empty.
const readCookie = "graft.read"

// patchCookie carries Session.Patch, unless that is zero.
const patchCookie = "graft.patch"

func (s hosted) Attach(f *ast.File, v ast.Version) *ast.File {
	s.announced = ""
	fields := []*ast.FieldValue{field("tool_name", ast.NewString(nowhere, s.toolName()))}
	fields = append(fields, s.settingsFor(v.OrDefault())...)
	fields = append(fields, field("cookies", s.cookieList()))
	return prepend(f, ast.NewAttribute(nowhere, contextName, &ast.Record{Fields: fields}))
}

func (s hosted) Answer(f *ast.File, v ast.Version) *ast.File {
	s.announceTriggers()
	return s.Attach(embedWarnings(f, s.Warnings), v)
}

func (s hosted) Detach(f *ast.File) *ast.File {
	f = s.takeWarnings(f)
	attr := firstAttribute(f)
	if attr == nil || attr.Name.Text != contextName {
		return f
	}
	if record, ok := ast.PayloadExpr(attr.Payload).(*ast.Record); ok {
		s.restore(record.Fields)
	}
	f = ast.Clone(f)
	if f.Interface {
		f.SigItems = f.SigItems[1:]
	} else {
		f.Items = f.Items[1:]
	}
	return f
}

func (s *Session) restore(fields []*ast.FieldValue) {
	first := s.settings == nil
	for _, f := range fields {
		switch {
		case f.Path.Is("cookies"):
			ours := s.restoreCookies(f.Value)
			s.mode.Foreign = s.mode.Foreign || !first && !ours
		case !first:
		case !f.Path.Is("tool_name"):
			s.settings = append(s.settings, f)
		case s.ToolName == "":
			s.ToolName, _ = ast.StringValue(f.Value)
		}
	}
}

// restoreCookies reports whether the last to write the list was one of graft's passes.
func (s *Session) restoreCookies(list ast.Expr) (ours bool) {
	pairs, _ := ast.ListElems(list)
	for _, pair := range pairs {
		parts := ast.TupleValues(pair)
		name, ok := ast.StringValue(parts[0])
		switch {
		case !ok || len(parts) != 2:
		case name == triggersCookie:
			text, _ := ast.StringValue(parts[1])
			ours = s.learnTriggers(text)
		case name == patchCookie:
			s.Patch, _ = ast.IntValue(parts[1])
		case name == readCookie:
			paths, _ := parts[1].(*ast.Array)
			for i := 0; paths != nil && i < len(paths.Elems); i++ {
				path, _ := ast.StringValue(paths.Elems[i])
				s.markRead(path)
			}
		case name == usedCookie:
			s.mode.Check = true
			offsets, _ := parts[1].(*ast.Array)
			for i := 0; offsets != nil && i < len(offsets.Elems); i++ {
				offset, _ := ast.IntValue(offsets.Elems[i])
				s.markUsed(offset)
			}
		default:
			s.setCookie(name, parts[1])
		}
	}
	return ours
}

func (s *Session) cookieList() ast.Expr {
	cookies := map[string]ast.Expr{}
	maps.Copy(cookies, s.Cookies)
	if s.Patch != 0 {
		cookies[patchCookie] = ast.NewInt(nowhere, s.Patch)
	}
	if s.mode.Check {
		offsets := &ast.Array{}
		for _, offset := range slices.Sorted(maps.Keys(s.used)) {
			offsets.Elems = append(offsets.Elems, ast.NewInt(nowhere, offset))
		}
		cookies[usedCookie] = offsets
	}
	if len(s.read) > 0 {
		paths := &ast.Array{}
		for _, path := range s.Host().FilesRead() {
			paths.Elems = append(paths.Elems, ast.NewString(nowhere, path))
		}
		cookies[readCookie] = paths
	}
	var pairs []ast.Expr
	for _, name := range slices.Sorted(maps.Keys(cookies)) {
		pairs = append(pairs, ast.NewTuple(nowhere, ast.NewString(nowhere, name), cookies[name]))
	}
	return ast.NewList(nowhere, pairs...)
}

// settingsFor returns the compiler's settings as version v writes them: 5.2 added
// hidden_include_dirs, and made load_path a pair of visible and hidden folders.
func (s *Session) settingsFor(v ast.Version) (fields []*ast.FieldValue) {
	if s.settings == nil {
		s.settings = defaultSettings()
	}
	hasHidden, empty := v >= ast.OCaml502, ast.NewList(nowhere)
	isHidden := func(f *ast.FieldValue) bool { return f.Path.Is("hidden_include_dirs") }
	for _, f := range s.settings {
		switch {
		case isHidden(f) && !hasHidden:
		case f.Path.Is("include_dirs") && hasHidden && !slices.ContainsFunc(s.settings, isHidden):
			fields = append(fields, f, field("hidden_include_dirs", empty))
		case f.Path.Is("load_path"):
			lists := append(ast.TupleValues(f.Value), empty)[:2]
			if !hasHidden {
				lists = lists[:1]
			}
			fields = append(fields, field("load_path", ast.NewTuple(nowhere, lists...)))
		default:
			fields = append(fields, f)
		}
	}
	return fields
}

func defaultSettings() (fields []*ast.FieldValue) {
	for _, name := range []string{"include_dirs", "load_path", "open_modules"} {
		fields = append(fields, field(name, ast.NewList(nowhere)))
	}
	fields = append(fields, field("for_package", ast.NewConstruct(nowhere, "None", nil)))
	for _, name := range []string{
		"debug", "use_threads", "use_vmthreads", "recursive_types", "principal",
		"transparent_modules", "unboxed_types", "unsafe_string",
	} {
		fields = append(fields, field(name, ast.NewConstruct(nowhere, "false", nil)))
	}
	return fields
}

func field(name string, value ast.Expr) *ast.FieldValue {
	return &ast.FieldValue{Path: ast.Path{Name: name}, Value: value}
}

// firstAttribute returns the first item of f if that is a floating attribute.
func firstAttribute(f *ast.File) *ast.Attribute {
	switch {
	case len(f.Items) > 0:
		return ast.Floating(f.Items[0])
	case len(f.SigItems) > 0:
		return ast.Floating(f.SigItems[0])
	}
	return nil
}
