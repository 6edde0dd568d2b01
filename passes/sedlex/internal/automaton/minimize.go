package automaton

// Hopcroft's algorithm. The states start in one block for each rule, and one for no rule. A
// block serves as a splitter: for each class, it parts the states that the class leads into it
// from the others of their blocks. The smaller part becomes a new block, and later a splitter
// itself. When all have served, the states of a block are equivalent. Missing transitions
// need no dead state, since every first block serves, and no state is equivalent to a dead one.

// A partition keeps the states of each block side by side, with the marked ones first.
type partition struct {
	states   []int32
	position []int // of each state in states
	blockOf  []int
	blocks   []block
	touched  []int // the blocks that have marked states
}

type block struct{ start, end, marked int }

func newPartition(states int) *partition {
	p := &partition{blockOf: make([]int, states), blocks: []block{{end: states}}}
	for i := range states {
		p.states = append(p.states, int32(i))
		p.position = append(p.position, i)
	}
	return p
}

// split parts the given states, which are all different, from the others of their blocks.
func (p *partition) split(states []int32) {
	for _, state := range states {
		p.mark(state)
	}
	for _, index := range p.touched {
		old := p.blocks[index]
		middle := old.start + old.marked
		smaller, larger := block{start: old.start, end: middle}, block{start: middle, end: old.end}
		if old.marked > old.end-middle {
			smaller, larger = larger, smaller
		}
		p.blocks[index] = larger
		if smaller.start == smaller.end {
			continue
		}
		for _, state := range p.states[smaller.start:smaller.end] {
			p.blockOf[state] = len(p.blocks)
		}
		p.blocks = append(p.blocks, smaller)
	}
	p.touched = p.touched[:0]
}

func (p *partition) mark(state int32) {
	b := &p.blocks[p.blockOf[state]]
	if b.marked == 0 {
		p.touched = append(p.touched, p.blockOf[state])
	}
	from, to := p.position[state], b.start+b.marked
	displaced := p.states[to]
	p.states[from], p.position[displaced] = displaced, from
	p.states[to], p.position[state] = state, to
	b.marked++
}

// An arrival is a transition, as its target sees it.
type arrival struct{ source, class int32 }

// minimize merges the states that no text tells apart. The first stays first.
func minimize(states []State) []State {
	arrivals := make([][]arrival, len(states))
	ofRule := map[int][]int32{}
	for i, state := range states {
		ofRule[state.Rule] = append(ofRule[state.Rule], int32(i))
		for class, next := range state.Next {
			if next != None {
				arrivals[next] = append(arrivals[next], arrival{int32(i), int32(class)})
			}
		}
	}
	p := newPartition(len(states))
	for _, group := range ofRule { // their order does not show in the result
		p.split(group)
	}
	sources := make([][]int32, len(states[0].Next)) // for each class
	for splitter := 0; splitter < len(p.blocks); splitter++ {
		for _, state := range p.states[p.blocks[splitter].start:p.blocks[splitter].end] {
			for _, a := range arrivals[state] {
				sources[a.class] = append(sources[a.class], a.source)
			}
		}
		for class := range sources {
			p.split(sources[class])
			sources[class] = sources[class][:0]
		}
	}
	return merge(states, p.blockOf)
}

// merge keeps the first state of each block, and changes its transitions in place.
func merge(states []State, blockOf []int) (merged []State) {
	numbers := make([]int32, len(states)) // of the blocks, from one
	for i, state := range states {
		if numbers[blockOf[i]] == 0 {
			merged = append(merged, state)
			numbers[blockOf[i]] = int32(len(merged))
		}
	}
	for _, state := range merged {
		for class, next := range state.Next {
			if next != None {
				state.Next[class] = numbers[blockOf[next]] - 1
			}
		}
	}
	return merged
}
