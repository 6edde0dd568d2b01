package prim

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

const (
	osType        = "Win32"
	onlyDirectory = 0
)

func processTime() time.Duration {
	var start, end, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &start, &end, &kernel, &user) // fails only on a bad handle
	ticks := func(t windows.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return 100 * (ticks(kernel) + ticks(user))
}

func renameFile(from, to string) error { return os.Rename(from, to) }

func shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: "cmd.exe /c " + line}
	return cmd
}
