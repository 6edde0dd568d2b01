#include "textflag.h"
#include "funcdata.h"

// The code keeps the return address of the first CALL, and jumps to it with this
// function's SP and BP restored. Jumps rather than returns keep the processor's
// prediction of returns in step. Only the code writes SP, so to Go's runtime this
// is an ordinary frame, which it may move while serve runs.

// func enter(start heap.Value, m *machine)
TEXT ·enter(SB), 0, $16-16
	NO_LOCAL_POINTERS
	MOVQ start+0(FP), AX
	CALL AX
	MOVQ m+8(FP), AX
	MOVQ AX, 0(SP)
	CALL ·serve(SB)
	MOVQ 8(SP), AX
	TESTQ AX, AX
	JZ done
	JMP AX
done:
	RET
