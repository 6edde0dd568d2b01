package automaton

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/passes/sedlex/internal/codeset"
)

// letters has a code point from each class that a sample can tell apart.
var letters = []rune{codeset.EOF, 'a', 'b', codeset.Max}

// A sample is a regexp, and a naive matcher for it that calls rest on what each match leaves.
type sample struct {
	regexp *Regexp
	text   string
	match  func(input []rune, rest func([]rune))
}

func drawSet(r *rand.Rand) sample {
	var members []rune
	var ranges []codeset.Range
	for _, code := range letters {
		if r.IntN(5) < 2 {
			members = append(members, code)
			ranges = append(ranges, codeset.Range{Low: code, High: code})
		}
	}
	return sample{OneOf(codeset.Of(ranges...)), fmt.Sprint(members), func(input []rune, rest func([]rune)) {
		if len(input) > 0 && slices.Contains(members, input[0]) {
			rest(input[1:])
		}
	}}
}

func drawRepetition(r *rand.Rand, a sample) sample {
	least := r.IntN(3)
	most := []int{Unbounded, least, least + 1, least + 2}[r.IntN(4)]
	var from func(count int, input []rune, rest func([]rune))
	from = func(count int, input []rune, rest func([]rune)) {
		if count >= least {
			rest(input)
		}
		if count == most {
			return
		}
		seen := map[int]bool{len(input): count >= least} // an empty round helps only to reach the least count
		a.match(input, func(left []rune) {
			if !seen[len(left)] {
				seen[len(left)] = true
				from(count+1, left, rest)
			}
		})
	}
	text := fmt.Sprintf("%s{%d,%d}", a.text, least, most)
	return sample{Repeat(a.regexp, least, most), text, func(input []rune, rest func([]rune)) { from(0, input, rest) }}
}

func draw(r *rand.Rand, depth int) sample {
	if depth == 0 {
		if r.IntN(10) == 0 {
			return sample{Sequence(), "()", func(input []rune, rest func([]rune)) { rest(input) }}
		}
		return drawSet(r)
	}
	a, b := draw(r, depth-1), draw(r, r.IntN(depth))
	switch r.IntN(3) {
	case 0:
		return sample{Sequence(a.regexp, b.regexp), "(" + a.text + b.text + ")", func(input []rune, rest func([]rune)) {
			a.match(input, func(left []rune) { b.match(left, rest) })
		}}
	case 1:
		text := "(" + a.text + "|" + b.text + ")"
		return sample{Choice(a.regexp, b.regexp), text, func(input []rune, rest func([]rune)) {
			a.match(input, rest)
			b.match(input, rest)
		}}
	}
	return drawRepetition(r, a)
}

// firstMatch returns the first rule that matches all of input.
func firstMatch(rules []sample, input []rune) int {
	return slices.IndexFunc(rules, func(rule sample) (matches bool) {
		rule.match(input, func(left []rune) { matches = matches || len(left) == 0 })
		return matches
	})
}

func (a *Automaton) rule(state int32) int {
	if state == None {
		return None
	}
	return a.States[state].Rule
}

func (a *Automaton) step(state int32, code rune) int32 {
	if state == None {
		return None
	}
	i := slices.IndexFunc(a.Alphabet.Segments, func(s Segment) bool { return s.Low <= code && code <= s.High })
	return a.States[state].Next[a.Alphabet.Segments[i].Class]
}

// distinctStates counts the states that can be reached and told apart, by Moore's algorithm.
// None counts as one.
func (a *Automaton) distinctStates() int {
	states := []int32{None, 0}
	for i := 0; i < len(states); i++ {
		for _, code := range letters {
			if next := a.step(states[i], code); !slices.Contains(states, next) {
				states = append(states, next)
			}
		}
	}
	group := map[int32]int{}
	for count := 0; ; {
		numbers, refined := map[string]int{}, map[int32]int{}
		for _, state := range states {
			key := fmt.Sprint(a.rule(state))
			for _, code := range letters {
				key += fmt.Sprint(" ", group[a.step(state, code)])
			}
			if numbers[key] == 0 {
				numbers[key] = len(numbers) + 1
			}
			refined[state] = numbers[key]
		}
		if len(numbers) == count {
			return count
		}
		group, count = refined, len(numbers)
	}
}

// checkRandomRules returns an error if the rules that it draws pass a limit.
func checkRandomRules(t *testing.T, seed uint64) error {
	r := rand.New(rand.NewPCG(seed, 0))
	var rules []sample
	var regexps []*Regexp
	var shown string
	for range 1 + r.IntN(3) {
		rule := draw(r, r.IntN(5))
		rules = append(rules, rule)
		regexps = append(regexps, rule.regexp)
		shown += rule.text + "\n"
	}
	a, err := Compile(regexps)
	if err != nil {
		return err
	}
	var explore func(state int32, input []rune)
	explore = func(state int32, input []rune) {
		if got, want := a.rule(state), firstMatch(rules, input); got != want {
			t.Fatalf("%son %v: got rule %d, want %d", shown, input, got, want)
		}
		if len(input) < 4 {
			for _, code := range letters {
				explore(a.step(state, code), append(input, code))
			}
		}
	}
	explore(0, nil)
	want := len(a.States) + 1
	if !slices.ContainsFunc(regexps, func(r *Regexp) bool { return !r.matchesNothing() }) {
		want = 1 // the start is as good as None
	}
	if got := a.distinctStates(); got != want {
		t.Fatalf("%sonly %d of %d states differ", shown, got, want)
	}
	return nil
}

func TestRandomRulesMatchAndAreMinimal(t *testing.T) {
	for seed := range uint64(1000) {
		if err := checkRandomRules(t, seed); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) {
		if err := checkRandomRules(t, seed); err != nil {
			t.Skip(err)
		}
	})
}

func letter(low, high rune) *Regexp { return OneOf(codeset.Set{{Low: low, High: high}}) }

// nthFromEnd needs 2^n states.
func nthFromEnd(n int) *Regexp {
	return Sequence(Repeat(letter('a', 'b'), 0, Unbounded), letter('a', 'a'), Repeat(letter('a', 'b'), n-1, n-1))
}

func TestLargeAutomata(t *testing.T) {
	for want, rule := range map[int]*Regexp{
		1 << 14:   nthFromEnd(14),
		MaxStates: Repeat(letter('a', 'a'), 0, MaxStates-1),
	} {
		if a, err := Compile([]*Regexp{rule}); err != nil || len(a.States) != want {
			t.Errorf("did not get %d states: %v", want, err)
		}
	}
}

func TestLimits(t *testing.T) {
	doubled := letter('a', 'a')
	for range 100 {
		doubled = Sequence(doubled, doubled)
	}
	var bits []*Regexp // each has the code points with one bit set
	for bit := range 17 {
		var set codeset.Set
		for low := rune(1) << bit; low < 1<<17; low += 2 << bit {
			set = append(set, codeset.Range{Low: low, High: low + 1<<bit - 1})
		}
		bits = append(bits, OneOf(set))
	}
	for _, test := range []struct {
		rule  *Regexp
		limit int
	}{
		{nthFromEnd(40), MaxStates},
		{doubled, MaxNodes},
		{Repeat(letter('a', 'a'), 1<<30, 1<<30), MaxNodes},
		{Repeat(Repeat(letter('a', 'a'), 0, 1), 0, 15_000), MaxSteps},
		{Sequence(bits...), MaxClasses},
	} {
		_, err := Compile([]*Regexp{test.rule})
		if want := fmt.Sprint("limit of ", test.limit, " "); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}
