package driver

import (
	"context"
	"io"

	"github.com/graft/graft/driver/internal/batch"
	"github.com/graft/graft/driver/internal/report"
)

// runBatch does n jobs, and shows their progress if standard error is a terminal.
func (c *cli) runBatch(ctx context.Context, n int, job batch.Job) error {
	if n < 2 || !report.IsTerminal(c.stderr) {
		return batch.Run(ctx, n, c.jobs, c.stdout, c.stderr, job)
	}
	progress := report.StartProgress(c.stderr, n)
	defer progress.Stop()
	return batch.Run(ctx, n, c.jobs, progress.Around(c.stdout), progress.Around(c.stderr), func(ctx context.Context, i int, stdout, stderr io.Writer) {
		job(ctx, i, stdout, stderr)
		progress.Advance()
	})
}
