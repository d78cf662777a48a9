// Package demo fills a workspace with a fictional ferry company's site, its team, and some weeks
// of their work.
//
// All of it goes through the real API, on a clock that is set back. To show a feature, write a
// file with a function that adds scenes to the script, and list it in features.
package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
)

// features write the script. Scenes of the same age play in this order.
var features = []func(*script){
	team,
	pressKit,
	images,
	site,
	models,
	goLive,
	reviews,
	pictureReview,
	legalReviews,
	contentChecks,
	scriptPlugin,
	campaigns,
	timetables,
	translations,
	publishing,
	imports,
	sources,
	interruptions,
	newVersion,
	reminders,
	launchers,
	yearlyReviews,
	releases,
	bulkRuns,
	mistakes,
	archivedNotices,
}

// Seed fills an empty workspace with what happened until now, and gives it up again.
func Seed(ctx context.Context, empty *workspace.Workspace, now time.Time) (err error) {
	clock := clockwork.NewFakeClockAt(now.Add(-beginning))
	past := *empty
	past.Clock = clock
	claim, err := past.TakeOver(ctx)
	if err != nil {
		return err
	}
	settings, err := past.Settings()
	if err != nil {
		claim.Release()
		return err
	}
	owner, err := claim.Open(settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, owner.Close()) }()

	s := &script{owner: owner, clock: clock, now: now}
	for _, feature := range features {
		feature(s)
	}
	if err := s.play(ctx); err != nil {
		return fmt.Errorf("prepare the demo: %w", err)
	}
	return nil
}
