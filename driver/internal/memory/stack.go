package memory

import "runtime"

// ReserveStack gives the calling goroutine the stack that most files need. Growing
// it step by step from deep in the parser would read the tables of every function
// on the way, which are yet to be paged in.
func ReserveStack() { largeFrame(false) }

// largeFrame needs room for its array, but does not write to it unless told to.
//
//go:noinline
func largeFrame(touch bool) {
	if touch {
		var frame [48 << 10]byte
		runtime.KeepAlive(&frame)
	}
}
