package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/check"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

const (
	// checkTimeLimit is how long a person waits for one rule.
	checkTimeLimit = 10 * time.Second
	// checkLifetime is how long a rule's result is shown again for the same content. A decision always asks anew.
	checkLifetime = time.Minute
	// mostCheckedEntries bounds the releases whose every page is read, each time that the task opens, for checks that nothing requires.
	mostCheckedEntries = 1000
)

// builtinChecks makes the checks that need no plugin.
func (in *view) builtinChecks(task *engine.Review) []api.Check {
	checks := []api.Check{}
	publishes := func(entry manifest.Entry) bool { return entry.Action == manifest.Publish }
	if task.Manifest == nil || !slices.ContainsFunc(task.Manifest.Entries, publishes) {
		return checks
	}
	if task.Instance.IsRelease() && len(task.Manifest.Entries) > mostCheckedEntries && !in.rulesOf(task.Task).RequiresChecks() {
		return checks
	}
	forecast := task.Request.Forecast(task.Manifest, in.now)
	for _, result := range check.Run(in.r, forecast, func(path string) bool { return in.user.Can(access.Read, path) }) {
		required := slices.Contains(in.rulesOf(task.Task).Checks, model.Check{Name: result.Name, Required: true})
		checks = append(checks, api.Check{Name: result.Name, OK: result.OK, Message: result.Message, Required: required})
	}
	return checks
}

func (in *view) rulesOf(task engine.Task) model.Task {
	return in.versionOf(task.Instance).Step(task.Step).Task
}

// ruleChecks is the plugin rules that a task has as checks. They are users' code, so they are gathered
// in a view, and run outside it and outside the commit loop.
type ruleChecks struct {
	task, state string
	call        engine.TrialCall
	members     []string // of a release, of each of which a rule is asked
	checks      []model.Check
	results     []api.Check
}

func (in *view) ruleChecksOf(task *engine.Review) ruleChecks {
	instance := task.Instance
	return ruleChecks{
		task: engine.VisitID(instance.ID, task.ID), state: stateOf(task), members: membersOf(task),
		call: engine.TrialCall{
			Call:    model.Call{Kind: step.KindRule, Model: instance.Model, Step: task.Step, RunAs: in.versionOf(instance).RunAs},
			Payload: instance.Payload, Initiator: instance.Initiator.User, Variables: instance.Variables,
		},
		checks: slices.DeleteFunc(slices.Clone(in.rulesOf(task.Task).Checks), func(c model.Check) bool { return !c.IsRule() }),
	}
}

// stateOf differs from the revision in that an edit changes it even if another has undone that.
func stateOf(task *engine.Review) string {
	var edits uint64
	if task.Manifest != nil {
		for _, entry := range task.Manifest.Entries {
			edits += entry.Version
		}
	}
	return fmt.Sprint(task.Revision, "+", edits)
}

// ruleKey names a rule's result on one state of a task.
type ruleKey struct{ task, state, rule string }

type ruleResult struct {
	api.Check
	at time.Time
}

// runRules fills in the results. With afresh, it takes none from an earlier run.
func (c *call) runRules(rules *ruleChecks, afresh bool) {
	for _, rule := range rules.checks {
		key := ruleKey{rules.task, rules.state, rule.Name}
		result, found := c.ruleResults.lookUp(key)
		if afresh || !found || c.Clock.Since(result.at) > checkLifetime {
			result = ruleResult{c.askRuleOfEach(rule, rules.call, rules.members), c.Clock.Now()}
			if c.ctx.Err() == nil {
				c.ruleResults.put(key, result)
			}
		}
		rules.results = append(rules.results, result.Check)
	}
}

// askRule counts a rule that gives no answer as one that fails.
func (c *call) askRule(rule model.Check, call engine.TrialCall) api.Check {
	result := api.Check{Name: rule.Name, Required: rule.Required}
	handler, installed := c.Handlers.Lookup(step.KindRule, rule.Name)
	if !installed {
		result.Message = "it could not be made, since this server has no such rule"
		return result
	}
	ctx, cancel := context.WithTimeout(c.ctx, checkTimeLimit)
	defer cancel()
	call.Name = rule.Name
	trial, err := c.engine.Try(ctx, handler, call)
	if err != nil {
		result.Message = fmt.Sprintf("it could not be made: %.1000s", err)
		return result
	}
	result.OK, result.Message = trial.Holds, fmt.Sprintf("%.1000s", trial.Comment)
	if !result.OK {
		result.Message = cmp.Or(result.Message, cmp.Or(handler.Info().Label, "the rule")+": no")
	}
	return result
}

// runRequiredRules runs those of the tasks that a request agrees to, by task id. It passes over a task
// that cannot be decided, since the decision says why.
func (c *call) runRequiredRules(request api.CompleteRequest) (map[string]*ruleChecks, error) {
	byTask, err := read(c, func(in *view) (map[string]*ruleChecks, error) {
		byTask := map[string]*ruleChecks{}
		for _, shown := range request.Tasks {
			task, err := in.findTask(shown.ID)
			if err != nil || !needsChecks(in.rulesOf(task), in.rulesOf(task).Route(request.Route)) {
				continue
			}
			rules := in.ruleChecksOf(in.reviewOf(task))
			rules.checks = slices.DeleteFunc(rules.checks, func(c model.Check) bool { return !c.Required })
			byTask[shown.ID] = &rules
		}
		return byTask, nil
	})
	for _, rules := range byTask {
		c.runRules(rules, true)
	}
	return byTask, err
}

func needsChecks(rules model.Task, route *model.Branch) bool {
	return rules.RequiresChecks() && (route == nil || !route.Refuses)
}

// checkRequired refuses to let a task go ahead while a required check fails. Ran is what
// runRequiredRules found just before.
func (in *view) checkRequired(task *engine.Review, route *model.Branch, ran *ruleChecks) error {
	if !needsChecks(in.rulesOf(task.Task), route) {
		return nil
	}
	if ran == nil || len(ran.checks) > 0 && ran.state != stateOf(task) {
		return fault.Conflict.New("%s was edited while its checks ran; read it and decide again", task.Instance.Payload)
	}
	var failures []string
	for _, result := range append(in.builtinChecks(task), ran.results...) {
		if !result.Required || result.OK {
			continue
		}
		if in.opensPayload(task.Task) {
			result.Name += " (" + result.Message + ")"
		}
		failures = append(failures, result.Name)
	}
	if len(failures) > 0 {
		return fault.Conflict.New("a required check fails: %s", strings.Join(failures, ", "))
	}
	return nil
}
