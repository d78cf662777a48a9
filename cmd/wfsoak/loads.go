package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

// load is one kind of work, done in rounds that count from 1.
type load struct {
	name string
	// round returns once its requests are acknowledged.
	round func(ctx context.Context, number int, random *rand.Rand) error
	// verify waits for the work to end, and fails unless exactly that many rounds have had their effect.
	verify func(ctx context.Context, rounds int) error
	rounds atomic.Int64 // that have begun
}

func (s *site) allLoads() []*load {
	return []*load{
		{name: "decisions", round: s.review, verify: s.verifyReviews},
		{name: "bulk runs", round: s.runInBulk, verify: s.verifyBulk},
		{name: "launchers", round: s.editWatched, verify: s.verifyLaunches},
		{name: "imports", round: s.importPages, verify: s.verifyImport},
		{name: "subtrees", round: s.replaceSubtree, verify: s.verifySubtree},
		{name: "mistakes", round: s.publishAndErr, verify: s.verifyBigSite},
		{name: "uploads", round: s.upload, verify: s.verifyUpload},
		{name: "mail", round: s.sendMail, verify: s.verifyMail},
		{name: "purges", round: s.purge, verify: (&archives{site: s, read: map[string]bool{}, purged: map[string]bool{}}).verify},
	}
}

func coin(random *rand.Rand) bool { return random.IntN(2) == 0 }

func (s *site) review(ctx context.Context, _ int, random *rand.Rand) error {
	instance, err := s.start(ctx, "review", reviewedPage, coin(random))
	if err != nil {
		return err
	}
	err = until(ctx, func() (_ bool, err error) {
		instance, err = api.ShowInstance.Call(ctx, &s.door, api.ShowInstanceRequest{ID: instance.ID})
		return len(instance.Waiting) > 0 && instance.Waiting[0].Task != "", err
	})
	if err != nil {
		return err
	}
	outcomes, err := api.CompleteTasks.Call(ctx, &s.door, api.CompleteRequest{Tasks: []api.Shown{{ID: instance.Waiting[0].Task}}, NoWait: coin(random)})
	if err == nil && outcomes[0].Error != "" {
		err = errors.New(outcomes[0].Error)
	}
	return err
}

func (s *site) verifyReviews(ctx context.Context, rounds int) error {
	if err := s.wantCount(ctx, api.NodeRequest{Path: reviewedPage, Published: true}, 2*rounds); err != nil {
		return err
	}
	return s.awaitFile(ctx, reviewedPage, 2*rounds)
}

// awaitFile waits until a page has arrived in the publish folder with some n.
func (s *site) awaitFile(ctx context.Context, path string, n int) error {
	return until(ctx, func() (bool, error) {
		var page struct {
			Content struct{ N int } `json:"jcr:content"`
		}
		file, err := os.ReadFile(filepath.Join(s.workspace, "published", path+".json"))
		if errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		err = cmp.Or(err, json.Unmarshal(file, &page))
		return page.Content.N == n, err
	})
}

func (s *site) runInBulk(ctx context.Context, _ int, random *rand.Rand) error {
	plan := api.RunPlan{Model: "twice", Runner: api.Runners[random.IntN(len(api.Runners))]}
	if coin(random) {
		plan.Model = "twice-transient"
	}
	if plan.Runner != "serial" {
		plan.InFlight = 1 + random.IntN(4)
	}
	_, err := s.run(ctx, api.StartRunRequest{RunPlan: plan, Paths: bulkPaths(), NoWait: coin(random)})
	return err
}

// run returns the id of a bulk run once it has succeeded on all its paths.
func (s *site) run(ctx context.Context, request api.StartRunRequest) (string, error) {
	run, err := api.StartRun.Call(ctx, &s.door, request)
	if err != nil {
		return "", err
	}
	// Only looking, since awaiting a run would also work it.
	err = until(ctx, func() (_ bool, err error) {
		run, err = api.ShowRun.Call(ctx, &s.door, api.RunRequest{ID: run.ID})
		return run.State != api.RunRunning, err
	})
	if err == nil && run.Succeeded != len(request.Paths) {
		err = fmt.Errorf("the run ended as %+v", run)
	}
	return run.ID, err
}

func (s *site) verifyBulk(ctx context.Context, rounds int) error {
	for _, page := range bulkPaths() {
		if err := s.wantCount(ctx, api.NodeRequest{Path: page}, 2*rounds); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) editWatched(ctx context.Context, number int, random *rand.Rand) error {
	edit := data.Map{"edition": data.Value(strconv.Itoa(number))}
	_, err := api.SetProperties.Call(ctx, &s.door, api.SetRequest{Path: watchedPage + "/jcr:content", Properties: edit, NoWait: coin(random)})
	return err
}

func (s *site) verifyLaunches(ctx context.Context, rounds int) error {
	return s.wantCount(ctx, api.NodeRequest{Path: watchedPage}, 2*rounds)
}

func (s *site) sendMail(ctx context.Context, _ int, random *rand.Rand) error {
	_, err := s.start(ctx, "mail", mailedPage, coin(random))
	return err
}

// verifyMail allows a letter to arrive twice, as SMTP must, but only under one Message-ID.
func (s *site) verifyMail(ctx context.Context, rounds int) error {
	if err := s.wantCount(ctx, api.NodeRequest{Path: mailedPage}, rounds); err != nil {
		return err
	}
	return until(ctx, func() (bool, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		for subject, ids := range s.letters {
			if len(ids) > 1 {
				return false, fmt.Errorf("%q arrived as %d different letters", subject, len(ids))
			}
		}
		return s.letters[fmt.Sprint("Round ", rounds)] != nil, nil
	})
}
