package flow

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/workdays"
)

// Migrate moves an instance to Version, which is the model given to Apply. Its tokens stay the same
// visits, so tasks keep their ids, claims and ages.
type Migrate struct {
	By      Person
	Comment string
	Version int
	From    *model.Model           // nil if that version was deleted
	Steps   map[string]*model.Step // by their ids in From; without From, a step that is not here keeps its id
	// Suspended says that a stale instance was suspended before, and so is again.
	Suspended bool
}

// Plan is what a migration does to one instance.
type Plan struct {
	Moves     []StepMove
	Notes     []string   // what whoever migrates should know
	Obstacles []Obstacle // with any, the instance cannot move
}

// StepMove says where a step under way goes on.
type StepMove struct{ From, To string }

// Obstacle is why an instance cannot move.
type Obstacle struct {
	Step   string // that another counterpart might help, or ""
	Reason string
}

// Check implements Control.
func (Migrate) Check(instance *Instance) error { return instance.require(Running, Suspended, Stale) }

// Plan says what the event would do, and changes nothing.
func (e Migrate) Plan(to *model.Model, instance *Instance, now time.Time) Plan {
	return e.carry(&machine{Instance: instance.clone(), model: to, now: now, env: planningEnv{}})
}

// planningEnv has no content and the default calendar, so a plan only estimates the deadlines that depend on those.
// A migration asks for nothing else.
type planningEnv struct{ Env }

func (planningEnv) Node(*model.Model, *Instance, string) *content.Node { return nil }
func (planningEnv) Calendar() *workdays.Calendar                       { return workdays.Default }

func (e Migrate) apply(m *machine) error {
	if err := e.Check(m.Instance); err != nil {
		return err
	}
	plan, details := e.carry(m), []string{fmt.Sprintf("from version %d to %d", m.Version, e.Version)}
	if len(plan.Obstacles) > 0 {
		return fault.Conflict.New("instance %d cannot move to version %d: %s", m.ID, e.Version, plan.Obstacles[0].Reason)
	}
	for _, move := range plan.Moves {
		if move.From != move.To {
			details = append(details, move.From+" is now "+move.To)
		}
	}
	m.record(nil, Entry{Kind: WasMigrated, By: e.By, Comment: e.Comment, Detail: strings.Join(details, "; ")})
	if m.State == Stale {
		m.State, m.Reason = Running, ""
		if e.Suspended {
			m.State = Suspended
		}
	}
	m.Version, m.Waited = e.Version, true
	return nil
}

// migration changes an instance as it plans, so the instance is of no use once there is an obstacle.
type migration struct {
	*machine
	event Migrate
	plan  Plan
}

func (e Migrate) carry(m *machine) Plan {
	g := &migration{machine: m, event: e}
	m.Variables = m.model.Variables.With(m.Variables)
	places := g.place()
	if len(g.plan.Obstacles) == 0 {
		g.carryApprovals(places)
		g.carryChoices()
		g.checkBranches(places)
		for t := range g.Tokens {
			g.carryToken(&g.Tokens[t], places[g.Tokens[t].ID])
		}
	}
	return g.plan
}

func (g *migration) block(step, format string, args ...any) {
	if obstacle := (Obstacle{step, fmt.Sprintf(format, args...)}); !slices.Contains(g.plan.Obstacles, obstacle) {
		g.plan.Obstacles = append(g.plan.Obstacles, obstacle)
	}
}

func (g *migration) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(g.plan.Notes, note) {
		g.plan.Notes = append(g.plan.Notes, note)
	}
}

// former returns a step as it was, or nil if its version is gone.
func (g *migration) former(id string) *model.Step {
	if g.event.From == nil {
		return nil
	}
	return g.event.From.Step(id)
}

func (g *migration) counterpart(id string) *model.Step {
	if step := g.event.Steps[id]; step != nil || g.event.From != nil {
		return step
	}
	return g.model.Step(id)
}

// carryApprovals never drops an approval: without it, nothing would stop a later edit from being published.
func (g *migration) carryApprovals(places places) {
	var kept []Approval
	for _, approval := range g.Approvals {
		step, problem := g.counterpart(approval.Step), ""
		switch {
		case step == nil:
			problem = "has no counterpart"
		case !step.IsTask() && step.Kind != model.Container && !approval.Failed:
			problem = fmt.Sprintf("becomes %q, which is no task", step.ID)
		case !places.past(step):
			problem = fmt.Sprintf("becomes %q, which the instance has yet to reach", step.ID)
		default:
			approval.Step = step.ID
			kept = append(kept, approval)
		}
		if problem != "" && approval.Failed {
			g.block(approval.Step, "the failure of %q keeps the request from publishing, and that step %s", approval.Step, problem)
		} else if problem != "" && g.binds(approval) {
			verdict := "approved"
			if approval.Refuses {
				verdict = "rejected"
			}
			g.block(approval.Step, "%q was %s, and %s; map it to the task that should decide again if the payload changes", approval.Step, verdict, problem)
		}
	}
	g.Approvals = kept
	for _, step := range g.model.All() {
		if step.Task.Approval && places.skip(step) && !g.decided(step) {
			g.note("%q lies behind, so nobody is asked for its approval", step.ID)
		}
		if given := g.approvalsOf(step); given > 0 && given < step.Task.Approvals {
			g.note("%q lies behind with %d of the %d approvals that it now needs, and nobody else is asked", step.ID, given, step.Task.Approvals)
		}
	}
}

// carryChoices has each choice made again if the content changes, since its branches may be others now.
func (g *migration) carryChoices() {
	const noBranch = math.MaxInt32
	var kept []Choice
	for _, choice := range g.Choices {
		if step := g.counterpart(choice.Step); step != nil {
			kept = append(kept, Choice{Step: step.ID, Taken: noBranch, Subject: choice.Subject, Assignee: choice.Assignee})
		}
	}
	g.Choices, g.Carried = kept, nil
}

// binds reports whether a completed task counts as an approval. That of a URL has no revision to tell by.
func (g *migration) binds(approval Approval) bool {
	former := g.former(approval.Step)
	return approval.Revision != "" || !g.HasContent() && (former == nil || former.Task.Approval || !former.IsTask())
}

func (g *migration) decided(step *model.Step) bool {
	return slices.ContainsFunc(g.Approvals, func(a Approval) bool { return a.Step == step.ID && g.binds(a) })
}

// approvalsOf counts the people who have approved at a step.
func (g *migration) approvalsOf(step *model.Step) (given int) {
	for _, approval := range g.Approvals {
		if approval.Step == step.ID && approval.By.User != "" && !approval.Refuses {
			given++
		}
	}
	return given
}
