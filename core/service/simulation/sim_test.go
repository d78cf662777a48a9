package simulation

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/inprocess"
)

const admin = "admin"

// groups has everyone's groups. Rita both writes and reviews, and Lea could take two kinds of review.
var groups = map[string][]string{
	"ann":  {"content-authors"},
	"bob":  {"content-authors"},
	"rita": {"content-authors", "reviewers"},
	"rob":  {"reviewers"},
	"lea":  {"reviewers", "legal"},
	"lou":  {"legal"},
}

var (
	writers = []string{"ann", "ann", "bob", "rita"}
	people  = slices.Sorted(maps.Keys(groups))
)

// sim is one sequence under way: a real workspace, and the oracle beside it.
type sim struct {
	*trial
	*oracle
	w            *servicetest.Workspace
	result       *result
	checkpoint   *checkpoint
	caughtUp     time.Time           // when timers last fired
	causes       map[string]*request // of the latest action's changes in public, by path
	publications publicationLog
	launches     launchOracle
	past         past
	now          observation // of the product, after the latest action
	before       observation // and after the one before
}

func newSim(t *trial, r *result) *sim {
	s := &sim{trial: t, oracle: newOracle(), result: r, checkpoint: new(checkpoint)}
	steps := []step.Handler{inprocess.Handler(s.checkpoint.step()), inprocess.Handler(countStep)}
	s.w = servicetest.NewWith(t, servicetest.Options{Handlers: steps, OpenDB: r.setup.newStore()})
	t.Cleanup(func() { _ = s.checkpoint.release() }) // only after a failure is a step still held
	for _, name := range people {
		s.w.User(name, groups[name]...)
	}
	s.w.Grant("content-authors", access.Write, siteRoot)
	s.w.Grant("content-authors", access.Write, assetRoot)
	for _, path := range []string{siteRoot, assetRoot, ledger} {
		ask(s, api.AddNode, api.AddRequest{Path: path, Type: "sling:Folder"})
	}
	ask(s, api.SwitchLaunchers, api.SwitchLaunchersRequest{All: true}) // they would start the assets plugin
	for _, source := range childModels {
		s.w.Sync(source)
	}
	for _, id := range workflowIDs {
		s.w.Sync(workflows[id].source(id))
	}
	return s
}

// improvise performs a sequence of random operations.
func (s *sim) improvise(random *rand.Rand) {
	// Each sequence has its own mix, since some faults show only if one operation is common and another rare.
	var names []string
	for _, op := range operations {
		names = append(names, slices.Repeat([]string{op.name}, op.weight*(1+random.IntN(3)))...)
	}
	for len(s.result.transcript) < sequenceLength {
		s.perform(names[random.IntN(len(names))], &choices{random: random, serial: len(s.result.transcript) + 1})
	}
}

// perform carries out one operation, unless it has nothing to act on, and checks the invariants.
func (s *sim) perform(name string, c *choices) {
	s.doing = "the operation " + name
	s.watchdog.Reset(patience)
	index := slices.IndexFunc(operations, func(op operation) bool { return op.name == name })
	if index < 0 {
		s.failf("there is no such operation")
	}
	var refusal error
	var skipped *impossible
	failed := catch[*failure](func() {
		skipped = catch[*impossible](func() { refusal = operations[index].do(s, c) })
	})
	if skipped != nil {
		return
	}
	s.result.transcript = append(s.result.transcript, action{operation: name, words: c.made})
	if failed != nil {
		panic(failed)
	}
	if refusal == nil {
		s.result.succeeded[name]++
	} else {
		s.result.transcript[len(s.result.transcript)-1].outcome = fmt.Sprintf("refused: %.200q", refusal)
	}
	if code := fault.CodeOf(refusal); code == fault.Internal || code == fault.Unavailable {
		s.failf("%v", refusal)
	}
	s.dropCarriedProtections()
	s.checkInvariants(false)
	s.result.states = append(s.result.states, fmt.Sprintf("refusal: %s\n%s", fault.CodeOf(refusal), s.now))
	s.w.Clock.Advance(time.Second) // so that no two timers are due at once
}

func (s *sim) finish() {
	s.doing = "finishing"
	s.w.Must(s.checkpoint.release())
	s.checkInvariants(true)
}

func (s *sim) checkInvariants(alsoCostly bool) {
	s.doing = "observing"
	s.observe()
	for _, inv := range invariants {
		if alsoCostly || !inv.costly {
			s.doing = inv.name
			inv.check(s)
		}
	}
	s.past.note(s)
	s.tick++
}

// ask makes a request that must succeed, as the administrator.
func ask[Params, Result any](s *sim, op api.Op[Params, Result], params Params) Result {
	return servicetest.Call(s.w, s.w.Admin, op, params)
}

// send makes a request that may be refused.
func send[Params, Result any](s *sim, user string, op api.Op[Params, Result], params Params) error {
	_, err := op.Call(s.ctx, s.client(user), params)
	return err
}

func (s *sim) client(user string) api.Client { return s.w.Client(service.Caller{User: user}) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
