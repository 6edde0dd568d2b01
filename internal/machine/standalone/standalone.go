// Package standalone makes an executable of a compiled program: a copy of the running
// one, marked as no longer a compiler, with the program attached.
//
//	executable, program, its length (8 bytes), its CRC-32 (4 bytes), the trailer
package standalone

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/graft/graft/internal/machine/program"
)

// mark is in the executable's data. Its last byte is changed in a copy, so a copy
// that has lost its program knows that it had one, and graft never has to look.
var mark = [...]byte{'g', 'r', 'a', 'f', 't', 0xfe, 0x9b, 0x31, 0xc7, 0x5d, 0xe2, 0x88, 0x17, 0xa4, 0x6f, 'C'}

// marks is false where changing a byte would break the executable's signature.
const marks = runtime.GOOS != "darwin"

const (
	trailer    = "graft program\n"
	footerSize = 12 + len(trailer)
)

// Write writes an executable that runs p.
func Write(w io.Writer, p *program.Program) error {
	self, err := openSelf()
	if err != nil {
		return err
	}
	defer func() { _ = self.Close() }()
	if marks {
		if err := copyThroughMark(w, self); err != nil {
			return err
		}
	}
	if _, err := io.Copy(w, self); err != nil {
		return err
	}
	data := p.Encode()
	footer := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	footer = binary.LittleEndian.AppendUint32(footer, crc32.ChecksumIEEE(data))
	_, err = w.Write(slices.Concat(data, footer, []byte(trailer)))
	return err
}

func openSelf() (*os.File, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// chunkSize keeps the copy in the processor's cache: reading the executable whole takes
// three times as long.
const chunkSize = 256 << 10

// copyThroughMark copies r to w, changing the mark, and stops somewhere after that.
func copyThroughMark(w io.Writer, r io.Reader) error {
	in := bufio.NewReaderSize(r, chunkSize)
	for {
		chunk, err := in.Peek(chunkSize)
		if i := bytes.Index(chunk, mark[:]); i >= 0 {
			chunk[i+len(mark)-1] = 'P'
			_, err := w.Write(chunk)
			return err
		}
		if errors.Is(err, io.EOF) {
			return errors.New("cannot copy graft's own executable: it has been packed or replaced")
		} else if err != nil {
			return err
		}
		// The mark may have begun in the last bytes.
		if _, err := w.Write(chunk[:chunkSize-len(mark)]); err != nil {
			return err
		}
		_, _ = in.Discard(chunkSize - len(mark)) // they are in the buffer
	}
}

var errNoProgram = errors.New(
	"this executable has lost the program that graft attached to it: build it again, and do not strip it")

// Attached returns the program of the running executable, or nil if it is a compiler.
func Attached() (*program.Program, error) {
	if marks && mark[len(mark)-1] == 'C' {
		return nil, nil
	}
	f, err := openSelf()
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	p, err := read(f, size)
	if !marks && errors.Is(err, errNoProgram) {
		return nil, nil
	}
	return p, err
}

func read(r io.ReaderAt, size int64) (*program.Program, error) {
	var footer [footerSize]byte
	size -= int64(footerSize)
	if _, err := r.ReadAt(footer[:], size); err != nil || string(footer[12:]) != trailer ||
		binary.LittleEndian.Uint64(footer[:]) > uint64(size) {
		return nil, errNoProgram
	}
	data := make([]byte, binary.LittleEndian.Uint64(footer[:]))
	if _, err := r.ReadAt(data, size-int64(len(data))); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(data) != binary.LittleEndian.Uint32(footer[8:]) {
		return nil, errors.New("the program in this executable is damaged: build it again")
	}
	return program.Decode(data)
}
