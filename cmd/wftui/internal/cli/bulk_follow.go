package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

// followRun waits until a run rests and reports it. It fails if any payload or delivery did.
func (s *session) followRun(started api.Run) error {
	if s.NoWait {
		return s.reportRun(started)
	}
	run, err := s.awaitRun(started.ID)
	if s.ctx.Err() != nil {
		return s.interruptedRun(started.ID)
	} else if err != nil {
		return fmt.Errorf("waiting for run %s: %w", started.ID, err)
	}
	run.Warnings = started.Warnings
	if err := s.reportRun(run); err != nil || run.Failed == 0 {
		return cmp.Or(err, run.Undelivered.Err())
	}
	return fmt.Errorf("%d of %s failed; once the cause is fixed, run 'wftui bulk retry %s'", run.Failed, text.Count(run.Total, "payload"), run.ID)
}

func (s *session) awaitRun(id string) (api.Run, error) {
	if s.env.StatusWidth > 0 {
		defer s.keepStatus(s.ctx, 0, func(ctx context.Context) string {
			run, err := api.ShowRun.Call(ctx, s, api.RunRequest{ID: id})
			return when(err == nil, progressLine(run, s.env.StatusWidth)) // the wait reports what lasts
		})()
	}
	return api.AwaitRun.Call(s.ctx, s, api.RunRequest{ID: id})
}

// progressLine stays short of the last column, where some terminals wrap.
func progressLine(run api.Run, width int) string {
	left, known := run.TimeLeft(run.PerSecond)
	cells := min(width/4, 40)
	filled := cells * run.Percent() / 100
	return ansi.Truncate(phrase("  ",
		strings.Repeat("█", filled)+strings.Repeat("░", cells-filled),
		fmt.Sprintf("%3d%%", run.Percent()),
		text.Number(run.Finished())+"/"+text.Number(run.Total),
		when(run.PerSecond > 0, text.Rate(run.PerSecond)),
		when(known, text.Span(left)+" left"),
		when(run.Failed > 0, text.Number(run.Failed)+" failed"),
	), width-1, "")
}

// interruptedRun says what becomes of a run that is no longer waited for.
func (s *session) interruptedRun(id string) error {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), patience)
	defer cancel()
	if status, err := api.GetStatus.Call(ctx, s, api.None{}); err == nil && status.Scheduling {
		return fmt.Errorf("no longer waiting, but run %s goes on; 'wftui bulk stop %[1]s' stops it", id)
	}
	return fmt.Errorf("interrupted; run %s keeps what it has done, and goes on with 'wftui bulk resume %[1]s', "+
		"or by itself under a server or a console; 'wftui bulk stop %[1]s' prevents that", id)
}
