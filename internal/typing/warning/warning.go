// Package warning names OCaml's warnings, and reads the settings that turn them on and off.
package warning

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/ast"
)

// A Number identifies a warning, as in ocamlc.
type Number uint8

// The warnings that graft gives.
const (
	Alert               Number = 3 // also any other alert
	PartialApplication  Number = 5
	LabelsOmitted       Number = 6
	PartialMatch        Number = 8
	MissingField        Number = 9
	NonUnitStatement    Number = 10
	RedundantCase       Number = 11
	RedundantSubpattern Number = 12
	VariableOverride    Number = 13
	ImplicitPublic      Number = 15
	UnerasableOptional  Number = 16
	UndeclaredVirtual   Number = 17
	IgnoredArgument     Number = 20
	NonReturning        Number = 21
	Preprocessor        Number = 22
	UselessWith         Number = 23
	UnusedVariable      Number = 26
	UnusedStrict        Number = 27
	WildcardArgument    Number = 28
	UnusedValue         Number = 32
	UnusedOpen          Number = 33
	UnusedType          Number = 34
	UnusedConstructor   Number = 37
	UnusedRec           Number = 39
	NameOutOfScope      Number = 40
	NonOptionalLabel    Number = 43
	AttributePayload    Number = 47
	WrongTailcall       Number = 51
	GenerativeUnit      Number = 73
	last                Number = 75
)

// names has OCaml's name for each warning, from the first.
const names = `comment-start comment-not-end - fragile-match ignored-partial-application labels-omitted
method-override partial-match missing-record-field-pattern non-unit-statement redundant-case redundant-subpat
instance-variable-override illegal-backslash implicit-public-methods unerasable-optional-argument
undeclared-virtual-method not-principal non-principal-labels ignored-extra-argument nonreturning-statement
preprocessor useless-record-with bad-module-name - unused-var unused-var-strict wildcard-arg-to-constant-constr
eol-in-string duplicate-definitions module-linked-twice unused-value-declaration unused-open
unused-type-declaration unused-for-index unused-ancestor unused-constructor unused-extension unused-rec-flag
name-out-of-scope ambiguous-name disambiguated-name nonoptional-label open-shadow-identifier
open-shadow-label-constructor bad-env-variable attribute-payload eliminated-optional-arguments no-cmi-file
unexpected-docstring wrong-tailcall-expectation fragile-literal-pattern misplaced-attribute duplicated-attribute
inlining-impossible unreachable-case ambiguous-var-in-pattern-guard no-cmx-file flambda-assignment-to-non-mutable-value
unused-module unboxable-type-in-prim-decl constraint-on-gadt erroneous-printed-signature
unsafe-array-syntax-without-parsing redefining-unit unused-open-bang unused-functor-parameter
match-on-mutable-state-prevent-uncurry unused-field missing-mli unused-tmc-attribute tmc-breaks-tailcall
generative-application-expects-unit degraded-to-partial-match unnecessarily-partial-tuple-pattern`

// Name returns n's mnemonic.
func (n Number) Name() string { return strings.Fields(names)[n-1] }

// A Warning is a remark on a program that compiles.
type Warning struct {
	Loc     ast.Loc
	Number  Number
	Alert   string // the kind of an alert
	Message string
	IsError bool
}

// Title returns what precedes the message, in ocamlc's words.
func (w Warning) Title() string {
	switch {
	case w.Alert != "" && w.IsError:
		return "Error (alert " + w.Alert + ")"
	case w.Alert != "":
		return "Alert " + w.Alert
	case w.IsError:
		return fmt.Sprintf("Error (warning %d [%s])", w.Number, w.Number.Name())
	}
	return fmt.Sprintf("Warning %d [%s]", w.Number, w.Number.Name())
}

type bits [2]uint64

func (b bits) has(n Number) bool { return b[n/64]>>(n%64)&1 != 0 }

func (b *bits) set(n Number, on bool) {
	b[n/64] &^= 1 << (n % 64)
	if on {
		b[n/64] |= 1 << (n % 64)
	}
}

// Settings tells which warnings are on, and which are errors. The zero value has none on.
type Settings struct {
	on, fatal bits
	alerts    map[string]alertState // never changed in place; "all" is for the others
}

type alertState struct{ off, fatal bool }

func (a alertState) after(sign string) alertState {
	switch sign {
	case "+", "-":
		a.off = sign == "-"
	case "++", "--":
		a.fatal = sign == "++"
	default:
		a = alertState{fatal: true}
	}
	return a
}

// Default returns ocamlc's settings.
func Default() Settings {
	s := Settings{alerts: map[string]alertState{}}
	_ = s.Enable("+a-4-7-9-27-29-30-32..42-44-45-48-50-60-66..70-74") // well formed
	return s
}

// Active reports whether a warning is on, and whether it is an error.
func (s *Settings) Active(n Number) (on, fatal bool) { return s.on.has(n), s.fatal.has(n) }

// ActiveAlert is [Settings.Active] for a kind of alert.
func (s *Settings) ActiveAlert(kind string) (on, fatal bool) {
	if kind == "deprecated" {
		return s.Active(Alert)
	}
	state, ok := s.alerts[kind]
	if !ok {
		state = s.alerts["all"]
	}
	return s.alerts != nil && !state.off, state.fatal
}

// Enable applies the argument of -w.
func (s *Settings) Enable(spec string) error { return s.apply(spec, &s.on) }

// MakeFatal applies the argument of -warn-error.
func (s *Settings) MakeFatal(spec string) error { return s.apply(spec, &s.fatal) }

// apply reads a list of [+-@](NUMBER[..NUMBER] | LETTER) and of letters, or one [+-@]NAME.
func (s *Settings) apply(spec string, target *bits) error {
	change := func(sign byte, from, to Number) {
		for n := from; n <= min(to, last); n++ {
			target.set(n, sign != '-')
			if sign == '@' {
				s.on.set(n, true)
				s.fatal.set(n, true)
			}
		}
	}
	if name := strings.TrimLeft(spec, "+-@"); len(name) > 1 {
		for i, known := range strings.Fields(names) {
			if name == known {
				change(spec[0], Number(i+1), Number(i+1))
				return nil
			}
		}
	}
	for rest := spec; rest != ""; {
		sign := byte(0)
		if strings.IndexByte("+-@", rest[0]) >= 0 {
			sign, rest = rest[0], rest[1:]
		}
		from, after, isNumber := number(rest)
		switch {
		case isNumber && sign != 0:
			to := from
			if bound, ok := strings.CutPrefix(after, ".."); ok {
				to, after, ok = number(bound)
				if !ok || to < from {
					return fmt.Errorf("ill-formed list of warnings %q", spec)
				}
			}
			change(sign, from, to)
			rest = after
		case rest != "" && rest[0]|' ' >= 'a' && rest[0]|' ' <= 'z':
			if sign == 0 && rest[0] >= 'a' {
				sign = '-'
			}
			for _, r := range letter(rest[0] | ' ') {
				change(sign, r[0], r[1])
			}
			rest = rest[1:]
		default:
			return fmt.Errorf("ill-formed list of warnings %q", spec)
		}
	}
	return nil
}

func number(s string) (_ Number, rest string, ok bool) {
	rest = strings.TrimLeft(s, "0123456789")
	n, err := strconv.Atoi(s[:len(s)-len(rest)])
	return Number(min(n, int(last)+1)), rest, err == nil
}

// letter returns the ranges of warnings that a letter stands for.
func letter(c byte) [][2]Number {
	return map[byte][][2]Number{
		'a': {{1, last}}, 'c': {{1, 2}}, 'd': {{3, 3}}, 'e': {{4, 4}}, 'f': {{5, 5}}, 'k': {{32, 39}}, 'l': {{6, 6}},
		'm': {{7, 7}}, 'p': {{8, 8}}, 'r': {{9, 9}}, 's': {{10, 10}}, 'u': {{11, 12}}, 'v': {{13, 13}},
		'x': {{14, 24}, {30, 30}}, 'y': {{26, 26}}, 'z': {{27, 27}},
	}[c]
}

// SetAlerts applies the payload of an alert attribute: a list of (+ | - | ++ | -- | @) KIND.
func (s *Settings) SetAlerts(spec string) error {
	alerts := map[string]alertState{}
	maps.Copy(alerts, s.alerts)
	for rest := spec; rest != ""; {
		after := strings.TrimLeft(rest, "+-@")
		sign := rest[:len(rest)-len(after)]
		rest = strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz_0123456789'")
		kind := after[:len(after)-len(rest)]
		state, known := alerts[kind]
		if !known {
			state = alerts["all"]
		}
		if kind == "" || !slices.Contains([]string{"+", "-", "++", "--", "@"}, sign) {
			return fmt.Errorf("ill-formed list of alert settings %q", spec)
		}
		if kind == "all" {
			for other := range alerts {
				alerts[other] = alerts[other].after(sign)
			}
		}
		alerts[kind] = state.after(sign)
		if kind == "deprecated" || kind == "all" {
			state = alertState{off: !s.on.has(Alert), fatal: s.fatal.has(Alert)}.after(sign)
			s.on.set(Alert, !state.off)
			s.fatal.set(Alert, state.fatal)
		}
	}
	s.alerts = alerts
	return nil
}
