// Package gopass drives the go command for passes that are written in Go: it
// builds them into graft's cache, and writes the module of a new one.
package gopass

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/graft/graft/driver/internal/process"
)

// runGo runs the go command in dir, with more settings in its environment, and
// returns its standard output. Its messages go into the error.
func runGo(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return "", errors.New("the go command is not on PATH")
	}
	if _, set := os.LookupEnv("CGO_ENABLED"); !set {
		env = append(env, "CGO_ENABLED=0") // a static executable starts sooner
	}
	var output, messages strings.Builder
	cmd := process.Command{Path: path, Args: args, Dir: dir, Env: append(env, "PWD="+dir), Stdout: &output}
	if err := cmd.Run(ctx, &messages); err != nil {
		return "", fmt.Errorf("go %s %w:\n%s", args[0], err, strings.TrimSpace(messages.String()))
	}
	return output.String(), nil
}
