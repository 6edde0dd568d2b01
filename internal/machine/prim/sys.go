package prim

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"

	"github.com/graft/graft/internal/machine/heap"
)

func exit(m *Machine) heap.Value { panic(Exit(m.Args[0].Int())) }

func (m *Machine) strings(texts []string) heap.Value {
	return m.record(len(texts), func(i int) heap.Value { return m.String(texts[i]) })
}

func argv(m *Machine) heap.Value           { return m.strings(m.sys.Args) }
func executableName(m *Machine) heap.Value { return m.String(m.sys.Executable) }
func config(m *Machine) heap.Value         { return m.Block(0, m.String(osType), heap.Int(64), heap.False) }
func cpuTime(m *Machine) heap.Value        { return m.Float(processTime().Seconds()) }

func randomSeed(m *Machine) heap.Value {
	return m.record(12, func(int) heap.Value { return heap.Int(rand.IntN(256)) })
}

// argument returns a copy of a string argument.
func (m *Machine) argument(i int) string { return strings.Clone(m.Args[i].Text()) }

func getenv(m *Machine) heap.Value {
	if text, ok := os.LookupEnv(m.argument(0)); ok {
		return m.String(text)
	}
	return m.raise(heap.NotFound)
}

// onPath runs f on the path in the first argument. An error names the path.
func (m *Machine) onPath(f func(path string) (heap.Value, error)) heap.Value {
	path := m.argument(0)
	if strings.Contains(path, "\x00") {
		return m.sysError(path+": ", syscall.ENOENT)
	}
	v, err := f(path)
	if err != nil {
		return m.sysError(path+": ", err)
	}
	return v
}

// change is onPath for an action that has no result.
func (m *Machine) change(f func(path string) error) heap.Value {
	return m.onPath(func(path string) (heap.Value, error) { return heap.Unit, f(path) })
}

// fileMode converts C's permission bits.
func fileMode(permissions heap.Value) fs.FileMode {
	mode := fs.FileMode(permissions.Int()) & fs.ModePerm
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if permissions.Int()&(0o1000<<i) != 0 {
			mode |= bit
		}
	}
	return mode
}

func sysOpen(m *Machine) heap.Value {
	flags := 0
	for flag := range elements(m.Args[1]) {
		// The constructors of open_flag. Text and binary files are alike.
		flags |= [...]int{
			os.O_RDONLY, os.O_WRONLY, os.O_APPEND | os.O_WRONLY, os.O_CREATE, os.O_TRUNC, os.O_EXCL,
			0, 0, syscall.O_NONBLOCK,
		}[flag.Int()]
	}
	return m.onPath(func(path string) (heap.Value, error) {
		f, err := os.OpenFile(path, flags, fileMode(m.Args[2]))
		if err != nil {
			return 0, err
		}
		return heap.Int(m.addDescriptor(descriptor{in: f, out: f, file: f})), nil
	})
}

func sysClose(m *Machine) heap.Value {
	_ = m.closeDescriptor(m.Args[0].Int()) // OCaml ignores a failure.
	return heap.Unit
}

func fileExists(m *Machine) heap.Value {
	_, err := os.Stat(m.argument(0))
	return heap.Bool(err == nil)
}

func (m *Machine) hasMode(is func(fs.FileMode) bool) heap.Value {
	return m.onPath(func(path string) (heap.Value, error) {
		info, err := os.Stat(path)
		return heap.Bool(err == nil && is(info.Mode())), err
	})
}

func isDirectory(m *Machine) heap.Value   { return m.hasMode(fs.FileMode.IsDir) }
func isRegularFile(m *Machine) heap.Value { return m.hasMode(fs.FileMode.IsRegular) }
func remove(m *Machine) heap.Value        { return m.change(syscall.Unlink) }
func rmdir(m *Machine) heap.Value         { return m.change(syscall.Rmdir) }
func chdir(m *Machine) heap.Value         { return m.change(os.Chdir) }
func rename(m *Machine) heap.Value        { return m.done(renameFile(m.argument(0), m.argument(1))) }

func mkdir(m *Machine) heap.Value {
	return m.change(func(path string) error { return os.Mkdir(path, fileMode(m.Args[1])) })
}

func getcwd(m *Machine) heap.Value {
	path, err := syscall.Getwd() // Unlike os.Getwd, it does not trust PWD.
	if err != nil {
		return m.done(err)
	}
	return m.String(path)
}

// readDirectory keeps the system's order, as OCaml does.
func readDirectory(m *Machine) heap.Value {
	return m.onPath(func(path string) (heap.Value, error) {
		dir, err := os.OpenFile(path, os.O_RDONLY|onlyDirectory, 0)
		if err != nil {
			return 0, err
		}
		names, err := dir.Readdirnames(0)
		return m.strings(names), errors.Join(err, dir.Close())
	})
}

// command runs the shell. One that a signal ends has the status 255.
func command(m *Machine) heap.Value {
	line := m.argument(0)
	cmd := shell(line)
	cmd.Stdout, cmd.Stderr = m.writer(1), m.writer(2)
	if f, ok := m.sys.Stdin.(*os.File); ok {
		cmd.Stdin = f // Any other reader would be drained, whether or not the command reads.
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return m.sysError(line+": ", err)
	}
	return heap.Int(cmd.ProcessState.ExitCode() & 255)
}

func gcMinor(m *Machine) heap.Value {
	m.Collect(0)
	return heap.Unit
}

func gcMajor(m *Machine) heap.Value {
	m.CollectAll()
	return heap.Unit
}

// gcCounter takes a constructor of the type counter in Gc's implementation. A large
// block counts as minor words, though it starts out old.
func gcCounter(m *Machine) heap.Value {
	s := m.Stats()
	return heap.Int([...]int{s.Allocated, s.Promoted, s.Promoted, s.Minor, s.Major, s.OldWords}[m.Args[0].Int()])
}
