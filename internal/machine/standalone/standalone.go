// Package standalone makes an executable of a compiled program: a copy of the running
// one, marked as no longer a compiler, with the program attached.
//
//	executable, program, its length (8 bytes), its CRC-32 (4 bytes), the trailer
package standalone

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime"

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
	path, err := os.Executable()
	if err != nil {
		return err
	}
	self, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if marks {
		i := bytes.LastIndex(self, mark[:])
		if i < 0 {
			return fmt.Errorf("cannot copy %s: it has been packed or replaced", path)
		}
		self[i+len(mark)-1] = 'P'
	}
	data := p.Encode()
	footer := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(nil, uint64(len(data))), crc32.ChecksumIEEE(data))
	for _, part := range [][]byte{self, data, footer, []byte(trailer)} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

var errNoProgram = errors.New("this executable has lost the program that graft attached to it: build it again, and do not strip it")

// Attached returns the program of the running executable, or nil if it is a compiler.
func Attached() (*program.Program, error) {
	if marks && mark[len(mark)-1] == 'C' {
		return nil, nil
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f, err := os.Open(path)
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
	if _, err := r.ReadAt(footer[:], size); err != nil || string(footer[12:]) != trailer || binary.LittleEndian.Uint64(footer[:]) > uint64(size) {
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
