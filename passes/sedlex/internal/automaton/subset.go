package automaton

// The subset construction. A state stands for the nodes that a text can lead to, of which only
// those that read or end a rule count. For each class, the nodes that read it give the next
// state's seeds, and the forks lead from those to its nodes.

import (
	"encoding/binary"
	"fmt"
	"slices"
)

type subsets struct {
	nfa     *nfa
	work    *budget
	nodesOf [][]int32 // for each state, in rising order

	stateOfNodes map[string]int32
	stateOfSeeds map[string]int32 // spares most searches, since many classes have the same seeds
	key          []byte

	searches int
	seenIn   []int // for each node, the last search that reached it
}

func determinize(n *nfa, classes int, classesOf [][]int, work *budget) ([]State, error) {
	s := &subsets{
		nfa: n, work: work, seenIn: make([]int, len(n.nodes)),
		stateOfNodes: map[string]int32{}, stateOfSeeds: map[string]int32{},
	}
	if _, err := s.state(n.starts); err != nil {
		return nil, err
	}
	var states []State
	seeds := make([][]int32, classes)
	for len(states) < len(s.nodesOf) {
		state := State{Rule: None, Next: make([]int32, classes)}
		for _, i := range slices.Backward(s.nodesOf[len(states)]) {
			if int(i) < n.rules {
				state.Rule = int(i)
				continue
			}
			reader := n.nodes[i]
			for _, class := range classesOf[reader.set] {
				seeds[class] = append(seeds[class], reader.next)
			}
			if err := work.spend(len(classesOf[reader.set])); err != nil {
				return nil, err
			}
		}
		for class := range seeds {
			state.Next[class] = None
			if len(seeds[class]) == 0 {
				continue
			}
			next, err := s.state(seeds[class])
			if err != nil {
				return nil, err
			}
			state.Next[class] = next
			seeds[class] = seeds[class][:0]
		}
		const stepsForTransition = 4 // with its share of the later stages
		if err := work.spend(classes * stepsForTransition); err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	return states, nil
}

// state returns the state that has these seeds, and adds it if it is new.
func (s *subsets) state(seeds []int32) (int32, error) {
	if state, ok := s.stateOfSeeds[string(s.encode(seeds))]; ok {
		return state, nil
	}
	nodes, visited := s.closure(seeds)
	state, ok := s.stateOfNodes[string(s.encode(nodes))]
	if !ok {
		if len(s.nodesOf) == MaxStates {
			return None, fmt.Errorf("its automaton passes the limit of %d states", MaxStates)
		}
		state = int32(len(s.nodesOf))
		s.nodesOf = append(s.nodesOf, nodes)
		s.stateOfNodes[string(s.encode(nodes))] = state
	}
	s.stateOfSeeds[string(s.encode(seeds))] = state
	const stepsForNode = 4 // to visit, sort and keep it
	return state, s.work.spend(visited * stepsForNode)
}

// closure follows the forks from the seeds. It returns the other nodes that it reaches, in rising order.
func (s *subsets) closure(seeds []int32) (nodes []int32, visited int) {
	s.searches++
	for stack := slices.Clone(seeds); len(stack) > 0; visited++ {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if s.seenIn[i] == s.searches {
			continue
		}
		s.seenIn[i] = s.searches
		if x := s.nfa.nodes[i]; x.other != None {
			stack = append(stack, x.next, x.other)
		} else {
			nodes = append(nodes, i)
		}
	}
	slices.Sort(nodes)
	return nodes, visited
}

// encode returns a map's key for nodes, which lasts until the next call.
func (s *subsets) encode(nodes []int32) []byte {
	s.key = s.key[:0]
	for _, i := range nodes {
		s.key = binary.AppendUvarint(s.key, uint64(i))
	}
	return s.key
}
