// Package automaton makes the minimal deterministic automaton of a lexer's rules.
//
// The rules become one nondeterministic automaton, by Thompson's construction. The code points
// are parted into classes that no rule tells apart, so that the later stages see a small
// alphabet. The subset construction makes the automaton deterministic, and Hopcroft's
// algorithm makes it minimal.
package automaton

import "fmt"

// The limits, past which [Compile] gives up. A regexp of one line can need 2^n states.
const (
	MaxNodes   = 200_000    // of the nondeterministic automaton
	MaxStates  = 20_000     // of the deterministic one, before it is made minimal
	MaxClasses = 65_536     // of its alphabet
	MaxSteps   = 30_000_000 // of work, which grows with all of those
)

// None stands for no state and for no rule.
const None = -1

// An Automaton starts in its first state. From each other one, some text leads to a match.
type Automaton struct {
	Alphabet Alphabet
	States   []State
}

// A State is what an automaton knows of the text that it has read.
type State struct {
	Rule int     // the first that matches the text, or None
	Next []int32 // for each class of the alphabet, a state or None
}

// Compile returns the minimal automaton of the rules, or an error that names the limit that it would pass.
func Compile(rules []*Regexp) (*Automaton, error) {
	n, err := newNFA(rules)
	if err != nil {
		return nil, err
	}
	var work budget
	alphabet, classesOf, err := newAlphabet(n.sets, &work)
	if err != nil {
		return nil, err
	}
	if alphabet.Classes > MaxClasses {
		return nil, fmt.Errorf("its alphabet passes the limit of %d classes", MaxClasses)
	}
	states, err := determinize(n, alphabet.Classes, classesOf, &work)
	if err != nil {
		return nil, err
	}
	return &Automaton{Alphabet: alphabet, States: minimize(states)}, nil
}

// A budget counts the steps of one compilation.
type budget struct{ steps int }

func (b *budget) spend(steps int) error {
	b.steps += steps
	if b.steps > MaxSteps {
		return fmt.Errorf("building its automaton passes the limit of %d steps", MaxSteps)
	}
	return nil
}
