package ppxdriver

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/graft/graft/driver/internal/exit"
	"github.com/graft/graft/driver/internal/files"
	"github.com/graft/graft/driver/internal/process"
	"github.com/graft/graft/driver/internal/report"
)

// offerCorrection writes the source with its blocks of [@@deriving_inline …] made anew, if
// any is out of date, beside the input. Under -diff-cmd -, that is all: dune finds the file,
// shows the difference and promotes it. Otherwise the driver shows that, and fails.
func (r *run) offerCorrection(ctx context.Context, j *files.Job) error {
	if j.Corrected == nil {
		return nil
	}
	source := r.inputs[0].Path
	corrected := source + cmp.Or(r.correctedSuffix, ".ppx-corrected")
	err := r.config.Writer.WriteFile(ctx, corrected, 0o666, func(w io.Writer) error {
		_, err := w.Write(j.Corrected)
		return err
	})
	if err != nil || r.diffCommand == "-" {
		return err
	}
	if r.diffCommand == "" {
		hunks := report.StyleOf(r.config.Reader.Stderr).Hunks(string(j.Data), string(j.Corrected))
		fmt.Fprintf(j.Stderr, "--- %s\n+++ %s\n%s", source, corrected, hunks)
		return exit.Code(1)
	}
	command := process.Shell(r.diffCommand, source, corrected)
	command.Stdout = j.Stderr
	// The files differ, so the command's status tells nothing.
	_ = r.config.Guard.Do(ctx, func(ctx context.Context) error { return command.Run(ctx, j.Stderr) })
	return exit.Code(1)
}
