package vm

import (
	"math"
	"unsafe"

	"github.com/graft/graft/internal/machine/heap"
)

// The interpreter is one loop around a switch, which Go compiles to a jump table. pc points to
// the instruction, and fp to register 0 of the current window. The stack grows upwards:
//
//	… | the caller's window | return address | arguments, then the other registers | …
//	                                           ^ fp
//
// No frame pointer is saved: a return finds the size of the caller's window in the word before
// the return address. Operands are trusted, as the compiler made them. An integer n is 2n+1,
// and arithmetic works on that form: so a sum subtracts 1, and element i is 4i-4 bytes into
// its block. Exception handlers form a linked list, whose head is in the Machine and whose links
// are in the registers that Try names. Blocks move only in a primitive, or after run has returned.
//
// Three things keep it fast:
//   - pc and fp stay in machine registers, but only while they are live across no Go call. So a
//     case that calls out saves them in the Machine, and reloads them.
//   - Go inlines only the smallest functions into one this large, so each helper is one
//     expression, and the write barrier and the allocation are written out where they are used.
//   - The dispatch code is short. Its speed can depend on whether it crosses a 64-byte line, and
//     Go aligns functions to only 32 bytes: so time both alignments after changing its size.

type (
	pointer = unsafe.Pointer
	value   = heap.Value
)

const word = heap.WordSize

// reg, freg and ptr view register r of a window (or field r of a block) as a value, a float and
// a block. at is the word at a byte offset, half the i-th 16 bits, and long the signed 32 bits at
// a byte offset: long(pc, 4) is the operand N. load reads a word as a pointer.

func reg(fp pointer, r uint16) *value    { return (*value)(unsafe.Add(fp, uintptr(r)*word)) }
func freg(fp pointer, r uint16) *float64 { return (*float64)(unsafe.Add(fp, uintptr(r)*word)) }
func ptr(fp pointer, r uint16) pointer   { return *(*pointer)(unsafe.Add(fp, uintptr(r)*word)) }
func at(p pointer, offset value) *value  { return (*value)(unsafe.Add(p, offset)) }
func half(p pointer, i uintptr) uint16   { return *(*uint16)(unsafe.Add(p, 2*i)) }
func long(p pointer, offset int) value   { return value(*(*int32)(unsafe.Add(p, offset))) }
func signed(n uint16) value              { return value(int16(n)) }
func address(p pointer) value            { return value(uintptr(p)) }
func load(v *value) pointer              { return *(*pointer)(pointer(v)) }

// bound returns twice the length of a block: a tagged index must be less.
func bound(p pointer) uint64 { return *(*uint64)(unsafe.Add(p, -word)) >> (heap.LengthShift - 1) }

// run interprets until it reaches an instruction that [Machine.assist] must do.
func (m *Machine) run() {
	pc, fp := load(&m.pc), load(&m.fp)
	state := m.State
	for {
		w := (*Word)(pc)
		switch w.Op {
		case Move:
			*reg(fp, w.A) = *reg(fp, w.B)
		case Const:
			*reg(fp, w.A) = long(pc, 4)
		case Const64:
			*reg(fp, w.A) = *at(pc, word)
			pc = unsafe.Add(pc, word)
		case Static:
			*reg(fp, w.A) = address(pointer(state)) + long(pc, 4)
		case CodeAt:
			*reg(fp, w.A) = address(pc) + long(pc, 4)*word
		case GetStatic:
			*reg(fp, w.A) = *at(pointer(state), long(pc, 4))
		case SetStatic:
			*at(pointer(state), long(pc, 4)) = *reg(fp, w.A)

		case Add:
			*reg(fp, w.A) = *reg(fp, w.B) + *reg(fp, w.C) - 1
		case Sub:
			*reg(fp, w.A) = *reg(fp, w.B) - *reg(fp, w.C) + 1
		case Mul:
			*reg(fp, w.A) = (*reg(fp, w.B)-1)*(*reg(fp, w.C)>>1) + 1
		case Div:
			*reg(fp, w.A) = (*reg(fp, w.B)>>1)/(*reg(fp, w.C)>>1)*2 + 1
		case Mod:
			*reg(fp, w.A) = (*reg(fp, w.B)>>1)%(*reg(fp, w.C)>>1)*2 + 1
		case And:
			*reg(fp, w.A) = *reg(fp, w.B) & *reg(fp, w.C)
		case Or:
			*reg(fp, w.A) = *reg(fp, w.B) | *reg(fp, w.C)
		case Xor:
			*reg(fp, w.A) = *reg(fp, w.B) ^ *reg(fp, w.C) | 1
		case Shl:
			*reg(fp, w.A) = (*reg(fp, w.B)-1)<<(*reg(fp, w.C)>>1&63) + 1
		case Shr:
			*reg(fp, w.A) = value(uint64(*reg(fp, w.B))>>(*reg(fp, w.C)>>1&63)) | 1
		case Sar:
			*reg(fp, w.A) = *reg(fp, w.B)>>(*reg(fp, w.C)>>1&63) | 1
		case Add64:
			*reg(fp, w.A) = *reg(fp, w.B) + *reg(fp, w.C)
		case Sub64:
			*reg(fp, w.A) = *reg(fp, w.B) - *reg(fp, w.C)
		case Mul64:
			*reg(fp, w.A) = *reg(fp, w.B) * *reg(fp, w.C)
		case Div64:
			*reg(fp, w.A) = *reg(fp, w.B) / *reg(fp, w.C)
		case Mod64:
			*reg(fp, w.A) = *reg(fp, w.B) % *reg(fp, w.C)
		case Xor64:
			*reg(fp, w.A) = *reg(fp, w.B) ^ *reg(fp, w.C)
		case Shl64:
			*reg(fp, w.A) = *reg(fp, w.B) << (*reg(fp, w.C) >> 1 & 63)
		case Shr64:
			*reg(fp, w.A) = value(uint64(*reg(fp, w.B)) >> (*reg(fp, w.C) >> 1 & 63))
		case Sar64:
			*reg(fp, w.A) = *reg(fp, w.B) >> (*reg(fp, w.C) >> 1 & 63)
		case AddI:
			*reg(fp, w.A) = *reg(fp, w.B) + 2*signed(w.C)
		case MulI:
			*reg(fp, w.A) = (*reg(fp, w.B)-1)*signed(w.C) + 1
		case DivI:
			*reg(fp, w.A) = (*reg(fp, w.B)>>1)/signed(w.C)*2 + 1
		case ModI:
			*reg(fp, w.A) = (*reg(fp, w.B)>>1)%signed(w.C)*2 + 1
		case AndI:
			*reg(fp, w.A) = *reg(fp, w.B) & (2*signed(w.C) + 1)
		case ShlI:
			*reg(fp, w.A) = (*reg(fp, w.B)-1)<<(w.C&63) + 1
		case ShrI:
			*reg(fp, w.A) = value(uint64(*reg(fp, w.B))>>(w.C&63)) | 1
		case SarI:
			*reg(fp, w.A) = *reg(fp, w.B)>>(w.C&63) | 1
		case Not:
			*reg(fp, w.A) = *reg(fp, w.B) ^ 2
		case SignExtend:
			*reg(fp, w.A) = value(int32(*reg(fp, w.B)))
		case Untag:
			*reg(fp, w.A) = *reg(fp, w.B) >> 1
		case Retag:
			*reg(fp, w.A) = *reg(fp, w.B)*2 + 1

		case AddF:
			*freg(fp, w.A) = *freg(fp, w.B) + *freg(fp, w.C)
		case SubF:
			*freg(fp, w.A) = *freg(fp, w.B) - *freg(fp, w.C)
		case MulF:
			*freg(fp, w.A) = *freg(fp, w.B) * *freg(fp, w.C)
		case DivF:
			*freg(fp, w.A) = *freg(fp, w.B) / *freg(fp, w.C)
		case NegF:
			*reg(fp, w.A) = *reg(fp, w.B) ^ math.MinInt64
		case AbsF:
			*reg(fp, w.A) = *reg(fp, w.B) & math.MaxInt64
		case SqrtF:
			*freg(fp, w.A) = math.Sqrt(*freg(fp, w.B))
		case IntToFloat:
			*freg(fp, w.A) = float64(*reg(fp, w.B) >> 1)
		case FloatToInt:
			*reg(fp, w.A) = value(*freg(fp, w.B))*2 + 1
		case PrimF:
			m.pc, m.fp = address(pc), address(fp)
			m.floatPrimitive()
			pc, fp, state = load(&m.pc), load(&m.fp), m.State
			continue

		case SetEq:
			*reg(fp, w.A) = heap.Bool(*reg(fp, w.B) == *reg(fp, w.C))
		case SetNe:
			*reg(fp, w.A) = heap.Bool(*reg(fp, w.B) != *reg(fp, w.C))
		case SetLt:
			*reg(fp, w.A) = heap.Bool(*reg(fp, w.B) < *reg(fp, w.C))
		case SetLe:
			*reg(fp, w.A) = heap.Bool(*reg(fp, w.B) <= *reg(fp, w.C))
		case SetEqF:
			*reg(fp, w.A) = heap.Bool(*freg(fp, w.B) == *freg(fp, w.C))
		case SetNeF:
			*reg(fp, w.A) = heap.Bool(*freg(fp, w.B) != *freg(fp, w.C))
		case SetLtF:
			*reg(fp, w.A) = heap.Bool(*freg(fp, w.B) < *freg(fp, w.C))
		case SetLeF:
			*reg(fp, w.A) = heap.Bool(*freg(fp, w.B) <= *freg(fp, w.C))
		case SetIsInt:
			*reg(fp, w.A) = *reg(fp, w.B)&1*2 + 1

		case Jump:
			pc = unsafe.Add(pc, long(pc, 4)*word)
			continue
		case IfEq:
			if *reg(fp, w.A) == *reg(fp, w.B) {
				goto branch
			}
		case IfNe:
			if *reg(fp, w.A) != *reg(fp, w.B) {
				goto branch
			}
		case IfLt:
			if *reg(fp, w.A) < *reg(fp, w.B) {
				goto branch
			}
		case IfLe:
			if *reg(fp, w.A) <= *reg(fp, w.B) {
				goto branch
			}
		case IfBelow:
			if uint64(*reg(fp, w.A)) < uint64(*reg(fp, w.B)) {
				goto branch
			}
		case IfNotBelow:
			if uint64(*reg(fp, w.A)) >= uint64(*reg(fp, w.B)) {
				goto branch
			}
		case IfEqI:
			if *reg(fp, w.A) == signed(w.B) {
				goto branch
			}
		case IfNeI:
			if *reg(fp, w.A) != signed(w.B) {
				goto branch
			}
		case IfLtI:
			if *reg(fp, w.A) < signed(w.B) {
				goto branch
			}
		case IfGeI:
			if *reg(fp, w.A) >= signed(w.B) {
				goto branch
			}
		case IfGtI:
			if *reg(fp, w.A) > signed(w.B) {
				goto branch
			}
		case IfLeI:
			if *reg(fp, w.A) <= signed(w.B) {
				goto branch
			}
		case IfEqF:
			if *freg(fp, w.A) == *freg(fp, w.B) {
				goto branch
			}
		case IfNeF:
			if *freg(fp, w.A) != *freg(fp, w.B) {
				goto branch
			}
		case IfLtF:
			if *freg(fp, w.A) < *freg(fp, w.B) {
				goto branch
			}
		case IfLeF:
			if *freg(fp, w.A) <= *freg(fp, w.B) {
				goto branch
			}
		case IfNotLtF:
			if !(*freg(fp, w.A) < *freg(fp, w.B)) {
				goto branch
			}
		case IfNotLeF:
			if !(*freg(fp, w.A) <= *freg(fp, w.B)) {
				goto branch
			}
		case IfInt:
			if *reg(fp, w.A)&1 != 0 {
				goto branch
			}
		case IfBlock:
			if *reg(fp, w.A)&1 == 0 {
				goto branch
			}
		case IfTag:
			if uint8(*at(ptr(fp, w.A), -word)) == uint8(w.B) {
				goto branch
			}
		case IfNotTag:
			if uint8(*at(ptr(fp, w.A), -word)) != uint8(w.B) {
				goto branch
			}
		case Next:
			next := *reg(fp, w.A) + 2
			*reg(fp, w.A) = next
			if next != *reg(fp, w.B) {
				goto branch
			}
		case Switch:
			// The number of cases is at byte 8, the default at 12, and the cases from 16 on.
			jump := long(pc, 12)
			if i := uint64(*reg(fp, w.A)-long(pc, 4)) >> 1; i < uint64(long(pc, 8)) {
				jump = long(pc, 16+4*int(i))
			}
			pc = unsafe.Add(pc, jump*word)
			continue
		case SwitchTag:
			jump := long(pc, 12)
			if i := uint64(value(uint8(*at(ptr(fp, w.A), -word))) - long(pc, 4)); i < uint64(long(pc, 8)) {
				jump = long(pc, 16+4*int(i))
			}
			pc = unsafe.Add(pc, jump*word)
			continue

		case Tag:
			*reg(fp, w.A) = value(uint8(*at(ptr(fp, w.B), -word)))*2 + 1
		case Length:
			*reg(fp, w.A) = value(bound(ptr(fp, w.B))) + 1
		case Get:
			*reg(fp, w.A) = *reg(ptr(fp, w.B), w.C)
		case Get2:
			block := ptr(fp, w.B)
			*reg(fp, w.A) = *reg(block, w.C)
			pc = unsafe.Add(pc, word)
			*reg(fp, (*Word)(pc).A) = *reg(block, (*Word)(pc).C)
		case Load:
			*reg(fp, w.A) = *at(ptr(fp, w.B), *reg(fp, w.C)*4-4)
		case LoadChecked:
			block, i := ptr(fp, w.B), *reg(fp, w.C)
			if uint64(i) >= bound(block) {
				goto outOfBounds
			}
			*reg(fp, w.A) = *at(block, i*4-4)
		case LoadByte:
			*reg(fp, w.A) = value(*(*uint8)(unsafe.Add(ptr(fp, w.B), *reg(fp, w.C)>>1)))*2 + 1
		case LoadByteChecked:
			block, i := ptr(fp, w.B), *reg(fp, w.C)
			if uint64(i) >= bound(block) {
				goto outOfBounds
			}
			*reg(fp, w.A) = value(*(*uint8)(unsafe.Add(block, i>>1)))*2 + 1
		case SetWord:
			*reg(ptr(fp, w.A), w.C) = *reg(fp, w.B)
		case Bump:
			*reg(ptr(fp, w.A), w.C) += 2 * signed(w.B)
		case StoreWord:
			*at(ptr(fp, w.A), *reg(fp, w.B)*4-4) = *reg(fp, w.C)
		case StoreWordChecked:
			block, i := ptr(fp, w.A), *reg(fp, w.B)
			if uint64(i) >= bound(block) {
				goto outOfBounds
			}
			*at(block, i*4-4) = *reg(fp, w.C)
		case Set:
			place, v := reg(ptr(fp, w.A), w.C), *reg(fp, w.B)
			*place = v
			// The write barrier, as in heap.Heap.Store.
			if uint64(v-state.YoungBase) < heap.YoungSpan &&
				uint64(address(pointer(place))-state.YoungBase) >= heap.YoungSpan {
				*(*value)(load(&state.Log)) = address(pointer(place))
				goto logged
			}
		case StoreChecked:
			if uint64(*reg(fp, w.B)) >= bound(ptr(fp, w.A)) {
				goto outOfBounds
			}
			fallthrough
		case Store:
			place, v := at(ptr(fp, w.A), *reg(fp, w.B)*4-4), *reg(fp, w.C)
			*place = v
			// The write barrier, as in heap.Heap.Store.
			if uint64(v-state.YoungBase) < heap.YoungSpan &&
				uint64(address(pointer(place))-state.YoungBase) >= heap.YoungSpan {
				*(*value)(load(&state.Log)) = address(pointer(place))
				goto logged
			}
		case StoreByteChecked:
			if uint64(*reg(fp, w.B)) >= bound(ptr(fp, w.A)) {
				goto outOfBounds
			}
			fallthrough
		case StoreByte:
			*(*uint8)(unsafe.Add(ptr(fp, w.A), *reg(fp, w.B)>>1)) = uint8(*reg(fp, w.C) >> 1)
		case Check:
			if uint64(*reg(fp, w.B)) >= bound(ptr(fp, w.A)) {
				goto outOfBounds
			}
		case Box:
			// Bump the allocation pointer down. If the nursery is full, assist collects and this runs again.
			block := unsafe.Add(load(&state.Young), -2*word)
			if address(block) < state.YoungLimit {
				goto stop
			}
			state.Young, *at(block, 0), *at(block, word) =
				address(block), 1<<heap.LengthShift|value(w.C), *reg(fp, w.B)
			*reg(fp, w.A) = address(block) + word
		case Pair:
			block := unsafe.Add(load(&state.Young), -3*word)
			if address(block) < state.YoungLimit {
				goto stop
			}
			state.Young, *at(block, 0), *at(block, word), *at(block, 2*word) =
				address(block), 2<<heap.LengthShift, *reg(fp, w.B), *reg(fp, w.C)
			*reg(fp, w.A) = address(block) + word
		case Make:
			n := uintptr(w.C)
			block := unsafe.Add(load(&state.Young), -int(n+1)*word)
			if address(block) < state.YoungLimit {
				goto stop
			}
			state.Young, *at(block, 0) = address(block), value(n)<<heap.LengthShift|value(w.B)
			for i := range n {
				*at(block, value(i+1)*word) = *reg(fp, half(pc, 4+i))
			}
			*reg(fp, w.A) = address(block) + word
			pc = unsafe.Add(pc, (n+3)/4*word)

		case Call1:
			// half(pc, 4) is the size of this window. One assignment reads all the arguments, and
			// then writes the return address and the callee's first registers.
			callee := unsafe.Add(fp, (uintptr(half(pc, 4))+1)*word)
			*at(callee, -word), *at(callee, 0) = address(pc)+2*word, *reg(fp, w.A)
			pc, fp = unsafe.Add(pc, long(pc, 12)*word), callee
			goto called
		case Call2:
			callee := unsafe.Add(fp, (uintptr(half(pc, 4))+1)*word)
			*at(callee, -word), *at(callee, 0), *at(callee, word) =
				address(pc)+2*word, *reg(fp, w.A), *reg(fp, w.B)
			pc, fp = unsafe.Add(pc, long(pc, 12)*word), callee
			goto called
		case Call3:
			callee := unsafe.Add(fp, (uintptr(half(pc, 4))+1)*word)
			*at(callee, -word), *at(callee, 0), *at(callee, word), *at(callee, 2*word) =
				address(pc)+2*word, *reg(fp, w.A), *reg(fp, w.B), *reg(fp, w.C)
			pc, fp = unsafe.Add(pc, long(pc, 12)*word), callee
			goto called
		case Apply1:
			// A closure is passed as the last argument. Its field 0 is its code, and field 1 its tagged
			// arity. If that is not the number of arguments, the callee in N handles the mismatch.
			callee, closure := unsafe.Add(fp, (uintptr(half(pc, 4))+1)*word), ptr(fp, w.B)
			*at(callee, -word), *at(callee, 0), *at(callee, word) =
				address(pc)+2*word, *reg(fp, w.A), address(closure)
			fp = callee
			if *at(closure, word) == 3 {
				pc = *(*pointer)(closure)
				goto called
			}
			pc = unsafe.Add(pc, long(pc, 12)*word)
			goto called
		case Apply2:
			callee, closure := unsafe.Add(fp, (uintptr(half(pc, 4))+1)*word), ptr(fp, w.C)
			*at(callee, -word), *at(callee, 0), *at(callee, word), *at(callee, 2*word) =
				address(pc)+2*word, *reg(fp, w.A), *reg(fp, w.B), address(closure)
			fp = callee
			if *at(closure, word) == 5 {
				pc = *(*pointer)(closure)
				goto called
			}
			pc = unsafe.Add(pc, long(pc, 12)*word)
			goto called
		case CallN, ApplyN:
			n := uintptr(w.A)
			last := unsafe.Add(pc, (n+7)/4*word) // after the list, which has four registers a word
			callee := unsafe.Add(fp, (uintptr(half(last, 0))+1)*word)
			for i := range n {
				*at(callee, value(i)*word) = *reg(fp, half(pc, 4+i))
			}
			*at(callee, -word), fp = address(last)+word, callee
			if w.Op == ApplyN && *at(ptr(fp, w.A-1), word) == value(2*n-1) {
				pc = *(*pointer)(ptr(fp, w.A-1))
				goto called
			}
			pc = unsafe.Add(pc, long(last, 4)*word)
			goto called
		case TailApply:
			if closure := ptr(fp, w.A); *at(closure, word) == 2*value(w.A)+1 {
				pc = *(*pointer)(closure)
				continue
			}
			fallthrough
		case TailCall:
			pc = unsafe.Add(pc, long(pc, 12)*word)
			continue
		case Return:
			// The word before the return address has the caller's window size and result register.
			v := *reg(fp, w.A)
			pc = load(at(fp, -word))
			fp = unsafe.Add(fp, -(int((*Word)(unsafe.Add(pc, -word)).Op)+1)*word)
			*reg(fp, (*Word)(unsafe.Add(pc, -word)).A) = v
			continue
		case ReturnConst:
			v := long(pc, 4)
			pc = load(at(fp, -word))
			fp = unsafe.Add(fp, -(int((*Word)(unsafe.Add(pc, -word)).Op)+1)*word)
			*reg(fp, (*Word)(unsafe.Add(pc, -word)).A) = v
			continue
		case Prim:
			m.pc, m.fp = address(pc), address(fp)
			m.primitive()
			pc, fp, state = load(&m.pc), load(&m.fp), m.State
			continue

		case Try:
			// The outer handler's frame is saved relative to this one.
			*reg(fp, w.A), *reg(fp, w.A+1) = m.handlerFP-address(fp), m.handlerPC
			m.handlerFP, m.handlerPC = address(fp), address(pc)+long(pc, 4)*word
		case EndTry:
			m.handlerFP, m.handlerPC = address(fp)+*reg(fp, w.A), *reg(fp, w.A+1)
		case Caught:
			*reg(fp, w.A) = m.thrown
		case Raise:
			m.thrown = *reg(fp, w.A)
			goto raise
		case Poll:
			if m.Interrupted.Load() {
				goto stop
			}
		default:
			goto stop
		}
		pc = unsafe.Add(pc, word)
		continue

	branch:
		pc = unsafe.Add(pc, signed(w.C)*word)
		continue
	called: // check for stack overflow
		if address(fp) < m.stackLimit {
			continue
		}
		m.thrown = address(pointer(state)) + value(heap.StackOverflow.Offset())
		goto raise
	outOfBounds:
		m.thrown = address(pointer(state)) + value(heap.IndexError)
	raise:
		pc, fp = load(&m.handlerPC), load(&m.handlerFP)
		continue
	logged: // the write barrier has written an entry to the remembered set
		pc = unsafe.Add(pc, word)
		state.Log += word
		if state.Log == state.LogEnd {
			m.pc, m.fp = address(pc), address(fp)
			m.CompactLog()
			pc, fp, state = load(&m.pc), load(&m.fp), m.State
		}
		continue
	stop:
		m.pc, m.fp = address(pc), address(fp)
		return
	}
}
