package simulation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

// newRequest chooses a model, and all else that does not depend on the payload.
func (s *sim) newRequest(c *choices) (request, data.Map) {
	r := request{name: c.unique("r"), model: c.oneOf(workflowIDs...), requester: admin}
	r.workflow = workflows[r.model]
	variables := data.Map{"request": data.Text(r.name)}
	if r.scheduled {
		r.due = s.w.Clock.Now().Add(duration(c.oneOf("30m", "90m", "210m")))
		variables["at"] = data.Text(r.due.Format(time.RFC3339))
		variables["end"] = data.Text(r.due.Add(campaignLength).Format(time.RFC3339))
	}
	return r, variables
}

// chooseOverride returns an administrator's reason for passing the gate, or mostly "".
func (r *request) chooseOverride(c *choices) (reason string) {
	r.override = r.requester == admin && c.oneOf("plain", "plain", "plain", "plain", "override") == "override"
	if r.override {
		return "it is urgent"
	}
	return ""
}

// remember tells the oracle of a request for a payload.
func (s *sim) remember(r request, payload string) *request {
	r.address, r.document, r.delegates = payload, s.content[payload].name(), map[string]bool{}
	if r.document == "" {
		r.document = s.now.live[payload].name()
	}
	r.liveAtStart = s.now.live[payload].name() == r.document
	s.add(&r)
	return &r
}

func (s *sim) start(c *choices) error {
	r, variables := s.newRequest(c)
	if !r.adminOnly {
		r.requester = c.oneOf(append([]string{admin}, writers...)...)
	}
	override := r.chooseOverride(c)
	payloads := sortedKeys(s.content)
	if r.withdraws {
		payloads = append(payloads, sortedKeys(s.now.live)...)
	}
	payload, run := c.oneOf(payloads...), s.checkpoint.choose(c)
	err := run(func() error {
		return send(s, r.requester, api.Start, api.StartRequest{Model: r.model, Payload: payload, Variables: variables, Override: override})
	})
	if err == nil {
		s.remember(r, payload)
	}
	return err
}

func bulkName(run string, payload version) string { return run + "." + payload.name() }

// bulk runs a model over the pages at and below a path, with the setup's runner if that can take it.
func (s *sim) bulk(c *choices) error {
	r, variables := s.newRequest(c)
	if r.scheduled {
		panic(&impossible{}) // its timers would be due at once, and fire in any order
	}
	root := c.oneOf(append(s.content.below(siteRoot), siteRoot)...)
	plan := api.RunPlan{Model: r.model, Runner: s.result.setup.runner, Query: "type=cq:Page&path.self=true&path=" + root, Variables: variables}
	plan.Override = r.chooseOverride(c)
	if r.waits() {
		plan.Runner = "engine"
	}
	run, err := api.StartRun.Call(s.ctx, s.w.Admin, api.StartRunRequest{RunPlan: plan})
	if err != nil {
		return err
	}
	var payloads []string
	for _, item := range ask(s, api.ListItems, api.ListItemsRequest{ID: run.ID}).Items {
		one := r
		one.name, one.inBulk = bulkName(r.name, s.content[item.Payload]), true
		if remembered := s.remember(one, item.Payload); item.Status == "succeeded" && !r.waits() {
			remembered.completed = s.tick
		}
		payloads = append(payloads, item.Payload)
	}
	if slices.Sort(payloads); !slices.Equal(payloads, s.content.below(root)) {
		s.failf("the run has the payloads %v, want %v", payloads, s.content.below(root))
	}
	return nil
}

// control suspends, resumes, retries, restarts or terminates an instance. It favours those that stand still.
func (s *sim) control(c *choices) error {
	var names []string
	for _, name := range sortedKeys(s.now.instances) {
		names = append(names, name)
		if instance := s.now.instances[name]; instance.State != api.Running || instance.Failure != nil {
			names = append(names, name, name, name, name)
		}
	}
	instance, actions := s.now.instances[c.oneOf(names...)], []string{"suspend", "terminate"}
	if instance.State == api.Suspended {
		actions = []string{"resume", "resume", "resume", "terminate"}
	} else if instance.Failure != nil {
		actions = []string{"retry", "retry", "restart", "restart", "suspend", "terminate"}
	}
	r, action, user := s.byInstance[instance.ID], api.Action(c.oneOf(actions...)), admin
	if action == api.ActionTerminate {
		user = c.oneOf(admin, r.requester)
	}
	if err := send(s, user, api.ControlInstances, api.ControlRequest{Action: action, IDs: []string{instance.ID}}); err != nil {
		return err
	}
	r.calledOff = r.calledOff || user == admin
	if r.takeDown != nil && user == admin {
		r.takeDown.calledOff = true
	}
	if action == api.ActionRestart && instance.Parent == "" {
		r.restarts++
	}
	return nil
}

// migrate gives an instance's model a new version, with a further step at its start, and moves all its instances there.
func (s *sim) migrate(c *choices) error {
	model := s.byInstance[s.now.instances[c.oneOf(sortedKeys(s.now.instances)...)].ID].model
	added := fmt.Sprintf("steps: [{id: %s, process: noop}, ", c.unique("added"))
	s.w.Sync(strings.Replace(workflows[model].source(model), "steps: [", added, 1))
	var ids []string
	for _, name := range sortedKeys(s.now.instances) {
		if instance := s.now.instances[name]; instance.Model == model {
			ids = append(ids, instance.ID)
		}
	}
	return send(s, admin, api.MigrateInstances, api.MigrateRequest{IDs: ids})
}

func (s *sim) purge(*choices) error {
	return send(s, admin, api.PurgeInstances, api.PurgeRequest{OlderThan: "1s"})
}
