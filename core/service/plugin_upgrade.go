package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/plugin"
)

func (c *call) tryUpgrade(request api.TryUpgradeRequest) (trial api.UpgradeTrial, err error) {
	payloads, more, err := c.trialPayloads(request)
	if err != nil {
		return trial, err
	}
	candidate, err := c.Handlers.Prepare(c.ctx, c.request.Upload, request.File)
	if err != nil {
		return trial, err
	}
	defer candidate.Close()
	check, err := c.checkCandidate(candidate)
	status := candidate.Status()
	installed, _ := c.findPlugin(status.Name) // a first version has nothing to differ from
	trial = api.UpgradeTrial{
		Name: status.Name, Version: status.Version, Installed: installed.Version, Breaks: orEmpty(check.breaks), Warnings: orEmpty(check.warnings),
		Payloads: len(payloads), More: more, Differences: []api.VersionDifference{},
	}
	if err != nil || request.Query == nil {
		return trial, err
	}
	ctx, stop := c.untilDrained()
	defer stop()
	pairs, omitted := plugin.Pairs(ctx, check.uses, c.Handlers, candidate)
	trial.Warnings = append(trial.Warnings, omitted...)
	err = c.compareAll(ctx, pairs, payloads, &trial)
	return trial, err
}

func (c *call) trialPayloads(request api.TryUpgradeRequest) (payloads []string, more bool, err error) {
	limit := cmp.Or(request.Limit, api.DefaultTrialPayloads)
	if limit < 0 || limit > api.MaxTrialPayloads {
		return nil, false, fault.Invalid.New("the limit must be between 1 and %d", api.MaxTrialPayloads)
	}
	if request.Query == nil {
		return nil, false, nil
	}
	payloads, err = read(c, func(in *view) (paths []string, err error) {
		parsed, err := in.parseQuery(*request.Query)
		if err != nil {
			return nil, err
		}
		for path, err := range repository.Select(in.ctx, in.r, parsed, in.queryOptions(limit+1)) {
			if err != nil {
				return nil, err
			}
			paths = append(paths, path)
		}
		return paths, nil
	})
	return payloads[:min(len(payloads), limit)], len(payloads) > limit, err
}

// comparison is what both versions did with one payload.
type comparison struct {
	differences   []api.VersionDifference
	calls, failed int
	unresolved    []string // warnings about arguments that could not be worked out
}

func (c *call) compareAll(ctx context.Context, pairs []plugin.Pair, payloads []string, trial *api.UpgradeTrial) error {
	atOnce := 16
	for _, pair := range pairs { // a part's own limit holds here too
		atOnce = min(atOnce, cmp.Or(pair.Old.Info().Concurrency, atOnce), cmp.Or(pair.New.Info().Concurrency, atOnce))
	}
	for some := range slices.Chunk(payloads, atOnce) {
		var group errgroup.Group
		results := make([]comparison, len(some))
		for i, payload := range some {
			group.Go(func() (err error) {
				defer fault.Recover(c.Logger, "comparing "+payload, &err)
				results[i], err = c.compare(ctx, pairs, payload)
				return err
			})
		}
		if err := cmp.Or(group.Wait(), context.Cause(ctx)); err != nil {
			return err
		}
		for _, result := range results {
			result.addTo(trial)
		}
	}
	return nil
}

func (c comparison) addTo(trial *api.UpgradeTrial) {
	trial.Calls += c.calls
	trial.Failed += c.failed
	if len(c.differences) > 0 {
		trial.Differing++
	}
	room := api.MaxTrialDifferences - len(trial.Differences)
	trial.Differences = append(trial.Differences, c.differences[:min(room, len(c.differences))]...)
	for _, warning := range c.unresolved {
		if !slices.Contains(trial.Warnings, warning) {
			trial.Warnings = append(trial.Warnings, warning)
		}
	}
}

func (c *call) compare(ctx context.Context, pairs []plugin.Pair, payload string) (result comparison, err error) {
	// Both versions get the same key and time, so that a step which writes those does not seem to differ.
	key, now := "try-"+rand.Text(), c.Clock.Now()
	for _, pair := range pairs {
		call := engine.TrialCall{Call: pair.Call, Payload: payload, Initiator: c.by.User, Variables: pair.Defaults, Key: key, Now: now}
		before, err := c.outcomeOf(ctx, pair.Old, call)
		if err != nil {
			return result, err
		}
		if before == nil {
			result.unresolved = append(result.unresolved, fmt.Sprintf("%s was not compared where its arguments need a running instance: %s", pair.Name, pair.Args.Written))
			continue
		}
		after, err := c.outcomeOf(ctx, pair.New, call)
		if err != nil {
			return result, err
		}
		result.add(call, before, after)
	}
	return result, nil
}

// add lists a difference once, however many of a part's arguments show it.
func (c *comparison) add(call engine.TrialCall, before, after trialOutcome) {
	c.calls++
	if after[failureSubject].text != "" {
		c.failed++
	}
	subjects := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(subjects)
	earlier := c.differences
	for _, what := range slices.Compact(subjects) {
		was, is := contrast(before[what], after[what])
		isListed := func(d api.VersionDifference) bool {
			return d.Part == call.Name && d.What == what && d.Old == was && d.New == is
		}
		if was != is && !slices.ContainsFunc(earlier, isListed) {
			c.differences = append(c.differences, api.VersionDifference{
				Payload: call.Payload, Part: call.Name, Args: call.Args.Written.String(), What: what, Old: was, New: is,
			})
		}
	}
}
