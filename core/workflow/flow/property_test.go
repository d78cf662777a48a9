package flow_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/core/workflow/workdays"
)

// play is an instance of a random model, and all the world around it.
type play struct {
	*rand.Rand
	t         *testing.T
	source    string
	model     *model.Model
	instance  *flow.Instance
	now       time.Time
	secrets   int
	edits     int    // of the payload
	published string // the revision that last passed the gate
	voids     int
	born      uint64
	children  map[uint64]bool // those that are running
	past      []flow.Event    // answers that were accepted, and must never be again
}

func (*play) Node(*model.Model, *flow.Instance, string) *content.Node { return nil }
func (p *play) Mark(*flow.Instance) (flow.Mark, error)                { return p.mark(), nil }

func (*play) Children() model.Children { return nil }

func (*play) Containers(*flow.Instance) []*model.Model { return nil }

func (*play) Calendar() *workdays.Calendar { return workdays.Default }

func (p *play) Secret() string {
	p.secrets++
	return fmt.Sprint("secret", p.secrets)
}

func (p *play) fatal(format string, args ...any) {
	p.t.Helper()
	p.t.Fatalf("%s\nmodel: %s\ntokens: %+v", fmt.Sprintf(format, args...), p.source, p.instance.Tokens)
}

func (p *play) encoded() []byte {
	encoded, err := p.instance.MarshalMsg(nil)
	if err != nil {
		p.t.Fatal(err)
	}
	return encoded
}

// snapshot spells the variables out, since a map is encoded in any order.
func (p *play) snapshot() string {
	bare := *p.instance
	bare.Variables = nil
	encoded, _ := bare.MarshalMsg(nil) // encoded reports the error
	return fmt.Sprint(string(encoded), p.instance.Variables)
}

// try applies an event, and goes on from the result as a restart would read it.
func (p *play) try(event flow.Event) error {
	before := p.snapshot()
	next, effects, err := flow.Apply(p.model, p.instance, event, p.now, p)
	if before != p.snapshot() {
		p.fatal("%T changed the instance that it was given", event)
	}
	if err != nil {
		return err
	}
	p.instance = next
	stored := p.encoded()
	p.instance = new(flow.Instance)
	if _, err := p.instance.UnmarshalMsg(stored); err != nil {
		p.t.Fatal(err)
	}
	for _, orphan := range effects.Orphans {
		delete(p.children, orphan)
	}
	for _, id := range effects.Children {
		if token := p.instance.Token(id); token != nil && token.Wait == flow.ForChild {
			p.born++
			p.children[p.born] = true
			p.must(flow.ChildStarted{Token: id, Child: p.born})
		}
	}
	return nil
}

func (p *play) must(event flow.Event) {
	if err := p.try(event); err != nil {
		p.fatal("%#v was refused: %v", event, err)
	}
}

func (p *play) answer(event flow.Event) {
	p.must(event)
	p.past = append(p.past, event)
}

// act gives a token what it waits for. With trouble it may fail it, or send it back, instead.
func (p *play) act(token flow.Token, trouble bool) {
	mishap := trouble && p.IntN(4) == 0
	s, call := p.model.Step(token.Step), flow.Call{Token: token.ID, Turn: token.Turn}
	switch token.Wait {
	case flow.ForCall:
		if s.ID == publishStep && p.voidIfOutdated(token) {
			return
		}
		if mishap {
			p.answer(flow.Errored{Call: call, Message: "broken", Permanent: p.IntN(3) == 0})
		} else {
			p.answer(flow.Returned{Call: call, Result: &step.Result{Assignee: "people", Holds: trouble && p.IntN(2) == 0, Done: p.IntN(4) == 0}})
		}
	case flow.ForTask:
		p.decide(token, s, mishap)
	case flow.ForCallback:
		p.answer(flow.Callback{Secret: token.Secret, Failure: map[bool]string{true: "refused"}[mishap]})
	case flow.ForChild:
		delete(p.children, token.Child)
		child := &flow.Instance{ID: token.Child, ParentToken: token.ID, State: map[bool]flow.State{true: flow.Aborted, false: flow.Completed}[mishap]}
		p.answer(flow.ChildEnded{Child: child})
	case flow.ForTimer, flow.ForRetry:
		p.now = p.now.Add(time.Hour)
		p.must(flow.Tick{})
	case flow.ForRepair:
		if p.instance.State == flow.Running {
			p.must(flow.Retry{})
		}
	default:
	}
}

func (p *play) decide(token flow.Token, s *model.Step, back bool) {
	on := flow.OnTask{Token: token.ID, By: flow.Person{User: fmt.Sprint("user", len(p.instance.History))}}
	if p.instance.State != flow.Running || back && p.try(flow.StepBack{OnTask: on}) == nil {
		return
	}
	decision := flow.Decide{OnTask: on, Shown: p.mark(), Saved: p.mark()}
	if routes := s.Task.RouteNames(); len(routes) > 0 {
		decision.Route = routes[p.IntN(len(routes))]
	}
	p.must(decision)
	if p.instance.Token(token.ID) == nil { // while the task is open, refusing a second vote is up to the caller
		p.past = append(p.past, decision)
	}
}

// checkTokens holds the tokens to the model's shape: nothing waits for what can never come.
func (p *play) checkTokens() {
	occupied, waitedFor := map[*model.Branch]bool{}, map[uint64]bool{}
	for _, token := range p.instance.Tokens {
		branch := p.model.Step(token.Step).Branch
		for branch != nil && branch.Split.Kind != model.And {
			branch = branch.Split.Branch
		}
		parent := p.instance.Token(token.Parent)
		hasChild := slices.ContainsFunc(p.instance.Tokens, func(t flow.Token) bool { return t.Parent == token.ID })
		switch {
		case occupied[branch]:
			p.fatal("two tokens are on the branch of %s", token.Step)
		case (branch == nil) != (parent == nil) || parent != nil && parent.Step != branch.Split.ID:
			p.fatal("the token at %s has lost its split", token.Step)
		case hasChild != (token.Wait == flow.ForBranches):
			p.fatal("the join of %s is stuck, or has fired early", token.Step)
		case token.Moving() && p.instance.State == flow.Running:
			p.fatal("the token at %s waits for nothing", token.Step)
		}
		if occupied[branch] = true; token.Wait == flow.ForChild {
			waitedFor[token.Child] = true
		}
	}
	if p.instance.Live() == (len(p.instance.Tokens) == 0) || !maps.Equal(waitedFor, p.children) {
		p.fatal("a %s instance waits for the children %v of %v", p.instance.State, waitedFor, p.children)
	}
}

// checkHistory shows that no visit completed twice and, where nothing jumped, that each step on the
// branches taken was passed exactly once.
func (p *play) checkHistory() {
	voided := p.voids > 0
	passes, taken, completed, jumped := map[string]int{}, map[string]string{}, map[int]bool{}, false
	for _, entry := range p.instance.History {
		switch entry.Kind {
		case flow.StepCompleted, flow.Routed, flow.Joined:
			if completed[entry.Token] {
				p.fatal("visit %d to %s completed twice", entry.Token, entry.Step)
			}
			completed[entry.Token], taken[entry.Step] = true, entry.Route
			passes[entry.Step]++
		case flow.StepFailed:
			if recovery := p.model.Step(entry.Step).OnError; recovery != nil {
				taken[entry.Step] = recovery.Route.Route
				passes[entry.Step]++
			}
		case flow.Jumped, flow.SteppedBack:
			jumped = true
		default:
		}
	}
	want := map[string]int{}
	var expect func([]*model.Step)
	expect = func(steps []*model.Step) {
		for _, s := range steps {
			want[s.ID] = 1
			if s.IsTask() && !jumped && taken[s.ID] != "Reject" {
				p.checkApprovals(s)
			}
			for i, branch := range s.Branches {
				if s.Kind == model.And || flow.BranchName(s, i) == taken[s.ID] {
					expect(branch.Steps)
				}
			}
		}
	}
	if expect(p.model.Steps); !jumped && !voided && !maps.Equal(passes, want) {
		p.fatal("the steps were passed %v, want %v", passes, want)
	}
}

func TestRandomModelsLoseNoStepAndDoubleNone(t *testing.T) {
	const seeds, troubledMoves, moves = 600, 60, 3000
	voids := 0
	for seed := range uint64(seeds) {
		p := &play{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, now: time.Unix(1e9, 0), children: map[uint64]bool{}}
		p.model, p.source = randomModel(t, p.Rand)
		p.instance = &flow.Instance{ID: 1, Payload: "/page"}
		p.must(flow.Start{})
		for move := 0; p.instance.Live(); move++ {
			switch trouble := move < troubledMoves; {
			case move == moves:
				p.fatal("seed %d does not finish", seed)
			case p.instance.State == flow.Suspended && p.IntN(3) == 0:
				p.must(flow.Resume{})
			case trouble && p.instance.State == flow.Running && p.IntN(15) == 0:
				p.must(flow.Suspend{})
			case trouble && p.IntN(10) == 0:
				p.edit()
			case len(p.past) > 0 && p.IntN(5) == 0:
				if repeat := p.past[p.IntN(len(p.past))]; p.try(repeat) == nil {
					p.fatal("%#v was accepted twice", repeat)
				}
			default:
				p.act(p.instance.Tokens[p.IntN(len(p.instance.Tokens))], trouble)
			}
			p.checkTokens()
		}
		if p.instance.State != flow.Completed {
			p.fatal("seed %d ended %s", seed, p.instance.State)
		}
		p.checkHistory()
		voids += p.voids
	}
	if voids < seeds/10 {
		t.Errorf("only %d approvals were voided", voids)
	}
}

func (*play) Subject(*flow.Instance) string { return "" }

func (*play) Covers(_ *flow.Instance, revision, later string) bool { return revision == later }
