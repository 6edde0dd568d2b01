package amd64

import (
	"github.com/graft/graft/internal/compiler/lambda"
	"github.com/graft/graft/internal/machine/heap"
	"github.com/graft/graft/internal/machine/native"
)

// A frame is below the return address. From rsp upwards it has the slots of the spilled variables,
// and then two words for each try that can be open at once. There is no frame pointer: the
// collector finds each frame's size, and the slots to scan, in the stack map of its return address.
//
// Frames are shrink-wrapped. Whether there is one is part of the register state, and it is set up
// at the first spill, call or try on each path. So the base case of a recursion has none.
//
// The current handler is two static words, its stack pointer and its code. A try saves the
// previous two in its frame, and a raise just loads them and jumps.

// slot returns the place of v in the frame. If v has none, the function will be compiled again with one.
func (e *emitter) slot(v *lambda.Var) mem {
	if e.slots[v.ID] < 0 {
		e.needsSlot[v.ID], e.retry = true, true
	}
	return at(rsp, int(e.slots[v.ID])*heap.WordSize)
}

// ensureFrame sets up the frame, unless this path has done so.
func (e *emitter) ensureFrame() {
	if e.hasFrame {
		return
	}
	e.hasFrame = true
	if e.frameSize > 0 {
		e.op(opLea, rsp, at(rsp, -e.frameSize*heap.WordSize)) // unlike sub, this keeps the flags
	}
	if e.calls {
		e.op(opCmp, rsp, data(native.StackLimit))
		e.jump(below, &e.overflow)
	}
}

// popFrame takes the frame down, if this path has one.
func (e *emitter) popFrame() {
	if e.hasFrame && e.frameSize > 0 {
		e.immediate(opAdd, rsp, int64(e.frameSize*heap.WordSize))
	}
	e.hasFrame = false
}

// safepoint records the stack map for the return address here: the registers and slots that hold
// the values that are live after instruction i. allocated is the size in words of the allocation
// that has failed, if any.
func (e *emitter) safepoint(i, allocated int) {
	frame := []uint16{native.FrameAllocated: uint16(allocated), native.FrameRegisters: 0}
	if e.hasFrame {
		frame[native.FrameWords] = uint16(e.frameSize)
	}
	for _, v := range e.liveAfter(i) {
		if !v.Kind.Traced() {
			continue
		}
		// The collector moves blocks, so if v is in both places then both are listed.
		if r := e.find(v); r != noReg {
			frame[native.FrameRegisters] |= uint16(r.set())
		}
		if e.isSpilled(v) {
			frame = append(frame, uint16(e.slots[v.ID]))
		}
	}
	e.add(fixup{kind: safepointFixup, frame: frame})
}

// handlerSlot returns where the try that is depth deep saves the handler around it: its
// stack pointer, relative to this frame's so that the stack could move, and its code.
func (e *emitter) handlerSlot(depth int) (sp, pc mem) {
	first := (e.handlers + 2*depth) * heap.WordSize
	return at(rsp, first), at(rsp, first+heap.WordSize)
}

// pushHandler enters a try. A raise restores no register, so all that the handler needs is spilled here.
func (e *emitter) pushHandler(handler *lambda.Block) {
	e.ensureFrame()
	for _, v := range e.live.In[handler.Index] {
		if r := e.find(v); r != noReg {
			e.spill(r)
		}
	}
	sp, pc := e.handlerSlot(e.depths[e.block.Index])
	e.move(r11, data(native.HandlerSP))
	e.op(opSub, r11, rsp)
	e.move(sp, r11)
	e.move(r11, data(native.HandlerPC))
	e.move(pc, r11)
	e.move(data(native.HandlerSP), rsp)
	e.op(opLea, r11, codeAt(e.labelOf(handler)))
	e.move(data(native.HandlerPC), r11)
}

// popHandler restores the handler that the try at depth has saved. It leaves rax alone.
func (e *emitter) popHandler(depth int) {
	sp, pc := e.handlerSlot(depth)
	e.move(r11, sp)
	e.op(opAdd, r11, rsp)
	e.move(data(native.HandlerSP), r11)
	e.move(r11, pc)
	e.move(data(native.HandlerPC), r11)
}
