// Package log is the pass for messages that are built only if they will be logged, as in ppx_log.
// They go to the module Ppx_log_syntax that is in scope, which Async gives.
package log

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/ast"
	"github.com/graft/graft/mapper"
	"github.com/graft/graft/passes/here"
	"github.com/graft/graft/passes/interpolate"
	"github.com/graft/graft/passes/jane/internal/sexps"
)

// Pass expands [%log …], [%log.global.error_format …] and their kin.
var Pass = &mapper.Pass{
	Name:  "log",
	Doc:   `[%log.info log "text" (x : t)] builds its message only if the log wants it`,
	Setup: setup,
}

// Attributes on the payload, as in [%log log "text" [@@level level]].
var (
	levelAttr       = mapper.NewAttribute("level", mapper.Expr)
	timeAttr        = mapper.NewAttribute("time", mapper.Expr)
	tagsAttr        = mapper.NewAttribute("tags", mapper.Expr)
	parenthesesAttr = mapper.NewAttribute("legacy_tag_parentheses", mapper.Empty)
)

type options struct {
	places       here.Places
	marks        *sexps.Marks
	withPosition bool
}

// A form is one of the extensions.
type form struct {
	*options
	global bool
	level  string // "Debug", "Info", "Error" or none
	format string // "sexp", "string", "format", or none for a message
}

func setup(flags *pflag.FlagSet) func(*mapper.Context) []mapper.Rule {
	o := &options{places: here.Declare(flags), marks: sexps.NewMarks("log")}
	flags.BoolVar(&o.withPosition, "log-source-position", false, `add the tag "pos" to each logged message`)
	var rules []mapper.Rule
	for _, global := range []bool{false, true} {
		for _, level := range []string{"", "Debug", "Info", "Error"} {
			for _, format := range []string{"", "sexp", "string", "format"} {
				f := form{o, global, level, format}
				rules = append(rules, mapper.ExprExtension("@"+f.name(), mapper.Items, f.expand))
			}
		}
	}
	return func(c *mapper.Context) []mapper.Rule {
		c.Checkpoint(nil)
		return rules
	}
}

func (f form) name() string {
	name := "log"
	if f.global {
		name += ".global"
	}
	if suffix := strings.Trim(strings.ToLower(f.level)+"_"+f.format, "_"); suffix != "" {
		name += "." + suffix
	}
	return name
}

func (f form) expand(c *mapper.Context, items []ast.Item) (ast.Expr, error) {
	var payload *ast.EvalItem
	if len(items) == 1 {
		payload, _ = items[0].(*ast.EvalItem)
	}
	if payload == nil {
		return nil, c.Errorf("[%%%s] takes an expression.", f.name())
	}
	syntax := ast.NewPath(c.Loc.Ghost(), "Ppx_log_syntax")
	args := sexps.Arguments(payload.Value)
	var log []ast.Expr // empty for the global one
	switch {
	case !f.global && len(args) == 1:
		return nil, c.Errorf("[%%%s] takes a log and then a message.", f.name())
	case !f.global:
		log, args = []ast.Expr{args[0].Value}, args[1:]
	case f.format == "sexp" || f.format == "string":
		syntax, args = syntax.Dot("Global"), []*ast.Arg{{Value: payload.Value}}
	default:
		syntax = syntax.Dot("Global")
	}
	level, optional, err := f.optionalArguments(c, payload)
	if err != nil {
		return nil, err
	}
	send := func(data ast.Expr) ast.Expr {
		line := c.Loc.Start().Line()
		source := c.Expr("Ppx_log_types.Message_source.Private.code ~pos_fname:$1 ~pos_lnum:$2 ~module_name:__MODULE__",
			line.File, line.Number)
		return withArguments(c.Expr("$1 $2... $3 $4", syntax.Dot("message"), log, data, source), optional)
	}
	statement, err := f.statement(c, args, parenthesesAttr.Has(c, payload), send)
	if err != nil {
		return nil, err
	}
	return c.Expr("if $1 $2... $3 then $4 else $5",
		syntax.Dot("would_log"), log, level, statement, syntax.Dot("default")), nil
}

// withArguments returns a call that has just been built, with args before its own arguments.
func withArguments(call ast.Expr, args []*ast.Arg) ast.Expr {
	apply := ast.Clone(call.(*ast.Apply))
	apply.Args = slices.Concat(args, apply.Args)
	return apply
}

// optionalArguments returns the level as an option, and the labelled arguments of Ppx_log_syntax.message.
func (f form) optionalArguments(c *mapper.Context, payload ast.Item) (level ast.Expr, args []*ast.Arg, _ error) {
	add := func(kind ast.LabelKind, name string, value ast.Expr) {
		args = append(args, &ast.Arg{Label: ast.Label{Kind: kind, Name: name}, Value: value})
	}
	level, hasLevel := levelAttr.Get(c, payload)
	switch {
	case hasLevel && f.level != "":
		return nil, nil, c.Errorf("[%%%s] has a level in its name, so it takes no [@@level].", f.name())
	case hasLevel:
		add(ast.Optional, "level", level)
	case f.level != "":
		tag := &ast.Variant{Meta: ast.Meta{Loc: c.Loc.Ghost()}, Tag: f.level}
		add(ast.Labelled, "level", tag)
		level = c.Expr("Some $1", tag)
	default:
		level = c.Expr("None")
	}
	if time, ok := timeAttr.Get(c, payload); ok {
		add(ast.Optional, "time", time)
	}
	tags, hasTags := tagsAttr.Get(c, payload)
	if f.withPosition {
		if !hasTags {
			tags = c.Expr("[]")
		}
		tags = c.Expr(`("pos", Source_code_position.to_string $1) :: $2`, f.places.Position(c), tags)
	}
	if hasTags || f.withPosition {
		add(ast.Labelled, "tags", tags)
	}
	return level, args, nil
}

// statement returns the code that makes the data of a message from args, and sends it.
func (f form) statement(
	c *mapper.Context, args []*ast.Arg, parentheses bool, send func(ast.Expr) ast.Expr,
) (ast.Expr, error) {
	switch f.format {
	case "":
		return send(c.Expr("`Structured $1", f.structured(c, args, parentheses))), nil
	case "format":
		text := c.Fresh("text")
		printf := c.Expr("Printf.ksprintf (fun $1 -> $2)", text, send(c.Expr("`String $1", text)))
		return &ast.Apply{Meta: ast.Meta{Loc: c.Loc.Ghost()}, Fn: printf, Args: args}, nil
	}
	if len(args) != 1 || args[0].Label.Kind != ast.NoLabel {
		return nil, c.Errorf("The message of [%%%s] is one argument, with no label.", f.name())
	}
	value := args[0].Value
	if f.format == "sexp" {
		if typed, ok := value.(*ast.Constraint); ok {
			value = sexps.Of(c, typed.Type, typed.Value)
		}
		return send(c.Expr("`Sexp $1", value)), nil
	}
	if literal, ok := value.(*ast.Literal); ok && literal.Value.Kind == ast.StringConstant {
		interpolated, err := interpolate.Expand(c, literal.Value)
		if err != nil {
			return nil, err
		}
		value = interpolated
	}
	return send(c.Expr("`String $1", value)), nil
}
