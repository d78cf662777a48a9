package flow_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/core/workflow/workdays"
)

// voyage takes one instance through random versions of a model, by random events.
type voyage struct {
	*rand.Rand
	t        *testing.T
	model    *model.Model
	instance *flow.Instance
	now      time.Time
	revision int
	log      []string
}

func (v *voyage) Node(*model.Model, *flow.Instance, string) *content.Node { return nil }
func (*voyage) Children() model.Children                                  { return nil }
func (*voyage) Containers(*flow.Instance) []*model.Model                  { return nil }
func (*voyage) Calendar() *workdays.Calendar                              { return workdays.Default }

func (v *voyage) Secret() string                         { return fmt.Sprint(v.Uint64()) }
func (v *voyage) Mark(*flow.Instance) (flow.Mark, error) { return v.mark(), nil }
func (v *voyage) mark() flow.Mark                        { return flow.Mark{Revision: fmt.Sprint("r", v.revision)} }

// drafter writes a model from a seed. Noise makes each version stray from it in other places.
type drafter struct {
	seed, noise *rand.Rand
	ids         int
}

func (d *drafter) roll(n int) int {
	if rolled := d.seed.IntN(n); d.noise.IntN(12) > 0 {
		return rolled
	}
	return d.noise.IntN(n)
}

func (d *drafter) steps(depth int) string {
	var steps []string
	for range 1 + d.roll(3) {
		d.ids++
		id := []string{fmt.Sprintf("id: s%d, ", d.ids), fmt.Sprintf("title: T%d, ", d.ids), ""}[d.roll(3)]
		timeout := []string{"", ", timeout: {after: 1h, notify: a}", ", timeout: [{after: 2h, notify: a}, {after: 5h, fail: true}]"}[d.roll(3)]
		kinds := []string{
			"participant: a" + timeout, "participant: b, approvals: 2", "chooser: c" + timeout, "process: p" + timeout, "wait: 3h" + timeout,
			"external: e, poll: 1h" + timeout, "container: child" + timeout, "goto: first, rule: r",
			"participant: a}, {or: [{route: Go, steps: []}, {route: Approve, default: true, steps: BODY}]",
			"or: [{rule: r, steps: BODY}, {default: true, steps: BODY}]", "and: [{steps: BODY}, {steps: BODY}], timeout: {after: 2h, notify: a}", "and: [{steps: BODY}, {steps: BODY}]",
		}
		kind := kinds[d.roll(len(kinds)-depth*2)]
		for strings.Contains(kind, "BODY") {
			kind = strings.Replace(kind, "BODY", "["+d.steps(depth+1)+"]", 1)
		}
		steps = append(steps, "{"+id+kind+"}")
	}
	return strings.Join(steps, ", ")
}

func (v *voyage) version(seed uint64) *model.Model {
	d := drafter{seed: rand.New(rand.NewPCG(seed, 1)), noise: v.Rand}
	source := "{id: m, steps: [{id: first, participant: a}, " + d.steps(0) + ", " + d.steps(0) + "]}"
	m, problems := model.Parse([]byte(source))
	if m == nil {
		v.t.Fatalf("%s: %v", source, problems.Err())
	}
	v.log = append(v.log, source)
	return m
}

func (v *voyage) apply(m *model.Model, event flow.Event) bool {
	after, _, err := flow.Apply(m, v.instance, event, v.now, v)
	if err == nil {
		v.model, v.instance, v.log = m, after, append(v.log, fmt.Sprintf("%T%.150s", event, fmt.Sprintf("%+v", event)))
	}
	return err == nil
}

// answer gives a token what it waits for. With stray, that may lead backwards or fail.
func (v *voyage) answer(token flow.Token, stray bool) {
	call := flow.Call{Token: token.ID, Turn: token.Turn}
	switch token.Wait {
	case flow.ForTask:
		on := flow.OnTask{Token: token.ID, By: flow.Person{User: v.Secret()}}
		if !stray || !v.apply(v.model, flow.StepBack{OnTask: on}) {
			routes := append(v.model.Step(token.Step).Task.RouteNames(), "")
			v.apply(v.model, flow.Decide{OnTask: on, Route: routes[0], Shown: v.mark(), Saved: v.mark()})
		}
	case flow.ForCall:
		flow.Callee(v.model, &token)
		if stray && v.IntN(2) == 0 {
			v.apply(v.model, flow.Errored{Call: call, Permanent: v.IntN(2) == 0})
		} else if !stray || !v.apply(v.model, flow.Void{Token: token.ID, Approved: v.outdated(), Present: v.mark().Revision}) {
			v.apply(v.model, flow.Returned{Call: call, Result: &step.Result{Assignee: "a", Holds: stray}})
		}
	case flow.ForCallback:
		v.apply(v.model, flow.Callback{Secret: token.Secret})
	case flow.ForChild:
		v.apply(v.model, flow.ChildEnded{Child: &flow.Instance{ParentToken: token.ID, State: flow.Completed}})
	case flow.ForRepair:
		v.apply(v.model, flow.Retry{})
	case flow.ForTimer, flow.ForRetry:
		v.now = v.now.Add(time.Hour)
		v.apply(v.model, flow.Tick{})
	default:
	}
}

func answerable(token flow.Token) bool {
	return token.Wait != flow.ForTimer && token.Wait != flow.ForBranches
}

func (v *voyage) anyToken() flow.Token { return v.instance.Tokens[v.IntN(len(v.instance.Tokens))] }

func (v *voyage) wander() {
	switch v.IntN(12) {
	case 0:
		v.revision++
	case 1:
		v.now = v.now.Add(time.Hour)
		v.apply(v.model, flow.Tick{})
	case 2:
		v.apply(v.model, flow.Suspend{})
	case 3, 4:
		v.apply(v.model, flow.Resume{})
	default:
		v.answer(v.anyToken(), v.IntN(5) == 0)
	}
}

func (v *voyage) migrate(to *model.Model) (moved bool) {
	same := flow.Migrate{From: v.model, Steps: model.Counterparts(v.model, v.model)}
	if plan := same.Plan(v.model, v.instance, v.now); len(plan.Obstacles) > 0 {
		v.t.Fatalf("an unchanged model blocks: %v", plan.Obstacles)
	}
	event := flow.Migrate{From: v.model, Steps: model.Counterparts(v.model, to)}
	if v.IntN(3) == 0 {
		event = flow.Migrate{Steps: map[string]*model.Step{}}
	}
	if v.IntN(2) == 0 {
		event.Steps[v.anyToken().Step] = to.All()[v.IntN(len(to.All()))]
	}
	before, plan := v.instance, event.Plan(to, v.instance, v.now)
	if moved = v.apply(to, event); moved != (len(plan.Obstacles) == 0) {
		v.t.Fatalf("moved is %t, against the plan %+v", moved, plan)
	}
	for _, approval := range before.Approvals {
		if !slices.ContainsFunc(v.instance.Approvals, func(a flow.Approval) bool { return a.By == approval.By && a.Revision == approval.Revision }) {
			v.t.Fatalf("the approval %+v was dropped", approval)
		}
	}
	for _, token := range before.Tokens {
		if after := v.instance.Token(token.ID); token.Wait == flow.ForTask && (after == nil || after.Task == nil || !after.Since.Equal(token.Since)) {
			v.t.Fatalf("the task %+v became %+v", token, after)
		}
	}
	return moved
}

func TestAMigratedInstanceAlwaysReachesItsEnd(t *testing.T) {
	const seeds = 300
	migrations := 0
	for seed := range uint64(seeds) {
		v := &voyage{Rand: rand.New(rand.NewPCG(seed, 2)), t: t, instance: &flow.Instance{Payload: "/content/a"}, now: time.Unix(1e9, 0)}
		migrations += v.sail(seed)
	}
	if migrations < seeds {
		t.Errorf("only %d migrations were allowed, which proves little", migrations)
	}
}

func (v *voyage) sail(seed uint64) (migrations int) {
	defer func() {
		if v.instance.Live() {
			v.t.Errorf("seed %d stopped at %+v after\n%s", seed, v.instance.Tokens, strings.Join(v.log[:min(len(v.log), 40)], "\n"))
		}
	}()
	v.apply(v.version(seed), flow.Start{})
	for i := 1; i <= 30 && v.instance.Live(); i++ {
		if i%5 > 0 {
			v.wander()
		} else if v.migrate(v.version(seed)) {
			migrations++
		}
	}
	v.apply(v.model, flow.Resume{})
	for i := 0; i < 2000 && v.instance.Live(); i++ {
		// Time passes only when nothing else can, or a timeout might fail the same step for ever.
		if token := v.anyToken(); token.Wait != flow.ForTimer || !slices.ContainsFunc(v.instance.Tokens, answerable) {
			v.answer(token, false)
		}
	}
	return migrations
}

func (*voyage) Subject(*flow.Instance) string { return "" }

func (*voyage) Covers(_ *flow.Instance, revision, later string) bool { return revision == later }

// outdated returns the revision of the earliest approval that is not of the present one.
func (v *voyage) outdated() string {
	for _, approval := range v.instance.Approvals {
		if approval.Approves() && approval.Revision != v.mark().Revision {
			return approval.Revision
		}
	}
	return ""
}
