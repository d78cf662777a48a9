package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
)

var defaultInFlight = map[bulk.Runner]int{bulk.Engine: 1000, bulk.Parallel: 512}

const (
	defaultSample = 20
	maxSample     = 10_000
)

// proposal is a run that has been checked, with its selection frozen.
type proposal struct {
	plan     bulk.Plan
	version  *catalog.Version
	payloads []string
	own      bulk.OwnVariables
	warnings []string
	repeats  uint64
}

func (c *call) startRun(request api.StartRunRequest) (api.Run, error) {
	p, err := read(c, func(in *view) (*proposal, error) { return in.propose(request) })
	if err != nil {
		return api.Run{}, err
	}
	if request.DryRun || request.Preview {
		return c.foresee(p, request)
	}
	id, err := write(c, func(change *engine.Change) (uint64, error) {
		id := bulk.Create(change, p.plan, c.by, p.payloads, p.own)
		detail := fmt.Sprintf("%s on %s", p.plan.Model, text.Count(len(p.payloads), "payload"))
		if p.plan.Override != "" {
			detail += ", with an override: " + p.plan.Override
		}
		c.audit(change, "run "+formatID(id), detail)
		if p.repeats != 0 {
			return id, bulk.Replace(change, bulk.Get(change.Tx, p.repeats), id)
		}
		return id, nil
	})
	if err != nil {
		return api.Run{}, err
	}
	warnings := p.warnings // so that the selection is not held while the run goes on
	run, err := c.drive(id, request.NoWait)
	run.Warnings = warnings
	return run, err
}

func (in *view) propose(request api.StartRunRequest) (p *proposal, err error) {
	ways := 0
	for _, given := range []bool{request.Query != "", request.List != "" || len(request.Paths) > 0, request.Repeat != ""} {
		if given {
			ways++
		}
	}
	if ways != 1 {
		return nil, fault.Invalid.New("select the payloads by either a query or a list of paths")
	}
	p = &proposal{}
	var earlier *bulk.Run
	if request.Repeat == "" {
		p.plan, err = planOf(request.RunPlan)
	} else if earlier, err = in.findRun(request.Repeat); err == nil {
		p.plan, p.repeats = earlier.Plan, earlier.ID
		p.plan.Override = request.Override   // a reason is given for one run
		if earlier.State == bulk.Completed { // even if a trial covered all of it
			p.plan.Trial = 0
		}
		p.plan.Title, p.plan.Trial = cmp.Or(request.Title, earlier.Title), cmp.Or(request.Trial, p.plan.Trial)
		err = cmp.Or(checkComment(p.plan.Title), p.plan.Check(), earlier.CheckRepeat())
	}
	if err == nil {
		err = cmp.Or(in.checkOverride(p.plan.Override), in.checkLeadsPlan(p.plan))
	}
	if err == nil {
		p.version, err = in.modelToStart(p.plan.Model)
	}
	if err == nil {
		err = in.runs.CheckRunner(in.r, p.version, p.plan.Runner)
	}
	if err == nil {
		err = in.selectPayloads(p, request.Paths, earlier)
	}
	if err == nil {
		err = in.confine(p)
	}
	if err != nil {
		return nil, err
	}
	if earlier != nil && earlier.State == bulk.Stopped {
		p.warnings = append(p.warnings, fmt.Sprintf("the repeat takes the place of run %d and begins from the top; that run has already done %s",
			earlier.ID, text.Count(earlier.Succeeded, "payload")))
	}
	p.plan.Model, p.plan.Version, p.plan.Title = p.version.ID, p.version.Source.Number, cmp.Or(p.plan.Title, p.version.Title)
	if len(p.payloads) == 0 {
		p.warnings = append(p.warnings, "the selection is empty")
	}
	return p, nil
}

func planOf(asked api.RunPlan) (plan bulk.Plan, err error) {
	plan = bulk.Plan{
		Title: asked.Title, Model: asked.Model, Runner: cmp.Or(bulk.Runner(strings.ToLower(asked.Runner)), bulk.Engine),
		Selection: bulk.Selection{Query: asked.Query, Language: asked.Language, Bindings: asked.Bindings, List: asked.List, Relative: asked.Relative},
		Variables: asked.Variables, Rate: asked.Rate, Retries: asked.Retries, FailureShare: asked.FailureShare,
		Trial: asked.Trial, NoLaunchers: asked.NoLaunchers, Purge: asked.Purge, Override: asked.Override,
	}
	if plan.InFlight = cmp.Or(asked.InFlight, defaultInFlight[plan.Runner], 1); plan.Runner == bulk.Serial {
		plan.InFlight = min(plan.InFlight, 1)
	}
	if asked.Timeout != "" {
		plan.Timeout, err = text.ParseDuration(asked.Timeout)
	}
	return plan, cmp.Or(err, checkComment(plan.Title), plan.Check())
}

func (c *call) foresee(p *proposal, request api.StartRunRequest) (api.Run, error) {
	if request.Sample < 0 || request.Sample > maxSample {
		return api.Run{}, fault.Invalid.New("a dry run covers at most %d payloads", maxSample)
	}
	if missing := p.version.Missing(c.roster.Here); request.DryRun && len(missing) > 0 {
		return api.Run{}, fault.Conflict.New("a dry run does every step on one server, and this one lacks %s; use a server that has them", strings.Join(missing, ", "))
	}
	run := &bulk.Run{Plan: p.plan, State: bulk.Stopped, Reason: "this is a dry run", Initiator: c.by, Started: c.Clock.Now(), Total: len(p.payloads)}
	shown := c.presentRun(run)
	shown.Warnings, shown.Actions = p.warnings, api.Permits{}
	for number, payload := range p.payloads[:min(len(p.payloads), cmp.Or(request.Sample, defaultSample))] {
		var forecast bulk.Forecast
		if request.DryRun {
			var err error
			if forecast, err = bulk.DryRun(c.ctx, c.engine, p.version, run, bulk.Item{Number: number, Payload: payload, Variables: p.own[payload]}); err != nil {
				return api.Run{}, err
			}
		}
		sample := api.Forecast{
			Payload: payload, Changes: presentDifferences(forecast.Changes), Published: forecast.Published,
			Unpublished: forecast.Unpublished, Skipped: forecast.Skipped, WaitsAt: forecast.WaitsAt,
		}
		sample.Manifest = c.presentChanges(slices.Values(forecast.Manifest))
		if forecast.Failure != nil {
			sample.Failure = &api.Failure{Step: forecast.Failure.Step, Message: forecast.Failure.Message}
		}
		shown.Samples = append(shown.Samples, sample)
	}
	return shown, nil
}
